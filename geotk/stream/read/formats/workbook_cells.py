"""A program that reads a spreadsheet from stdin within a limit of memory, and pickles its cells.

It imports nothing of geotk, to start quickly.
"""

import datetime
import io
import pickle
import resource
import sys
from contextlib import suppress

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

_MAX_EXACT = 1e15  # Spreadsheets keep 15 digits.


def _sheets(data: bytes) -> dict[str, list[list[str]] | None]:
    """The rows of each sheet, or None for one that is hidden."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return {
        sheet.name: _rows(book, sheet.name) if sheet.visible == SheetVisibleEnum.Visible else None
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
    }


def _rows(book: CalamineWorkbook, name: str) -> list[list[str]]:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return _texts(book.get_sheet_by_name(name, load_merged_cells=False))
    rows = _texts(sheet)
    # A cell merged down several rows, such as their district, holds for each of them.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges:
        with suppress(IndexError):
            for row in rows[top + 1 : bottom + 1]:
                row[column] = rows[top][column]
    return rows


def _texts(sheet: CalamineSheet) -> list[list[str]]:
    return [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]


def _text(cell: object) -> str:
    match cell:
        case str():
            return cell
        case bool():
            return str(cell).upper()
        case float() if cell.is_integer() and abs(cell) < _MAX_EXACT:
            return str(int(cell))
        case float():
            return f"{cell:.15G}"
        case datetime.date() | datetime.time():
            return cell.isoformat()
    return str(cell)


if __name__ == "__main__":
    with suppress(ValueError):  # A lower limit is in force already.
        resource.setrlimit(resource.RLIMIT_DATA, (int(sys.argv[1]),) * 2)
    try:
        pickle.dump(_sheets(sys.stdin.buffer.read()), sys.stdout.buffer)
    except CalamineError as error:
        sys.exit(str(error))
