"""The one runner behind every command: chunks in, work done, outcomes out, everything counted."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from types import TracebackType

from geotk.errors import GeotkError, InputError, UsageError
from geotk.records import Outcome, Record
from geotk.stream import jsonl
from geotk.stream.checkpoint import Checkpoint
from geotk.stream.chunk_job import Result, Tally, Work, Written, encode_outcomes
from geotk.stream.chunks import Chunk
from geotk.stream.dispatch import dispatch
from geotk.stream.progress import Progress, summary
from geotk.stream.read.formats import read_chunks
from geotk.stream.read.sources import Source, find_sources
from geotk.stream.settings import HELD, LIGHT, Load, Output, StreamOptions
from geotk.stream.write.drafts import Draft
from geotk.stream.write.language_files import LanguageFiles

log = logging.getLogger(__name__)

type Check = Callable[[Record], object]
type Annotate = Callable[[list[Record]], Iterable[Outcome]]
type Split[Value] = Callable[[list[Record]], tuple[Iterable[Outcome], list[Value]]]

MAX_REPORTED_REJECTS = 100


class Run:
    """A context in which a command reads and writes. Files get their names as it ends well."""

    def __init__(
        self, command: str, files: Sequence[Path], options: StreamOptions, output: Output
    ) -> None:
        self._command = command
        self._options = options
        self._layout = output.layout
        self._announce = output.announce
        written = [path for path in (options.output, options.rejects, options.stats) if path]
        self._sources, skipped = find_sources(files, options.reading, written)
        self._refuse_clashes(written)
        self.tally = Tally()
        self.tally.notes["files skipped"] = skipped
        self._progress = Progress(command, not options.quiet)
        self._checkpoint: Checkpoint | None = None
        self._started = False
        self._by_language = output.language_folder and LanguageFiles(output.language_folder)
        self._out = Draft(options.output)
        try:
            self._rejects = Draft(options.rejects) if options.rejects else None
        except OSError, GeotkError:
            self._out.discard()
            raise

    def _refuse_clashes(self, written: list[Path]) -> None:
        names = [path.resolve() for path in written if path.is_file() or not path.exists()]
        if len(set(names)) < len(names):
            raise UsageError("-o, --rejects and --stats must name different files")
        inputs = {source.path.resolve() for source in self._sources if not source.is_live}
        for path in (self._options.rejects, self._options.stats):
            if path and path.resolve() in inputs:
                raise UsageError(f"{path} is an input, and would be overwritten")

    @property
    def _drafts(self) -> list[Draft]:
        by_language = self._by_language.drafts.values() if self._by_language else ()
        return [self._out, *filter(None, [self._rejects]), *by_language]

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
        done, is_holding = self._resume(), False
        chunks = self._chunks(self._sources, load)
        encoded = partial(_encoded, split)
        for written, held in self._process(check, encoded, islice(chunks, done, None), load):
            self._emit(written)
            done, is_holding = done + 1, is_holding or bool(held)
            if self._checkpoint and not is_holding:
                self._checkpoint.save(done, self.tally)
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
        if self._options.resume:
            raise UsageError(f"--resume is for per-record commands, and {self._command} is not one")
        self._start()
        sources = self._sources if files is None else find_sources(files, self._options.reading)[0]
        return self._process(check, summarise, self._chunks(sources, load), load)

    def batches(self, check: Check, files: Sequence[Path] | None = None) -> Iterator[list[Record]]:
        """The sound records themselves, for a command that needs them all in hand."""
        return self.partials(check, list, files, HELD)

    def write(self, outcomes: Iterable[Outcome]) -> None:
        self._start()
        stream = iter(outcomes)
        while batch := list(islice(stream, 256)):
            self._emit(encode_outcomes(batch))

    def write_document(self, data: bytes) -> None:
        """The whole output of a command that writes no records."""
        self._start()
        self._out.write(data)
        self.tally.written += 1

    def _chunks(self, sources: Sequence[Source], load: Load) -> Iterator[Chunk]:
        self._progress.expect(sources)
        return read_chunks(sources, self._options.reading, load.chunk_chars)

    def _start(self) -> None:
        if not self._started:
            for draft in self._drafts:
                draft.start_at(0)
        self._started = True

    def _resume(self) -> int:
        """Set up the checkpoint where the run can have one, and return the chunks done before."""
        part, done = self._out.part, 0
        whole = self._by_language or (self._layout and self._layout.finish)
        if part and not whole and not any(source.is_live for source in self._sources):
            self._checkpoint = Checkpoint(part, self._drafts, self._sources, self._options)
            if self._options.resume and self._checkpoint.path.exists():
                done, self.tally = self._checkpoint.restore()
                self._started = True
                log.info("resuming after %s records", f"{self.tally.read:,}")
            else:
                self._checkpoint.path.unlink(missing_ok=True)
        elif self._options.resume:
            raise UsageError("--resume needs input files, not a pipe, and JSON lines in -o FILE")
        self._start()
        return done

    def _process[Value](
        self,
        check: Check,
        process: Callable[[list[Record]], Value],
        chunks: Iterator[Chunk],
        load: Load,
    ) -> Iterator[Value]:
        work = Work(check, process, self._options.reading, self._options.strict)
        for result in dispatch(work, chunks, self._options, load):
            self._reject(result)
            self.tally.add(result.tally)
            yield result.value
            if self._options.strict and result.rejects:
                raise InputError(result.rejects[0].message)
            self._progress.advance(result.bytes_read, self.tally)

    def _reject[Value](self, result: Result[Value]) -> None:
        for number, (message, _) in enumerate(result.rejects, self.tally.rejected):
            if number == MAX_REPORTED_REJECTS:
                log.error("further bad records are only counted; --rejects FILE saves them all")
            elif number < MAX_REPORTED_REJECTS and not self._options.strict:
                log.error("%s", message)
        if self._rejects:
            lines = (raw if raw.endswith("\n") else raw + "\n" for _, raw in result.rejects)
            self._rejects.write("".join(lines).encode("utf-8", "surrogateescape"))

    def _emit(self, written: Written) -> None:
        self.tally.add(written.tally)
        if self._out.is_terminal:
            self._progress.clear()
        if self._by_language:
            self._by_language.write(written.payload)
        elif self._layout is None:
            self._out.write(written.payload)
        elif written.payload:
            self._out.write(self._layout.render(jsonl.decode_written(written.payload)))

    def __exit__(
        self, kind: type | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._progress.clear()
        try:
            if error is None:
                self._finish()
        finally:
            self._clean_up(error)

    def _finish(self) -> None:
        tally = self.tally
        self._start()
        for data in self._layout.finish() if self._layout and self._layout.finish else ():
            self._out.write(data)
        if self._rejects:
            self._rejects.commit()
        if tally.read == tally.rejected and not tally.written and self._out.would_replace_data:
            cause = "every record was rejected" if tally.read else "the input was empty"
            raise GeotkError(f"{cause}, so {self._out.target} was left as it is")
        for draft in self._drafts:
            if draft is not self._rejects:
                draft.commit()
        if self._options.stats:
            stats = Draft(self._options.stats)
            stats.start_at(0)
            seconds = round(time.monotonic() - self._progress.started, 3)
            counts = vars(tally) | {"notes": +tally.notes}
            stats.write(jsonl.encode({"command": self._command, **counts, "seconds": seconds}))
            stats.commit()
        if self._announce:
            log.log(logging.ERROR if tally.unfinished else logging.INFO, "%s", summary(tally))

    def _clean_up(self, error: BaseException | None) -> None:
        """Work done is kept for --resume, unless the run ended or its input is at fault."""
        checkpoint = self._checkpoint
        if checkpoint and checkpoint.path.exists():
            if error is not None and not isinstance(error, InputError):
                return
            checkpoint.path.unlink()
        if (
            self._rejects
            and self._rejects.part
            and self._rejects.size
            and isinstance(error, GeotkError)
        ):
            self._rejects.commit()
        for draft in self._drafts:
            draft.discard()


def _holding_nothing(
    annotate: Annotate, records: list[Record]
) -> tuple[Iterable[Outcome], list[None]]:
    return annotate(records), []


def _encoded[Value](split: Split[Value], records: list[Record]) -> tuple[Written, list[Value]]:
    outcomes, held = split(records) if records else ((), [])
    return encode_outcomes(outcomes), held
