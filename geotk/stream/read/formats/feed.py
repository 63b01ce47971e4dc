"""RSS and Atom: a document for each item, of its title and its text."""

import io
import re
import time
from functools import partial

import feedparser  # type: ignore[import-untyped]
from lxml import etree  # type: ignore[import-untyped]

from geotk.errors import RecordError
from geotk.records import Dropped, Record
from geotk.stream.chunks import Found
from geotk.stream.read.documents import document, read_whole
from geotk.stream.read.markup import check_depth, decoded, plain_text

# Entities that a feed defines could name a file to read, or multiply until memory is full.
_DECLARATIONS = re.compile(r"\A\s*<\?xml[^>]*>|<!ENTITY[^>]*>")
_END = re.compile(r"(?i)</(rss|(atom:)?feed|rdf:RDF)\s*>|<(rss|feed)[^>]*/>")


def _parse(name: str, encoding: str | None, data: bytes) -> list[Found]:
    text = _DECLARATIONS.sub("", decoded(data, encoding)).strip()
    parser = etree.XMLParser(recover=True, resolve_entities=False, huge_tree=True)
    if text and (tree := etree.fromstring(text.encode(), parser)) is not None:
        check_depth(tree)
    # A stream, as feedparser takes a string for an address to fetch.
    stream = io.BytesIO(text.encode())
    feed = feedparser.parse(stream, sanitize_html=False, resolve_relative_uris=False)
    if not feed.get("version") and not feed.entries:
        raise RecordError("not an RSS or Atom feed")
    found: list[Found] = [_item(f"{name}:{n}", item) for n, item in enumerate(feed.entries, 1)]
    if not _END.search(text):
        found.append(RecordError(f"the feed is cut short after {len(found)} items"))
    return found or [Dropped("feed with no items")]


def _item(position: str, item: Record) -> Record:
    title = _text(item.get("title_detail"))
    bodies = [*item.get("content", ()), item.get("summary_detail")]
    body = max(map(_text, bodies), key=len)
    text = body if body.startswith(title) else f"{title}\n\n{body}".strip()
    date = item.get("published_parsed") or dict.get(item, "updated_parsed")
    return document(
        item.get("id") or item.get("link") or position,
        text,
        title=title,
        created_at=date and time.strftime("%Y-%m-%dT%H:%M:%SZ", date),
        url=item.get("link"),
    )


def _text(part: Record | None) -> str:
    if not part:
        return ""
    return plain_text(part["value"]) if "html" in part["type"] else str(part["value"]).strip()


read = partial(read_whole, _parse)
