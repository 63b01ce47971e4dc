"""The one runner behind every command: chunks in, work done, outcomes out, everything counted."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import batched, islice
from pathlib import Path
from types import TracebackType

from geotk.errors import GeotkError, InputError, UsageError
from geotk.records import Outcome, Record
from geotk.storage import progress
from geotk.stream import jsonl
from geotk.stream.checkpoint import Checkpoint, Done
from geotk.stream.chunk_job import Tally, Work, Written
from geotk.stream.dispatch import dispatch
from geotk.stream.faults import Faults
from geotk.stream.read.chunking import read_chunks
from geotk.stream.read.field_names import check_fields_found
from geotk.stream.read.sources import Source, find_sources
from geotk.stream.settings import HELD, LIGHT, Count, Load, Output, Remark, StreamOptions
from geotk.stream.summary import Remarked, encode_and_count, remark_lines, summary
from geotk.stream.write.destinations import Destinations
from geotk.stream.write.drafts import Draft

log = logging.getLogger(__name__)

type Check = Callable[[Record], object]
type Annotate = Callable[[list[Record]], Iterable[Outcome]]
type Split[Value] = Callable[[list[Record]], tuple[Iterable[Outcome], list[Value]]]

_WRITTEN_AT_ONCE = 256


class Run:
    """A context in which a command reads and writes. Files get their names as it ends well."""

    def __init__(
        self,
        command: str,
        files: Sequence[Path],
        options: StreamOptions,
        output: Output,
        remarks: Sequence[Remark] = (),
    ) -> None:
        self._began = time.monotonic()
        self._command = command
        self._options = options
        self._announce = output.announce
        self._remarks = remarks
        self._counters = [remark.items for remark in remarks]  # Only these travel to workers.
        self._remarked: Remarked = Counter()
        self._faults = Faults()
        self._fields_found: set[str] = set()
        self._out = Destinations(options, output)
        self._sources, skipped = find_sources(files, options.reading, self._out.paths)
        self.tally = Tally()
        self.tally.notes["files skipped"] = skipped
        self._out.open(self._sources)
        part = self._out.main.part
        self._saved = part and part.with_suffix(".resume")
        self._checkpoint: Checkpoint | None = None
        self._started = False

    def __enter__(self) -> Run:
        return self

    def filter(self, check: Check, annotate: Annotate, load: Load) -> None:
        """Write what `annotate` makes of each batch of the records that pass `check`."""
        for _ in self.filter_and_hold(check, partial(_holding_nothing, annotate), load):
            pass

    def filter_and_hold[Value](
        self, check: Check, split: Split[Value], load: Load
    ) -> Iterator[list[Value]]:
        """A filter that cannot answer for some records yet: yields what it holds of each batch."""
        done = self._resume()  # At once, before anything else can start the files afresh.
        encoded = partial(_encoded, split, self._counters)
        return self._filtered(self._process(check, encoded, self._sources, load, done), done)

    def _filtered[Value](
        self, results: Iterator[tuple[Written, Remarked, list[Value]]], done: int
    ) -> Iterator[list[Value]]:
        is_holding = False
        for chunks, (written, remarked, held) in enumerate(results, done + 1):
            self._emit(written, remarked)
            is_holding = is_holding or bool(held)
            if self._checkpoint and not is_holding:
                self._checkpoint.reach(Done(chunks, self.tally, self._remarked))
            yield held

    def partials[Value](
        self,
        check: Check,
        summarise: Callable[[list[Record]], Value],
        files: Sequence[Path] | None = None,
        load: Load = LIGHT,
    ) -> Iterator[Value]:
        """What `summarise` makes of each batch, in order, for an aggregating command to merge.

        `files` are read in place of the main input, and by the same rules.
        """
        self._start_whole()
        sources = self._sources
        if files is not None:
            sources = find_sources(files, self._options.reading, self._out.paths)[0]
        return self._process(check, summarise, sources, load)

    def batches(self, check: Check, files: Sequence[Path] | None = None) -> Iterator[list[Record]]:
        """The sound records themselves, for a command that needs them all in hand."""
        return self.partials(check, list, files, HELD)

    def write(self, outcomes: Iterable[Outcome]) -> None:
        self._start_whole()
        for batch in batched(outcomes, _WRITTEN_AT_ONCE, strict=False):
            self._emit(*encode_and_count(batch, self._counters))

    def write_document(self, pieces: Iterable[bytes]) -> None:
        """The whole output of a command that writes no records."""
        self._start_whole()
        for piece in pieces:
            self._out.main.write(piece)
        self.tally.written += 1

    def _start_whole(self) -> None:
        if self._options.resume and not self._started:
            raise UsageError(f"--resume is for per-record commands, and {self._command} is not one")
        self._start()

    def _start(self) -> None:
        if not self._started:
            if self._saved:
                self._saved.unlink(missing_ok=True)
            for draft in self._out.drafts:
                draft.start_at(0)
        self._started = True

    def _resume(self) -> int:
        """Set up the checkpoint where the run can have one, and return the chunks done before."""
        options, saved = self._options, self._saved
        if saved and self._out.can_be_cut and not any(source.is_live for source in self._sources):
            self._checkpoint = Checkpoint(saved, self._out.drafts, self._sources, options)
        elif options.resume:
            raise UsageError("--resume needs input files, not a pipe, and JSON lines in -o FILE")
        if not (options.resume and self._checkpoint and self._checkpoint.path.exists()):
            self._start()
            return 0
        done = self._checkpoint.restore()
        self.tally.notes.clear()
        self.tally.add(done.tally)
        self._remarked, self._started = done.remarked, True
        log.info("resuming after %s records", f"{self.tally.read:,}")
        return done.chunks

    def _process[Value](
        self,
        check: Check,
        process: Callable[[list[Record]], Value],
        sources: Sequence[Source],
        load: Load,
        done: int = 0,
    ) -> Iterator[Value]:
        options = self._options
        sizes = [source.size for source in sources]  # A pipe has none, so no known end.
        size = None if None in sizes else sum(filter(None, sizes))
        chunks = islice(read_chunks(sources, options.reading, load.chunk_chars), done, None)
        work = Work(check, process, options.reading, options.strict)
        self._advance(0, size)
        for result in dispatch(work, chunks, options, load):
            self.tally.add(result.tally)
            self._fields_found |= result.fields_found
            self._out.keep_rejected([reject.raw for reject in result.rejects])
            if not options.strict:
                for reject in result.rejects:
                    self._faults.report(reject.message)
                self._out.guard_inputs(self.tally)
            yield result.value
            if options.strict and result.rejects:
                raise InputError(result.rejects[0].message)
            self._advance(result.bytes_read, size)
        progress.show(None)

    def _advance(self, bytes_read: int, size: int | None) -> None:
        # Results that scroll by on the terminal are progress enough.
        if not (self.tally.written and self._out.main.is_terminal):
            progress.show(progress.Step(self._command, bytes_read, size, self.tally.read))

    def _emit(self, written: Written, remarked: Remarked) -> None:
        self.tally.add(written.tally)
        self._remarked.update(remarked)
        if written.payload and self._out.main.is_terminal:
            progress.show(None)
        self._out.write(written.payload)

    def __exit__(
        self, kind: type | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        progress.show(None)
        self._faults.count_repeats()
        try:
            if error is None:
                self._finish()
        finally:
            self._clean_up(error)

    def _finish(self) -> None:
        tally = self.tally
        self._start()
        if tally.read > tally.rejected and not self._options.resume:
            check_fields_found(self._options.reading, self._fields_found)
        self._out.commit(tally)
        for line in remark_lines(self._remarks, self._remarked, tally):
            log.info("%s", line)
        if self._options.stats:
            stats = Draft(self._options.stats)
            stats.start_at(0)
            seconds = round(time.monotonic() - self._began, 3)
            counts = vars(tally) | {"notes": +tally.notes}
            stats.write(jsonl.encode({"command": self._command, **counts, "seconds": seconds}))
            stats.commit()
        if self._announce:
            log.log(logging.ERROR if tally.unfinished else logging.INFO, "%s", summary(tally))

    def _clean_up(self, error: BaseException | None) -> None:
        """Work done is kept for --resume, unless the run ended or its input is at fault."""
        is_over = error is None or (self._started and isinstance(error, InputError))
        if self._checkpoint and not is_over:
            with suppress(OSError):  # On a full disk, the last save must do.
                self._checkpoint.save()
        if self._saved and self._saved.exists():
            if not is_over:
                for draft in self._out.drafts:
                    draft.set_aside()
                return
            self._saved.unlink()
        rejects = self._out.rejects
        if rejects and rejects.part and rejects.size and isinstance(error, GeotkError):
            rejects.commit()
        for draft in self._out.drafts:
            draft.discard()


def _holding_nothing(
    annotate: Annotate, records: list[Record]
) -> tuple[Iterable[Outcome], list[None]]:
    return annotate(records), []


def _encoded[Value](
    split: Split[Value], counters: Sequence[Count], records: list[Record]
) -> tuple[Written, Remarked, list[Value]]:
    outcomes, held = split(records) if records else ((), [])
    return *encode_and_count(outcomes, counters), held
