"""Cutting the input into chunks of work. Files are always cut alike, which --resume relies on."""

import threading
import time
from collections.abc import Iterator, Sequence
from queue import Empty, SimpleQueue
from typing import IO, NamedTuple

from geotk.stream.chunks import Chunk, Entry
from geotk.stream.read.detection import format_of
from geotk.stream.read.formats import reader_of
from geotk.stream.read.opening import BLOCK_SIZE, open_bytes
from geotk.stream.read.settings import Reading
from geotk.stream.read.sources import Source

PATIENCE_S = 0.3  # How long a slow producer's records wait for others to share their batch.
_MIN_BLOCK_SIZE = 2**13  # The first block has to show the format.


class _Cut(NamedTuple):
    bytes_read: int


type _Step = (
    str | Entry | _Cut
)  # A string is the name of the source that the next entries are from.


def read_chunks(sources: Sequence[Source], reading: Reading, max_chars: int) -> Iterator[Chunk]:
    """Chunks of about `max_chars`, or of whatever has come when a live source stalls."""
    steps = _steps(sources, reading, max_chars)
    if any(source.is_live for source in sources):
        steps = _also_cut_at_stalls(steps)
    name, runs = "", list[tuple[str, list[Entry]]]()
    for step in steps:
        if isinstance(step, str):
            name = step
        elif isinstance(step, _Cut):
            if runs:
                chars = sum(len(entry[1]) + 1 for _, entries in runs for entry in entries)
                yield Chunk(runs, chars, step.bytes_read)
            runs = []
        elif runs and runs[-1][0] == name:
            runs[-1][1].append(step)
        else:
            runs.append((name, [step]))


def _steps(sources: Sequence[Source], reading: Reading, max_chars: int) -> Iterator[_Step]:
    chars = earlier_bytes = 0
    block_size = min(max(max_chars // 8, _MIN_BLOCK_SIZE), BLOCK_SIZE)
    for source in sources:
        yield source.name
        with open_bytes(source.path, block_size) as (content, stored):
            start = content.peek()
            if not start and source.is_live:
                continue
            read = reader_of(reading.format or format_of(source.format, start))
            for entry in read(source.name, content, reading):
                yield entry
                chars += len(entry[1]) + 1
                if chars >= max_chars:
                    yield _Cut(earlier_bytes + _position(stored))
                    chars = 0
            earlier_bytes += source.size or 0
    yield _Cut(earlier_bytes)


def _position(stored: IO[bytes]) -> int:
    return stored.tell() if stored.seekable() else 0


def _also_cut_at_stalls(steps: Iterator[_Step]) -> Iterator[_Step]:
    """A thread waits for the producer, so that what has come can be worked on meanwhile."""
    arrived: SimpleQueue[_Step | Exception | None] = SimpleQueue()
    wanted = threading.Semaphore(0)

    def wait_for_input() -> None:
        try:
            for step in steps:
                arrived.put(step)
                if isinstance(step, _Cut):
                    wanted.acquire()  # Reading no further ahead keeps memory bounded.
        except Exception as error:
            arrived.put(error)
        arrived.put(None)

    threading.Thread(target=wait_for_input, daemon=True).start()
    deadline = None
    while True:
        try:
            step = arrived.get(timeout=deadline and max(deadline - time.monotonic(), 0))
        except Empty:
            yield _Cut(0)
            deadline = None
            continue
        if step is None:
            return
        if isinstance(step, Exception):
            raise step
        yield step
        if isinstance(step, _Cut):
            deadline = None
            wanted.release()
        else:
            deadline = deadline or time.monotonic() + PATIENCE_S
