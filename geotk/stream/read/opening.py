"""A source's bytes and text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from geotk.stream.read.sources import Source, open_lines


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[TextIO]:
    with open_lines(Source(path, "text"), encoding) as lines:
        yield io.StringIO("".join(lines.pieces()))
