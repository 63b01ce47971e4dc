"""CSV and TSV as spreadsheets save them."""

import csv
import io
from collections import deque
from collections.abc import Iterator
from itertools import islice

from geotk.errors import InputError, RecordError
from geotk.records import Record, standard_name
from geotk.stream.chunks import Entry
from geotk.stream.read.field_names import KNOWN_FIELDS
from geotk.stream.read.sources import Lines, Source
from geotk.stream.settings import MAX_RECORD_CHARS, Reading

_DELIMITERS = ",;\t|"
_MAX_TITLE_LINES = 30


class _Rows:
    """Rows from physical lines. A stray quote costs its own line, never the lines after it."""

    def __init__(self, lines: Lines) -> None:
        self.number = 0
        self._source = (part for line in lines for part in io.StringIO(line, newline=""))
        self._returned: deque[str] = deque()
        self._taken: list[str] = []

    def __iter__(self) -> _Rows:
        return self

    def __next__(self) -> str:
        self._taken.append(self._returned.popleft() if self._returned else next(self._source))
        self.number += 1
        return self._taken[-1]

    def read(self, delimiter: str, width: int) -> Iterator[tuple[int, str, list[str] | csv.Error]]:
        reader = csv.reader(self, delimiter=delimiter, strict=True, skipinitialspace=True)
        while True:
            number, self._taken = self.number + 1, []
            cells: list[str] | csv.Error
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                self._returned.extendleft(reversed(self._taken[1:]))
                self.number, self._taken = number, self._taken[:1]
                # Programs that write TSV or simple CSV leave quotes in the text as they are.
                plain = self._taken[0].rstrip("\r\n").split(delimiter)
                cells = plain if len(plain) == width else error
            yield number, "".join(self._taken), cells


def read_table(source: Source, lines: Lines, reading: Reading) -> Iterator[Entry]:
    csv.field_size_limit(MAX_RECORD_CHARS)
    rows = _Rows(lines)
    header = _find_header(source, rows, reading)
    if header is None:
        return
    delimiter, names = header
    needed = max(
        position for position, name in enumerate(names, 1) if name in KNOWN_FIELDS | {names[0]}
    )
    for number, raw, cells in rows.read(delimiter, len(names)):
        if isinstance(cells, csv.Error):
            yield number, raw, RecordError(f"not a valid row: {cells}")
        elif not "".join(cells).strip():
            yield number, "", None
        elif len(cells) < needed or "".join(cells[len(names) :]).strip():
            fault = f"{len(cells)} cells under a header of {len(names)}"
            yield number, raw, RecordError(f"{fault}; is a {delimiter!r} in the text unquoted?")
        elif _column_names(cells[:1]) != names[:1] or _column_names(cells) != names:
            yield number, raw, _record(names, cells)


def _record(names: list[str], cells: list[str]) -> Record:
    record = {}
    for position, (name, cell) in enumerate(zip(names, cells, strict=False), 1):
        if name in KNOWN_FIELDS and name != "text":
            if cell.strip():
                record[name] = cell.strip()
        elif name or cell:
            record[name or f"column {position}"] = cell.replace("\r\n", "\n")
    return record


def _find_header(source: Source, rows: _Rows, reading: Reading) -> tuple[str, list[str]] | None:
    """The first line that names a known column, under the delimiter that shows the most."""
    asked = [*getattr(reading, "columns", ()), *(name for _, name in reading.fields)]
    wanted = KNOWN_FIELDS | set(map(standard_name, asked))
    first = ""
    for line in islice(rows, _MAX_TITLE_LINES):
        first = first or line.strip()
        splits = [
            (
                delimiter,
                next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True)),
            )
            for delimiter in ("\t" if source.format == "tsv" else "") + _DELIMITERS
        ]
        counts = [sum(standard_name(cell) in wanted for cell in cells) for _, cells in splits]
        if max(counts):
            delimiter, cells = splits[counts.index(max(counts))]
            names = _column_names(cells)
            if repeated := [name for name in names if name and names.count(name) > 1]:
                raise InputError(
                    f'{source.name}:{rows.number}: two columns are named "{repeated[0]}"'
                )
            return delimiter, names
    if not first:
        return None
    raise InputError(
        f"{source.name}: found no header with a column such as text or user in {first[:80]!r}; "
        "name the column with --field text=NAME"
    )


def _column_names(cells: list[str]) -> list[str]:
    """Known columns get their standard names, unless another column already has that name."""
    names = [cell.strip().removeprefix("\ufeff") for cell in cells]
    taken = {name.lower() for name in names}
    for position, name in enumerate(names):
        standard = standard_name(name)
        if standard in KNOWN_FIELDS and (standard == name.lower() or standard not in taken):
            taken.add(standard)
            names[position] = standard
    return names
