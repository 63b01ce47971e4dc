"""Spreadsheets: XLSX and ODS. Cells are read as text, as they would be from the sheet's CSV."""

import pickle
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from geotk.errors import RecordError
from geotk.records import Dropped
from geotk.stream.chunks import Entry
from geotk.stream.read.documents import check_office_file, read_past
from geotk.stream.read.formats.header import (
    HXL_TAGS,
    MAX_TITLE_ROWS,
    Fit,
    Header,
    are_hxl_tags,
    no_header,
)
from geotk.stream.read.opening import Bytes
from geotk.stream.read.settings import Reading

type Rows = list[list[str]]

_MAX_SIZE = 2**30  # For the file, its unpacked parts, and its cells in memory.
_CELLS_PROGRAM = Path(__file__).with_name("workbook_cells.py")


def read(name: str, content: Bytes, reading: Reading) -> Iterator[Entry]:
    try:
        yield from _tables(name, _sheets(read_past(content, _MAX_SIZE)), reading)
    except RecordError as error:
        yield 0, "", error


def _sheets(data: bytes) -> dict[str, Rows | None]:
    """A tiny file can unfold into gigabytes, so a process with limited memory reads it."""
    check_office_file(data, _MAX_SIZE)
    command = [sys.executable, "-P", str(_CELLS_PROGRAM), str(_MAX_SIZE)]
    done = subprocess.run(command, input=data, capture_output=True)
    said = done.stderr.decode(errors="replace").strip()
    if done.returncode and "memory" in said.lower():
        raise RecordError(f"its cells take more than the limit of {_MAX_SIZE >> 30} GB")
    if done.returncode:
        cause = said.rpartition("\n")[2]
        raise RecordError(
            f"no spreadsheet, damaged, or past the limit of 100 million cells: {cause}"
        )
    sheets: dict[str, Rows | None] = pickle.loads(done.stdout)
    return sheets


def _tables(name: str, sheets: dict[str, Rows | None], reading: Reading) -> Iterator[Entry]:
    """The rows of the sheets that have most of the wanted columns. Others hold notes or lists."""
    filled = {sheet: rows for sheet, rows in sheets.items() if rows}
    fits = {
        sheet: [Fit.of(row, reading) for row in rows[:MAX_TITLE_ROWS]]
        for sheet, rows in filled.items()
    }
    if filled and not any(max(rows).is_possible for rows in fits.values()):
        first = next((row for rows in filled.values() for row in rows if any(row)), [])
        raise no_header(", ".join(filter(None, first)), reading)
    starts = {sheet: rows.index(max(rows)) for sheet, rows in fits.items()}
    ranks = {sheet: _rank(max(rows)) for sheet, rows in fits.items()}
    chosen = [sheet for sheet, rank in ranks.items() if rank == max(ranks.values())]
    for sheet, rows in sheets.items():
        if rows is None:
            yield 0, "", Dropped("hidden sheet")
        elif sheet in chosen:
            yield from _rows(name, sheet if len(chosen) > 1 else None, rows, starts[sheet], reading)
        elif rows:
            yield 0, "", Dropped("sheet without the columns")


def _rank(fit: Fit) -> tuple[int, bool, bool]:
    return fit.asked, not fit.asked and fit.has_text, fit.is_possible


def _rows(
    name: str, sheet: str | None, rows: Rows, start: int, reading: Reading
) -> Iterator[Entry]:
    header = Header(rows[start], reading)
    # A command that names its columns gets the table as it is; for others, a row is a document.
    needs_id = "id" not in header.names and not reading.columns
    for number, cells in enumerate(rows[start + 1 :], start + 2):
        if number == start + 2 and are_hxl_tags(cells):
            yield number, "", HXL_TAGS
        elif not header.is_filler(cells):
            record = header.record(cells)
            if sheet:
                record.setdefault("sheet", sheet)
            if needs_id:
                record["id"] = ":".join(filter(None, (name, sheet, str(number))))
            yield number, "\t".join(cells), record
