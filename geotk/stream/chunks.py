"""Input as it is handed out for work: cut into entries, but not yet parsed."""

from dataclasses import dataclass
from enum import Enum

from geotk.errors import RecordError
from geotk.records import Record


class Json(Enum):
    """What an entry's text holds. Workers split lines, so that the reader need not."""

    VALUE = 1
    LINES = 2


# A line number, the text as it was read, and its record; None stands for a blank line.
type Entry = tuple[int, str, Record | RecordError | Json | None]


@dataclass(frozen=True)
class Chunk:
    """Entries to be processed together, in runs that each come from one source."""

    runs: list[tuple[str, list[Entry]]]
    chars: int
    bytes_read: int  # Of all the files so far, as they lie on disk.
