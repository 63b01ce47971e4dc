"""Entries to records with geotk's field names, whatever the format or platform."""

import io
from collections.abc import Iterator, Sequence
from contextlib import suppress

from geotk.errors import RecordError
from geotk.records import Dropped, Record, named_value, number_of
from geotk.stream import jsonl
from geotk.stream.chunks import Document, Entry, Exported, Found, Json
from geotk.stream.read import platforms
from geotk.stream.read.field_names import add_standard_names, other_names
from geotk.stream.read.limits import check_text
from geotk.stream.read.settings import Reading

_NEVER_OPTIONAL = ("text", "user")


class Parser:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self.fields_found: set[str] = set()

    def plain_lines(self, raw: bytes) -> list[Record] | None:
        """The records of JSON lines, if all can be used as they are."""
        first = raw[: raw.find(b"\n")]
        if self._reading.fields or not _are_plain(jsonl.decode_plain_lines(first)):
            return None
        records = jsonl.decode_plain_lines(raw)
        return records if _are_plain(records) else None

    def parse(self, entry: Entry) -> Sequence[Found]:
        try:
            return self._parse(entry)
        except RecordError as error:
            return [error]

    def _parse(self, entry: Entry) -> Sequence[Found]:
        _, raw, content = entry
        if isinstance(raw, str):
            check_text(raw)
            if isinstance(content, RecordError | Dropped):
                return [content]
            assert isinstance(content, dict)
            return self._posts(_with_numeric_point(content), is_json=False)
        if isinstance(content, Document):
            found = content.parse(raw)
            return [d | self._mapped(d) if isinstance(d, dict) else d for d in found]
        record = jsonl.decode(raw, self._reading.encoding)
        if isinstance(content, Exported):
            record = content.head | {content.key: [record]}
        return self._posts(record, is_json=True)

    def _posts(self, record: Record, is_json: bool) -> list[Found]:
        if not self._reading.fields:
            posts = platforms.posts(record)
            for post in posts:
                if isinstance(post, dict):
                    add_standard_names(post)
            return [*posts]
        if "text" in (mapped := self._mapped(record)):
            return [self._finished(_as_one_post(record), mapped, is_json)]
        return [
            self._finished(post, self._mapped(post) | mapped, is_json)
            if isinstance(post, dict)
            else post
            for post in platforms.posts(record)
        ]

    def _mapped(self, record: Record) -> Record:
        """The fields that --field finds in the record."""
        mapped = {}
        for field, path in self._reading.fields:
            if (value := named_value(record, path)) is not None:
                mapped[field] = value
            if value is not None or _is_null_on_the_way(record, path):
                self.fields_found.add(path)
        return mapped

    def _finished(self, post: Record, mapped: Record, is_json: bool) -> Found:
        for field, path in self._reading.fields:
            # A table's names are checked in its header, and a text file has none to map.
            if is_json and field in _NEVER_OPTIONAL and field not in mapped:
                return RecordError(f'no "{path}" for --field {field}={path}')
        post.update(mapped)
        add_standard_names(post)
        return post


def _as_one_post(record: Record) -> Record:
    """Where --field has found the text, a platform may add to the record but cannot refuse it."""
    with suppress(RecordError):
        match platforms.posts(record):
            case [dict() as post] if post.keys() >= record.keys() - {"lang"}:
                return post
    return record


def _is_null_on_the_way(record: Record, path: str) -> bool:
    keys = path.split(".")
    parents = [record, *(named_value(record, ".".join(keys[:n])) for n in range(1, len(keys)))]
    return any(
        isinstance(parent, dict) and parent.get(key, "") is None
        for parent, key in zip(parents, keys, strict=True)
    )


def _are_plain(records: list[Record] | None) -> bool:
    if records is None:
        return False
    keys = set[str]().union(*records)
    return not other_names(tuple(keys)) and not platforms.may_be_among(records, keys)


def _with_numeric_point(row: Record) -> Record:
    for name in row.keys() & ("lat", "lon"):
        with suppress(RecordError):  # Only the commands that use coordinates refuse bad ones.
            number = number_of(row, name)
            row[name] = number if number is None or abs(number) < 1e300 else row[name]
    return row


def one_by_one(entry: Entry) -> Iterator[Entry]:
    first, raw, content = entry
    if content is Json.LINES and isinstance(raw, bytes):
        for number, line in enumerate(io.BytesIO(raw), first):
            if line.strip():
                yield number, line, Json.VALUE
    else:
        yield entry


def saved_form(entry: Entry, name: str) -> str:
    """What --rejects gets: the entry as it was read, or the name of a whole file."""
    number, raw, _ = entry
    if not number:
        return name
    return raw if isinstance(raw, str) else raw.decode("utf-8", "surrogateescape")
