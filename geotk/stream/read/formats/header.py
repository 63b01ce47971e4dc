"""A table's header: finding it below any title, and making records of the rows under it."""

from collections.abc import Sequence
from typing import NamedTuple

from geotk.errors import RecordError
from geotk.records import Record, standard_name
from geotk.stream.read.field_names import KNOWN_FIELDS
from geotk.stream.read.settings import Reading

MAX_TITLE_ROWS = 30

_TRIMMED = KNOWN_FIELDS - {"text", "translation"}  # Offsets count the spaces in those two.


class Fit(NamedTuple):
    """How much a row looks like the header. Of two rows, the greater is likelier to be it."""

    asked: int  # Columns that the command or --field names.
    known: int  # Columns that are geotk's fields. The text counts twice, as commands need it.
    says_text: bool
    width: int

    @classmethod
    def of(cls, cells: Sequence[str], reading: Reading) -> Fit:
        names = {standard_name(cell) for cell in cells if len(cell) < 200} - {""}
        asked = [*reading.columns, *(path for _, path in reading.fields)]
        known = len(names & KNOWN_FIELDS) + ("text" in names)
        says_text = any(cell.strip().lower() == "text" for cell in cells)
        return cls(len(names & set(map(standard_name, asked))), known, says_text, len(names))

    @property
    def is_possible(self) -> bool:
        return bool(self.asked or self.known)


def no_header(first_row: str, reading: Reading) -> RecordError:
    asked = [*reading.columns, *(path for _, path in reading.fields)]
    found = f"found no header with a column such as {' or '.join(asked or ['text', 'user'])}"
    advice = "" if asked else "; name the column with --field text=NAME"
    return RecordError(f"{found} in {first_row[:80]!r}{advice}")


class Header:
    def __init__(self, cells: Sequence[str], reading: Reading) -> None:
        self.names = _column_names(cells)
        self._first = standard_name(self.names[0])
        if repeated := [name for name in self.names if name and self.names.count(name) > 1]:
            raise RecordError(f'two columns are named "{repeated[0]}"')
        present = set(map(standard_name, self.names))
        for field, path in reading.fields:
            if standard_name(path) not in present:
                listed = ", ".join(filter(None, self.names))
                raise RecordError(f'no column "{path}" for --field {field}, only {listed:.200}')
        used = KNOWN_FIELDS | {standard_name(path) for _, path in reading.fields}
        positions = (n for n, name in enumerate(self.names, 1) if standard_name(name) in used)
        self.needed_cells = max(positions, default=1)

    def is_repeated_by(self, cells: Sequence[str]) -> bool:
        """Files that were joined end to end have the header again."""
        first = cells[0].removeprefix("\ufeff")
        return (
            len(first) < 200
            and standard_name(first) == self._first
            and _column_names(cells) == self.names
        )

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
