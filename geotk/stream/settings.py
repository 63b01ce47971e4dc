"""How a command reads and writes, as chosen by the options that every command has."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from geotk.records import Record

InputFormat = Literal["jsonl", "json", "csv", "tsv", "text", "geotext"]

STDIN = Path("-")
CLEAR_LINE = "\r\x1b[K"
MAX_RECORD_CHARS = 64 * 2**20
MAX_NESTING = 200
LIGHT_CHUNK_CHARS = 2**20
NEURAL_CHUNK_CHARS = 2**15  # Enough to sort by length, and a few seconds of work.


@dataclass(frozen=True)
class Reading:
    format: InputFormat | None = None
    lines: bool = False
    fields: tuple[tuple[str, str], ...] = ()
    encoding: str | None = None


@dataclass(frozen=True)
class StreamOptions:
    reading: Reading = Reading()
    output: Path | None = None
    rejects: Path | None = None
    stats: Path | None = None
    strict: bool = False
    resume: bool = False
    jobs: int = 1
    quiet: bool = False
    signature: str = ""  # The command and its own settings: what a resumed run must share.


@dataclass(frozen=True)
class Layout:
    """Turns a batch of records into bytes. One that needs them all gets them all at the end."""

    render: Callable[[list[Record]], bytes]
    needs_all: bool = False


@dataclass(frozen=True)
class Output:
    """A command's own ways to write, beside JSON lines."""

    layout: Layout | None = None
    language_folder: Path | None = None
    announce: bool = True  # Whether to end with the closing count.
