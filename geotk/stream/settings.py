"""How a command reads and writes, as chosen by the options that every command has."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from geotk.models.host import Host
from geotk.records import Record
from geotk.stream.read.settings import Reading

GIVEN = "\x01given"  # In a row of a table, the key of the fields that came with the input.


class Load(NamedTuple):
    """A kind of work: how much makes a batch, and whether a large input gets workers unasked."""

    chunk_chars: int
    spreads: bool
    has_threads: bool = False  # A fork loses them, so workers start before any work or never.


LIGHT = Load(2**20, spreads=True)
HELD = Load(2**20, spreads=False)  # Records that are only collected would just travel twice.
RULES = Load(2**16, spreads=True)
TAGGING = Load(2**16, spreads=True, has_threads=True)
NEURAL = Load(2**15, spreads=False)  # Enough to sort by length. Its threads fill the cores.


class Cluster(NamedTuple):
    address: str
    worker_host: Callable[[int], Host]  # Called on each worker, with its number of threads.


class Grounds(NamedTuple):
    """What answers depend on beside the input and the settings. The functions give its state."""

    files: tuple[Path, ...] = ()
    gazetteer: Callable[[], object] = str
    translators: Callable[[], object] = str


@dataclass(frozen=True)
class StreamOptions:
    reading: Reading = field(default_factory=Reading)
    output: Path | None = None
    rejects: Path | None = None
    stats: Path | None = None
    strict: bool = False
    resume: bool = False
    jobs: int | None = None
    cores: int = 1
    cluster: Cluster | None = None
    signature: str = ""  # The command and its own settings: what a resumed run must share.
    grounds: Grounds = field(default_factory=Grounds)


type Count = Callable[[Record], Iterable[str]]


class Remark(NamedTuple):
    """Something to count in each record written, wherever the work runs, and to say at the end.

    Without `say`, which makes one line of them, the counts join the closing count.
    """

    items: Count
    say: Callable[[Counter[str]], str | None] | None = None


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
