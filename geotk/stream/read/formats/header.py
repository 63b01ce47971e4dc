"""A table's header: finding it below any title, and making records of the rows under it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from geotk.errors import RecordError
from geotk.records import Dropped, Record, standard_name
from geotk.stream.read.field_names import KNOWN_FIELDS
from geotk.stream.read.settings import Reading

MAX_TITLE_ROWS = 30
HXL_TAGS = Dropped("row of HXL tags")

_TRIMMED = KNOWN_FIELDS - {"text", "translation"}  # Offsets count the spaces in those two.
_HXL_TAG = re.compile(r"#[a-z_]+\d?( *\+\w+)*")
_MAX_NAME_CHARS = 200


class Fit(NamedTuple):
    """How much a row looks like the header. Of two rows, the greater is likelier to be it."""

    asked: int  # Columns that the command or --field names.
    known: int  # Columns that are geotk's fields. The text counts twice, as commands need it.
    has_text: bool
    says_text: bool  # Not "content" or "tweet", which a title or a cell may say.
    width: int

    @classmethod
    def of(cls, cells: Sequence[str], reading: Reading) -> Fit:
        names = {standard_name(cell[:_MAX_NAME_CHARS]) for cell in cells} - {""}
        return cls(
            asked=len(names & _asked(reading)),
            known=len(names & KNOWN_FIELDS) + ("text" in names),
            has_text="text" in names,
            says_text=any(cell.strip().lower() == "text" for cell in cells),
            width=len(names),
        )

    @property
    def is_possible(self) -> bool:
        return bool(self.asked or self.known)


def _asked(reading: Reading) -> set[str]:
    return set(map(standard_name, [*reading.columns, *(path for _, path in reading.fields)]))


def no_header(first_row: str, reading: Reading) -> RecordError:
    asked = " or ".join(sorted(_asked(reading)))
    advice = "" if asked else "; name the column with --field text=NAME"
    found = f"found no header with a column such as {asked or 'text or user'}"
    return RecordError(f"{found} in {first_row[:80]!r}{advice}")


def are_hxl_tags(cells: Sequence[str]) -> bool:
    """Humanitarian data has a row such as `#adm1+name` under the header."""
    tags = [cell.strip() for cell in cells if cell.strip()]
    return len(tags) > 1 and all(map(_HXL_TAG.fullmatch, tags))


class Header:
    def __init__(self, cells: Sequence[str], reading: Reading) -> None:
        self._as_written = _column_names(cells)
        self._first = standard_name(self._as_written[0])
        used = KNOWN_FIELDS | _asked(reading)
        self.names: list[str] = []
        for position, name in enumerate(self._as_written, 1):
            is_repeated = name and name in self.names
            if is_repeated and standard_name(name) in used:
                raise RecordError(f'two columns are named "{name}"')
            self.names.append(f"{name} (column {position})" if is_repeated else name)
        standard = list(map(standard_name, self.names))
        for field, path in reading.fields:
            if standard_name(path) not in standard:
                listed = ", ".join(filter(None, self.names))
                raise RecordError(f'no column "{path}" for --field {field}, only {listed:.200}')
        positions = (position for position, name in enumerate(standard, 1) if name in used)
        self.needed_cells = max(positions, default=1)

    def is_filler(self, cells: Sequence[str]) -> bool:
        """An empty row, or the header again, as in files that were joined end to end."""
        first = cells[0][:_MAX_NAME_CHARS].removeprefix("\ufeff")
        if standard_name(first) == self._first and _column_names(cells) == self._as_written:
            return True
        return not "".join(cells).strip()

    def record(self, cells: Sequence[str]) -> Record:
        """Every named column is there, so that a table that is written has them all, in order."""
        record: Record = {}
        padded = [*cells, *[""] * (len(self.names) - len(cells))]
        for position, (name, cell) in enumerate(zip(self.names, padded, strict=False), 1):
            if name in _TRIMMED:
                record[name] = cell.strip() or None
            elif name or cell:
                record[name or f"column {position}"] = cell.replace("\r\n", "\n")
        return record


def _column_names(cells: Sequence[str]) -> list[str]:
    """Known columns get their standard names, unless another column already has that name."""
    names = [cell.strip().removeprefix("\ufeff") for cell in cells]
    taken = {name.lower() for name in names}
    for position, name in enumerate(names):
        standard = standard_name(name)
        if standard in KNOWN_FIELDS and (standard == name.lower() or standard not in taken):
            taken.add(standard)
            names[position] = standard
    return names
