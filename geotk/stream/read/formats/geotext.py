"""GeoText, with a post on each line (6 columns) or a user on each (4)."""

from collections.abc import Iterator

from geotk.errors import RecordError
from geotk.records import Record
from geotk.stream.chunks import Entry
from geotk.stream.read.opening import Bytes, as_text, lines_of
from geotk.stream.read.settings import Reading

_BETWEEN_POSTS = " ||| "


def read(name: str, content: Bytes, reading: Reading) -> Iterator[Entry]:
    for number, line in enumerate(lines_of(as_text(content, reading.encoding or "latin-1")), 1):
        cells = line.rstrip("\r\n").split("\t", 5)
        post: Record
        if len(cells) == 6:
            user, created_at, _, lat, lon, text = cells
            post = {"user": user, "text": text, "lat": lat, "lon": lon, "created_at": created_at}
            yield number, line, post
        elif len(cells) == 4:
            user, lat, lon, texts = cells
            for text in texts.split(_BETWEEN_POSTS):
                post = {"user": user, "text": text, "lat": lat, "lon": lon}
                yield number, "\t".join(post.values()), post
        elif line.strip():
            yield number, line, RecordError(f"{len(cells)} columns, where GeoText has 4 or 6")
