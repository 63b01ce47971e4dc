"""One chunk's work: parse, check, process. It runs the same in this process or a worker."""

import io
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from geotk.errors import RecordError
from geotk.records import ALIASES, Dropped, Outcome, Record, Unfinished, named_value, number_of
from geotk.stream import jsonl
from geotk.stream.chunks import Chunk, Entry, Json
from geotk.stream.read import twitter
from geotk.stream.read.field_names import add_standard_names
from geotk.stream.settings import Reading


@dataclass
class Tally:
    read: int = 0
    written: int = 0
    rejected: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    unfinished: Counter[str] = field(default_factory=Counter)
    notes: Counter[str] = field(default_factory=Counter)

    def add(self, other: Tally) -> None:
        """Counters are updated in place, as a command may be adding to one."""
        self.read += other.read
        self.written += other.written
        self.rejected += other.rejected
        self.dropped.update(other.dropped)
        self.unfinished.update(other.unfinished)
        self.notes.update(other.notes)


class Reject(NamedTuple):
    message: str
    raw: str


class Written(NamedTuple):
    payload: bytes
    tally: Tally


@dataclass(frozen=True)
class Result[Value]:
    value: Value
    tally: Tally
    rejects: list[Reject]
    bytes_read: int


@dataclass(frozen=True)
class Work[Value]:
    check: Callable[[Record], object]
    process: Callable[[list[Record]], Value]
    reading: Reading
    strict: bool

    def __call__(self, chunk: Chunk) -> Result[Value]:
        tally, rejects = Tally(), list[Reject]()
        records = self._sound_records(chunk, tally, rejects)
        tally.rejected = len(rejects)
        tally.read = len(records) + tally.rejected + tally.dropped.total()
        return Result(self.process(records), tally, rejects, chunk.bytes_read)

    def _sound_records(self, chunk: Chunk, tally: Tally, rejects: list[Reject]) -> list[Record]:
        records: list[Record] = []
        for name, entries in chunk.runs:
            for entry in entries:
                suspect = isinstance(entry[2], Json) and jsonl.has_long_integers(entry[1])
                if entry[2] is Json.LINES and not suspect and (plain := self._plain(entry[1])):
                    records += plain
                    continue
                for number, raw, parsed in _one_by_one(entry):
                    try:
                        exact = suspect and jsonl.has_long_integers(raw)
                        found = twitter.unpack(_record(raw, parsed, exact))
                        posts = [self._standard(item) for item in found if isinstance(item, dict)]
                    except RecordError as error:
                        rejects.append(Reject(f"{name}:{number}: {error}", raw))
                        if self.strict:
                            return records
                        continue
                    records += posts
                    if len(posts) < len(found):
                        tally.dropped.update(i.reason for i in found if isinstance(i, Dropped))
        return records

    def _plain(self, text: str) -> list[Record] | None:
        """The records of many lines at once, if all are sound and none has to be reshaped."""
        lines = text.removesuffix("\n").split("\n")
        try:
            if self.reading.fields or _need_reshaping([jsonl.decode(lines[0])]):
                return None
            records = list(map(jsonl.decode, lines))
            if _need_reshaping(records):
                return None
            for record in records:
                self.check(record)
        except RecordError:
            return None
        return records

    def _standard(self, record: Record) -> Record:
        post = twitter.as_post(record)
        if self.reading.fields:
            values = {name: named_value(record, path) for name, path in self.reading.fields}
            post.update({name: value for name, value in values.items() if value is not None})
        if not ALIASES.keys().isdisjoint(post):
            add_standard_names(post)
        self.check(post)
        return post


def _need_reshaping(records: list[Record]) -> bool:
    keys = set[str]().union(*records)
    return not keys.isdisjoint(ALIASES) or twitter.may_be_among(records, keys)


def _one_by_one(entry: Entry) -> Iterator[Entry]:
    if entry[2] is not Json.LINES:
        yield entry
        return
    for number, line in enumerate(io.StringIO(entry[1], newline="\n"), entry[0]):
        if line.strip():
            yield number, line, Json.VALUE


def _record(raw: str, parsed: Record | RecordError | Json | None, exact: bool) -> Record:
    if parsed is None or isinstance(parsed, Json):
        return jsonl.decode(raw, exact)
    jsonl.check_raw(raw)
    if isinstance(parsed, RecordError):
        raise parsed
    for name in parsed.keys() & ("lat", "lon"):
        with suppress(RecordError):  # Only the commands that use coordinates refuse bad ones.
            number = number_of(parsed, name)
            parsed[name] = number if number is None or abs(number) < 1e300 else parsed[name]
    return parsed


def encode_outcomes(outcomes: Iterable[Outcome]) -> Written:
    tally, lines = Tally(), []
    for outcome in outcomes:
        if isinstance(outcome, dict):
            lines.append(jsonl.encode(outcome))
        elif isinstance(outcome, Unfinished):
            tally.unfinished[outcome.reason] += 1
            lines.append(jsonl.encode(outcome.record))
        else:
            tally.dropped[outcome.reason] += 1
    tally.written = len(lines)
    return Written(b"".join(lines), tally)
