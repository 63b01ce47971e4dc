"""CSV and TSV that are safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

from geotk.stream.settings import Layout
from geotk.stream.write.table import Table

# Text that already has the apostrophe gets another, so that reading it back can take one off.
_FORMULA = re.compile(r"'* *[-=+@\t\r\n]")


def delimited_layout(table: Table, delimiter: str) -> Layout:
    def finish() -> Iterator[bytes]:
        columns = table.columns()
        yield _lines([columns] if columns else [], delimiter)
        for rows in table.batches():
            yield _lines((map(row.get, columns.values()) for row in rows), delimiter)

    return Layout(table.add, finish)


def _lines(rows: Iterable[Iterable[Any]], delimiter: str) -> bytes:
    lines = io.StringIO()
    csv.writer(lines, delimiter=delimiter).writerows(map(_as_text, row) for row in rows)
    return lines.getvalue().encode("utf-8", "replace")


def _as_text(cell: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(cell, str) and _FORMULA.match(cell):
        return f"'{cell}"
    return cell
