"""A file's bytes and text. Bytes that do not decode become lone surrogates, to be reported."""

import codecs
import io
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TextIO

from geotk.errors import InputError
from geotk.stream.read.settings import MAX_RECORD_SIZE, STDIN

COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
BLOCK_SIZE = 2**16

type Bytes = io.BufferedReader[Any]


@contextmanager
def open_bytes(path: Path, block_size: int = BLOCK_SIZE) -> Iterator[tuple[Bytes, IO[bytes]]]:
    """A file's content, decompressed if its name says so, and the file as it is stored."""
    target = sys.stdin.fileno() if path == STDIN else path
    with open(target, "rb", buffering=0, closefd=path != STDIN) as stored:
        content: Any = stored
        failures: tuple[type[Exception], ...] = (UnicodeError,)
        if path.suffix.lower() in COMPRESSIONS:
            from xopen import xopen

            content = xopen(stored, "rb", threads=0, format=path.suffix.lower()[1:])
            failures = (Exception,)  # Each decompressor has its own error class.
        try:
            yield io.BufferedReader(content, block_size), stored
        except InputError:
            raise
        except failures as error:
            raise InputError(f"{path}: cannot be read to its end: {error}") from error


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[TextIO]:
    with open_bytes(path) as (content, _):
        yield as_text(content, encoding)


def as_text(content: Bytes, encoding: str | None, newline: str = "\n") -> TextIO:
    codec = codec_of(content.peek(), encoding)
    return io.TextIOWrapper(content, codec, "surrogateescape", newline)


def codec_of(start: bytes, encoding: str | None) -> str:
    """UTF-8 or `encoding`, unless the first bytes show a form of Unicode."""
    shown = json.detect_encoding(start)  # It goes by a BOM or NULs, so it suits any text.
    if shown not in ("utf-8", "utf-32-be"):  # The latter is what a run of NULs looks like.
        return shown
    return encoding or "utf-8"


def utf8_or(data: bytes, encoding: str | None) -> str:
    """For formats that are UTF-8 unless they cannot be."""
    try:
        return data.removeprefix(codecs.BOM_UTF8).decode()
    except UnicodeDecodeError:
        pass
    try:
        return data.decode(encoding or "utf-8", "surrogateescape")
    except UnicodeError:
        return data.decode("utf-8", "surrogateescape")


def bounded_line[Line: (str, bytes)](
    readline: Callable[[int], Line], ends: tuple[Line, ...]
) -> Line:
    """The next line. One past the limit for a record is cut there, and the rest passed over."""
    line = rest = readline(MAX_RECORD_SIZE + 1)
    while len(line) > MAX_RECORD_SIZE and rest and not rest.endswith(ends):
        rest = readline(BLOCK_SIZE)
    return line


def lines_of(text: TextIO) -> Iterator[str]:
    while line := bounded_line(text.readline, ("\n", "\r")):
        yield line
