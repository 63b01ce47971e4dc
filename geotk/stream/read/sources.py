"""The files that a command reads, and their lines."""

import codecs
import io
import os
import select
import stat
import sys
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from geotk.errors import InputError
from geotk.storage.atomic import is_stream
from geotk.stream.settings import MAX_RECORD_CHARS, STDIN, InputFormat, Reading

COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
_FORMATS: dict[str, InputFormat] = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".txt": "text",
    ".text": "text",
    ".md": "text",
}
_BLOCK_BYTES = 2**16


@dataclass(frozen=True)
class Source:
    path: Path
    format: InputFormat

    @property
    def name(self) -> str:
        return "<stdin>" if self.path == STDIN else str(self.path)

    @property
    def is_live(self) -> bool:
        """Whether it is a pipe or terminal, which may stall and cannot be read twice."""
        return self.path == STDIN or is_stream(self.path)

    @property
    def size(self) -> int | None:
        """Its bytes, unless it is a pipe or terminal."""
        status = os.fstat(sys.stdin.fileno()) if self.path == STDIN else self.path.stat()
        return status.st_size if stat.S_ISREG(status.st_mode) else None


def suffix_of(path: Path) -> str:
    """The lower-case suffix that tells the format, under any that tells the compression."""
    plain = path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path
    return plain.suffix.lower()


def find_sources(
    paths: Sequence[Path], reading: Reading, written: Sequence[Path] = ()
) -> tuple[list[Source], int]:
    """The files to read, and the number skipped in folders: hidden, unknown or `written` ones."""
    default: InputFormat | None = reading.format or ("text" if reading.lines else None)
    own = {path.resolve() for path in written}
    sources, skipped = [], 0
    for path in paths or [STDIN]:
        if path != STDIN and not path.exists():
            raise InputError(f"{path}: no such file or folder")
        if path == STDIN or not path.is_dir():
            sources.append(Source(path, default or _FORMATS.get(suffix_of(path), "jsonl")))
            continue
        for file in sorted(_files_under(path)):
            known = _FORMATS.get(suffix_of(file))
            hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
            format = reading.format or (known and (default or known))
            if format and not hidden and file.is_file() and file.resolve() not in own:
                sources.append(Source(file, format))
            else:
                skipped += 1
    return sources, skipped


def _files_under(folder: Path) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise error

    for parent, _, names in os.walk(folder, onerror=fail):
        yield from (Path(parent, name) for name in names)


class Lines:
    """A source's decoded lines, ends kept. Bytes that do not decode become lone surrogates.

    A line past MAX_RECORD_CHARS is cut just past that length, so memory stays bounded.
    """

    def __init__(
        self, source: Source, stored: IO[bytes], encoding: str | None, block_bytes: int
    ) -> None:
        self.waiting: deque[str] = deque()  # Each item is one or more whole lines.
        self._block_bytes = block_bytes
        self._source = source
        self._file = self._stored = stored
        if source.path.suffix.lower() in COMPRESSIONS:
            from xopen import xopen

            self._file = xopen(stored, "rb", threads=0)
        self._encoding = encoding
        is_utf8 = codecs.lookup(encoding or "utf-8").name == "utf-8"
        codec = "utf-8-sig" if is_utf8 else str(encoding)
        self._decoder = codecs.getincrementaldecoder(codec)("surrogateescape")
        self._partial: list[str] = []
        self._partial_chars = 0
        self._started = self._ended = False
        self._in_lines = True

    def __iter__(self) -> Iterator[str]:
        for block in self.blocks():
            if 0 <= block.find("\n") < len(block) - 1:
                self.waiting.extendleft(reversed(io.StringIO(block, newline="\n").readlines()))
            else:
                yield block

    def blocks(self) -> Iterator[str]:
        """As many whole lines at a time as one read brings."""
        while self.fill():
            yield self.waiting.popleft()

    @property
    def position(self) -> int:
        """How far into the file on disk reading has come."""
        return self._stored.tell() if self._stored.seekable() else 0

    def opening(self) -> str:
        """The first line, or as much of a long one as has come, without consuming it."""
        while not (self.waiting or self._ended or self._partial_chars > _BLOCK_BYTES):
            self._read_block()
        return self.waiting[0].partition("\n")[0] if self.waiting else "".join(self._partial)

    def pieces(self) -> Iterator[str]:
        """The rest of the text in pieces of bounded size, for formats that ignore line ends."""
        self._in_lines = False
        self.waiting.append("".join(self._partial))
        return self.blocks()

    def fill(self, deadline: float | None = None) -> bool:
        """Whether a line is waiting, after reading until one is, the end, or the deadline."""
        while not self.waiting and not self._ended:
            if deadline is not None and self._source.is_live:
                wait = deadline - time.monotonic()
                if wait <= 0 or not select.select([self._file], [], [], wait)[0]:
                    break
            self._read_block()
        return bool(self.waiting)

    def _read_block(self) -> None:
        try:
            block = self._file.read(self._block_bytes)
            text = self._decoder.decode(block, final=not block)
        except Exception as error:  # Each decompressor has its own error class.
            raise InputError(f"{self._source.name}: cannot be read to its end: {error}") from error
        if not self._started and not self._encoding:
            self._refuse_other_encodings(block)
        self._started, self._ended = True, not block
        if not self._in_lines:
            self.waiting.append(text)
            return
        first, ended, rest = text.partition("\n")
        if self._partial_chars <= MAX_RECORD_CHARS:
            self._partial.append(first)
            self._partial_chars += len(first)
        if ended:
            whole = rest.rfind("\n") + 1
            self.waiting.append("".join([*self._partial, ended, rest[:whole]]))
            self._partial, self._partial_chars = [rest[whole:]], len(rest) - whole
        if self._ended and self._partial_chars:
            self.waiting.append("".join(self._partial))
            self._partial, self._partial_chars = [], 0

    def _refuse_other_encodings(self, start: bytes) -> None:
        if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise InputError(f"{self._source.name} is UTF-16 text; give --encoding utf-16")


@contextmanager
def open_lines(
    source: Source, encoding: str | None, block_bytes: int = _BLOCK_BYTES
) -> Iterator[Lines]:
    """Unbuffered where it can be, so that a read returns as soon as a pipe has anything."""
    file: IO[bytes]
    if source.path == STDIN:
        file = os.fdopen(sys.stdin.fileno(), "rb", buffering=0, closefd=False)
    else:
        file = source.path.open("rb", buffering=0)
    with file:
        encoding = encoding or ("latin-1" if source.format == "geotext" else None)
        yield Lines(source, file, encoding, block_bytes)
