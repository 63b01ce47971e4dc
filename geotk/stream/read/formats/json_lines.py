"""JSON, in blocks of whole lines that are left as bytes for the workers to parse."""

import io
import re
from collections.abc import Iterator
from typing import Any, TextIO

from geotk.stream.chunks import Entry, Json
from geotk.stream.read.opening import Bytes, as_text, bounded_line, codec_of
from geotk.stream.read.settings import Reading

_NOT_IN_LINES = re.compile(
    rb"""(?x) (\xef\xbb\xbf)? \s* (
      \[ \s* ( [{\]\n] | $ )                                   # An array.
    | \{ \r?\n \s* ( " | $ )                                   # An indented object.
    | \{ (?= [^\[\n]* "type": ) [^\[\n]* "messages": \s* \[    # Exports that may be one
    | \{ .* "orderedItems": \s* \[                             # endless line.
    )"""
)


def read(name: str, content: Bytes, reading: Reading) -> Iterator[Entry]:
    """JSON lines are often named .json, and arrays arrive on stdin, so the start decides."""
    if not codec_of(content.peek(), None).startswith("utf-8"):
        content = io.BufferedReader(_AsUtf8(as_text(content, None)))
    number = 1
    while (start := content.peek()).isspace():
        number += content.read(len(start)).count(b"\n")
    if _NOT_IN_LINES.match(start):
        from geotk.stream.read.formats.json_arrays import read_values

        yield from read_values(name, content, number, reading.encoding)
        return
    # Taking only the lines that have come, so that none waits for a slow producer's next one.
    while ready := content.peek():
        block = content.read(ready.rfind(b"\n") + 1) or bounded_line(content.readline, (b"\n",))
        yield number, block, Json.LINES
        number += block.count(b"\n") or 1


class _AsUtf8(io.RawIOBase):
    def __init__(self, text: TextIO) -> None:
        self._text = text

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._text.readline(len(buffer) // 4).encode("utf-8", "surrogatepass")
        buffer[: len(data)] = data
        return len(data)
