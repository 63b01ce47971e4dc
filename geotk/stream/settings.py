"""How a command reads and writes, as chosen by the options that every command has."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from geotk.models.host import Host
from geotk.records import Record

InputFormat = Literal["jsonl", "json", "csv", "tsv", "text", "geotext"]

STDIN = Path("-")
CLEAR_LINE = "\r\x1b[K"
MAX_RECORD_CHARS = 64 * 2**20
MAX_NESTING = 200


class Load(NamedTuple):
    """A kind of work: how much makes a batch, and whether a large input gets workers unasked."""

    chunk_chars: int
    spreads: bool


LIGHT = Load(2**20, spreads=True)
HELD = Load(2**20, spreads=False)  # Records that are only collected would just travel twice.
RULES = Load(2**16, spreads=True)
NEURAL = Load(2**15, spreads=False)  # Enough to sort by length. Its threads fill the cores.


@dataclass(frozen=True)
class Reading:
    format: InputFormat | None = None
    lines: bool = False
    fields: tuple[tuple[str, str], ...] = ()
    encoding: str | None = None


class Cluster(NamedTuple):
    address: str
    worker_host: Callable[[int], Host]  # Called on each worker, with its number of threads.


@dataclass(frozen=True)
class StreamOptions:
    reading: Reading = Reading()
    output: Path | None = None
    rejects: Path | None = None
    stats: Path | None = None
    strict: bool = False
    resume: bool = False
    jobs: int | None = None
    cores: int = 1
    cluster: Cluster | None = None
    quiet: bool = False
    signature: str = ""  # The command and its own settings: what a resumed run must share.


@dataclass(frozen=True)
class Layout:
    """Turns each batch of records into bytes. One that holds any back gives them at the finish."""

    render: Callable[[list[Record]], bytes]
    finish: Callable[[], Iterable[bytes]] | None = None


@dataclass(frozen=True)
class Output:
    """A command's own ways to write, beside JSON lines."""

    layout: Layout | None = None
    language_folder: Path | None = None
    announce: bool = True  # Whether to end with the closing count.
