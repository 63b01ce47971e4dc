"""Plain text: a document in each file, or on each line."""

from collections.abc import Iterator

from geotk.stream.chunks import Entry
from geotk.stream.read.opening import Bytes, as_text, lines_of
from geotk.stream.read.settings import MAX_RECORD_SIZE, Reading


def read(name: str, content: Bytes, reading: Reading) -> Iterator[Entry]:
    file = as_text(content, reading.encoding)
    if reading.lines:
        for number, line in enumerate(lines_of(file), 1):
            if line.strip():
                yield number, line, {"id": f"{name}:{number}", "text": line.rstrip("\r\n")}
    else:
        text = file.read(MAX_RECORD_SIZE + 1)
        yield 1, text, {"id": name, "text": text}
