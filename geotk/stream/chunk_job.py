"""One chunk's work: parse, check, process. It runs the same in this process or a worker."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from geotk.errors import RecordError
from geotk.records import Dropped, Outcome, Record, Unfinished
from geotk.stream import jsonl
from geotk.stream.chunks import Chunk, Entry, Json
from geotk.stream.read.parsing import Parser, one_by_one, saved_form
from geotk.stream.read.settings import Reading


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
    fields_found: set[str]  # The names of --field that some record had.


@dataclass(frozen=True)
class Work[Value]:
    check: Callable[[Record], object]
    process: Callable[[list[Record]], Value]
    reading: Reading
    strict: bool

    def __call__(self, chunk: Chunk) -> Result[Value]:
        tally, rejects, parser = Tally(), list[Reject](), Parser(self.reading)
        records = self._sound_records(chunk, parser, tally, rejects)
        tally.read = len(records) + tally.rejected + tally.dropped.total()
        return Result(self.process(records), tally, rejects, chunk.bytes_read, parser.fields_found)

    def _sound_records(
        self, chunk: Chunk, parser: Parser, tally: Tally, rejects: list[Reject]
    ) -> list[Record]:
        records: list[Record] = []
        for name, entries in chunk.runs:
            for block in entries:
                if plain := self._plain(block, parser):
                    records += plain
                    continue
                for entry in one_by_one(block):
                    sound, dropped, faults = self._sorted_out(entry, parser)
                    records += sound
                    for reason in dropped:
                        tally.dropped[reason] += 1
                    if faults:
                        tally.rejected += len(faults)
                        where = f"{name}:{entry[0]}" if entry[0] else name
                        rejects.append(Reject(f"{where}: {faults[0]}", saved_form(entry, name)))
                        if self.strict:
                            return records
        return records

    def _plain(self, block: Entry, parser: Parser) -> list[Record] | None:
        """The records of many JSON lines at once, if all are sound and none has to be reshaped."""
        records = parser.plain_lines(block[1]) if block[2] is Json.LINES else None
        try:
            for record in records or ():
                self.check(record)
        except RecordError:
            return None
        return records

    def _sorted_out(
        self, entry: Entry, parser: Parser
    ) -> tuple[list[Record], list[str], list[RecordError]]:
        """An entry's sound records, the reasons for those left out, and the faults of others."""
        sound, dropped, faults = [], [], []
        for found in parser.parse(entry):
            if isinstance(found, Dropped):
                dropped.append(found.reason)
            elif isinstance(found, RecordError):
                faults.append(found)
            else:
                try:
                    self.check(found)
                    sound.append(found)
                except RecordError as error:
                    faults.append(error)
        return sound, dropped, faults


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
