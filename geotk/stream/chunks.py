"""Input as it is handed out for work: cut into entries, but not yet parsed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum

from geotk.errors import RecordError
from geotk.records import Dropped, Record

type Found = Record | Dropped | RecordError


class Json(Enum):
    """What an entry's bytes hold. Workers split lines, so that the reader need not."""

    VALUE = 1
    LINES = 2


@dataclass(frozen=True)
class Exported:
    """The entry is one JSON value of the list at `key`, in an export that begins as `head`."""

    head: Record
    key: str


@dataclass(frozen=True)
class Document:
    """The entry is a whole file, which is slow to parse and so is left to a worker."""

    parse: Callable[[bytes], Sequence[Found]]


# A line number (0 for a whole file), what was read, and its record or how to get that.
type Entry = tuple[int, str, Found] | tuple[int, bytes, Json | Exported | Document]


@dataclass(frozen=True)
class Chunk:
    """Entries to be processed together, in runs that each come from one source."""

    runs: list[tuple[str, list[Entry]]]
    chars: int
    bytes_read: int  # Of all the files so far, as they lie on disk.
