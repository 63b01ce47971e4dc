"""Cutting each input format into entries, and entries into chunks of work."""

import json
import re
import time
from collections.abc import Callable, Iterator, Sequence

from geotk.errors import InputError, RecordError
from geotk.records import Record
from geotk.stream import jsonl
from geotk.stream.chunks import Chunk, Entry, Json
from geotk.stream.read.delimited import read_table
from geotk.stream.read.sources import Lines, Source, open_lines
from geotk.stream.settings import MAX_RECORD_CHARS, InputFormat, Reading

PATIENCE_S = 0.3  # How long a slow producer's records wait for others to share their batch.
_BETWEEN_VALUES = re.compile(r"[\s,]*")
_GEOTEXT_POSTS = " ||| "


def read_chunks(sources: Sequence[Source], reading: Reading, max_chars: int) -> Iterator[Chunk]:
    """Chunks of about `max_chars`, or of whatever has come when a live source stalls."""
    runs: list[tuple[str, list[Entry]]] = []
    chars = earlier_bytes = 0
    for source in sources:
        with open_lines(source, reading.encoding, max_chars // 8 + 4) as lines:
            entries: list[Entry] = []
            deadline = None
            for entry in _READERS[source.format](source, lines, reading):
                if entry[2] is not None:
                    if not entries:
                        runs.append((source.name, entries))
                    entries.append(entry)
                    chars += len(entry[1]) + 1
                deadline = deadline or time.monotonic() + PATIENCE_S
                if chars >= max_chars or (
                    chars and not lines.waiting and source.is_live and not lines.fill(deadline)
                ):
                    yield Chunk(runs, chars, earlier_bytes + lines.position)
                    runs, entries, chars, deadline = [], [], 0, None
            earlier_bytes += lines.position
    if runs:
        yield Chunk(runs, chars, earlier_bytes)


def _json(source: Source, lines: Lines, reading: Reading) -> Iterator[Entry]:
    """JSON lines are often named .json, and arrays arrive on stdin, so the first line decides."""
    first = lines.opening().strip()
    is_array = re.match(r"\[\s*(\{|\]?$)", first)
    if is_array or (source.format == "json" and first in ("", "{")):
        return _json_values(source, lines)
    return _json_lines(lines)


def _json_lines(lines: Lines) -> Iterator[Entry]:
    number = 1
    for block in lines.blocks():
        yield number, block, Json.LINES
        number += block.count("\n")


def _json_values(source: Source, lines: Lines) -> Iterator[Entry]:
    """The objects of JSON arrays, or objects one after another, however they are laid out."""
    pieces = lines.pieces()
    text, position, number, open_arrays = "", 0, 1, 0
    while True:
        start = _BETWEEN_VALUES.match(text, position).end()  # type: ignore[union-attr]
        number += text.count("\n", position, start)
        if text[start : start + 1] == "[]"[open_arrays]:
            open_arrays, position = 1 - open_arrays, start + 1
            continue
        try:
            position = jsonl.DECODER.raw_decode(text, start)[1]
        except RecursionError:
            raise InputError(f"{source.name}:{number}: {jsonl.too_deep()}") from None
        except ValueError as error:
            rest = text[start:]
            if len(rest) > MAX_RECORD_CHARS:
                raise InputError(f"{source.name}:{number}: broken JSON, or too long") from None
            if more := _at_least(pieces, len(rest) + 1):
                text, position = rest + more, 0
                continue
            if rest or open_arrays:
                cause = error.msg if isinstance(error, json.JSONDecodeError) else error
                raise InputError(f"{source.name}:{number}: broken JSON: {cause}") from None
            return
        yield number, text[start:position], Json.VALUE
        number += text.count("\n", start, position)


def _at_least(pieces: Iterator[str], chars: int) -> str:
    taken = []
    while chars > 0 and (piece := next(pieces, None)) is not None:
        taken.append(piece)
        chars -= len(piece)
    return "".join(taken)


def _text(source: Source, lines: Lines, reading: Reading) -> Iterator[Entry]:
    if reading.lines:
        for number, line in enumerate(lines, 1):
            document = {"id": f"{source.name}:{number}", "text": line.rstrip("\r\n")}
            yield number, line, document if line.strip() else None
    elif (text := _at_least(lines.pieces(), MAX_RECORD_CHARS + 1)) or not source.is_live:
        yield 1, text, {"id": source.name, "text": text}


def _geotext(source: Source, lines: Lines, reading: Reading) -> Iterator[Entry]:
    """GeoText with a post a line (6 columns) or a user a line (4)."""
    for number, line in enumerate(lines, 1):
        cells = line.rstrip("\r\n").split("\t", 5)
        post: Record
        if len(cells) == 6:
            user, created_at, _, lat, lon, text = cells
            post = {"user": user, "text": text, "lat": lat, "lon": lon, "created_at": created_at}
            yield number, line, post
        elif len(cells) == 4:
            user, lat, lon, texts = cells
            for text in texts.split(_GEOTEXT_POSTS):
                post = {"user": user, "text": text, "lat": lat, "lon": lon}
                yield number, "\t".join(post.values()), post
        elif line.strip():
            yield number, line, RecordError(f"{len(cells)} columns, where GeoText has 4 or 6")


_READERS: dict[InputFormat, Callable[[Source, Lines, Reading], Iterator[Entry]]] = {
    "jsonl": _json,
    "json": _json,
    "csv": read_table,
    "tsv": read_table,
    "text": _text,
    "geotext": _geotext,
}
