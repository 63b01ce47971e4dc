"""CSV and TSV, as spreadsheets and programs save them."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from geotk.errors import InputError, RecordError
from geotk.stream.chunks import Entry
from geotk.stream.read.formats.header import (
    HXL_TAGS,
    MAX_TITLE_ROWS,
    Fit,
    Header,
    are_hxl_tags,
    no_header,
)
from geotk.stream.read.limits import check_text, too_long
from geotk.stream.read.opening import Bytes, as_text, lines_of
from geotk.stream.read.settings import MAX_RECORD_SIZE, Reading

_MAX_HEADER_CHARS = 100_000
_GUARDED_FORMULA = re.compile(r"'+ *[-=+@\t\r\n]")  # As geotk's own CSV keeps text from being run.


class _Dialect(NamedTuple):
    """What the header shows of how the file was written."""

    delimiter: str
    width: int
    is_spaced: bool  # A space after each delimiter, as people type it. Else spaces are text.
    may_be_unquoted: bool  # TSV proper has no quoting, though spreadsheets and pandas use it.

    @classmethod
    def of(cls, header: str, delimiter: str, width: int) -> _Dialect:
        is_spaced = header.count(f"{delimiter} ") >= max(width - 1, 1)
        may_be_unquoted = delimiter == "\t" and '"' not in header
        # With one column, a spreadsheet that uses semicolons has no need to quote a comma.
        return cls(delimiter if width > 1 else "\t", width, is_spaced, may_be_unquoted)

    def split(self, line: str) -> list[str]:
        cells = line.rstrip("\r\n").split(self.delimiter)
        return [cell.lstrip(" ") for cell in cells] if self.is_spaced else cells

    def is_whole_row(self, line: str) -> bool:
        return line.count(self.delimiter) + 1 == self.width


class _Lines:
    """Physical lines, which can be handed back."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._unread = lines
        self._returned: deque[str] = deque()
        self.number = 0

    def __iter__(self) -> _Lines:
        return self

    def __next__(self) -> str:
        line = self._returned.popleft() if self._returned else next(self._unread)
        self.number += 1
        return line

    def hand_back(self, lines: list[str]) -> None:
        self._returned.extendleft(reversed(lines))
        self.number -= len(lines)


def _read(delimiters: str, name: str, content: Bytes, reading: Reading) -> Iterator[Entry]:
    csv.field_size_limit(2 * MAX_RECORD_SIZE)
    with as_text(content, reading.encoding, newline="") as file:
        lines = _Lines(lines_of(file))
        try:
            found = _find_header(lines, delimiters, reading, can_look_ahead=content.seekable())
        except RecordError as error:
            raise InputError(f"{name}: {error}") from None
        if found:
            yield from _rows(lines, *found)


read_csv = partial(_read, ",;\t|")
read_tsv = partial(_read, "\t,;|")


def _rows(lines: _Lines, header: Header, dialect: _Dialect) -> Iterator[Entry]:
    first = lines.number + 1
    for line in lines:
        number = lines.number
        raw, cells = _row(line, lines, dialect)
        if isinstance(cells, RecordError):
            yield number, raw, cells
        elif header.is_filler(cells):
            continue
        elif number == first and are_hxl_tags(cells):
            yield number, raw, HXL_TAGS
        elif len(cells) < header.needed_cells or "".join(cells[dialect.width :]).strip():
            fault = f"{len(cells)} cells under a header of {dialect.width}"
            advice = f"is a {dialect.delimiter!r} in the text unquoted?"
            yield number, raw, RecordError(f"{fault}; {advice}")
        else:
            yield number, raw, header.record(_unguarded(cells) if "'" in raw else cells)


def _find_header(
    lines: _Lines, delimiters: str, reading: Reading, can_look_ahead: bool
) -> tuple[Header, _Dialect] | None:
    """The line that looks most like a header, under the delimiter that shows the most."""
    top: list[str] = []
    candidates = []
    for line in islice(lines, MAX_TITLE_ROWS):
        top.append(line)
        for delimiter in delimiters:
            shown = [line[:_MAX_HEADER_CHARS]]
            cells = next(csv.reader(shown, delimiter=delimiter, skipinitialspace=True))
            candidates.append((Fit.of(cells, reading), len(top), delimiter, cells))
        fit, position, delimiter, cells = max(candidates, key=lambda candidate: candidate[0])
        # A slow producer cannot be kept waiting once a line will do.
        if not can_look_ahead and (fit.asked or fit.known > 1):
            break
    first = next((line.strip() for line in top if line.strip()), None)
    if first is None:
        return None
    if not fit.is_possible:
        check_text(first)
        raise no_header(first, reading)
    check_text(top[position - 1])
    lines.hand_back(top[position:])
    return Header(_unguarded(cells), reading), _Dialect.of(top[position - 1], delimiter, len(cells))


def _row(line: str, lines: _Lines, dialect: _Dialect) -> tuple[str, list[str] | RecordError]:
    """The row that starts with a line. A stray quote costs that line, never those after it."""
    if len(line) > MAX_RECORD_SIZE:
        return line, too_long()
    if '"' not in line:
        return line, dialect.split(line)
    stands_alone = dialect.is_whole_row(line)
    may_be_unquoted = dialect.may_be_unquoted and stands_alone
    taken, size = [line], len(line)

    def lines_of_row() -> Iterator[str]:
        nonlocal size
        yield line
        for following in lines:
            taken.append(following)
            size += len(following)
            if size > MAX_RECORD_SIZE or (may_be_unquoted and dialect.is_whole_row(following)):
                return
            yield following

    options = {"delimiter": dialect.delimiter, "skipinitialspace": dialect.is_spaced}
    try:
        cells = next(csv.reader(lines_of_row(), strict=True, **options))  # type: ignore[arg-type]
    except csv.Error as error:
        if size > MAX_RECORD_SIZE and sum(map(dialect.is_whole_row, taken[1:])) < len(taken) / 2:
            _pass_rest_of_cell(taken[-1], lines)
            return "".join(taken)[: MAX_RECORD_SIZE + 1], too_long()
        lines.hand_back(taken[1:])
        # Programs that write TSV or simple CSV leave quotes in the text as they are.
        return line, dialect.split(line) if stands_alone else RecordError(
            f"not a valid row: {error}"
        )
    # Those that do quote TSV quote only the cells that need it.
    if may_be_unquoted and len(taken) == 1 and '""' not in line:
        return line, dialect.split(line)
    return "".join(taken), cells


def _pass_rest_of_cell(line: str, lines: _Lines) -> None:
    """Inside a cell quotes come in pairs, so a line with an odd number ends it."""
    while line.count('"') % 2 == 0 and len(line) <= MAX_RECORD_SIZE:
        line = next(lines, '"')


def _unguarded(cells: list[str]) -> list[str]:
    return [cell[1:] if _GUARDED_FORMULA.match(cell) else cell for cell in cells]
