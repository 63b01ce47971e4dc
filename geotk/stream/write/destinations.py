"""All the files that one run writes, and the guards against losing what they replace."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from geotk.errors import GeotkError, InputError, UsageError
from geotk.stream import jsonl
from geotk.stream.chunk_job import Tally
from geotk.stream.read.settings import STDIN
from geotk.stream.read.sources import Source
from geotk.stream.settings import Output, StreamOptions
from geotk.stream.write.drafts import Draft
from geotk.stream.write.language_files import LanguageFiles


class Destinations:
    def __init__(self, options: StreamOptions, output: Output) -> None:
        self._options = options
        self._layout = output.layout
        self._folder = output.language_folder
        self._by_language = self._folder and LanguageFiles(self._folder)
        self._named = [path for path in (options.output, options.rejects, options.stats) if path]
        self._inputs: set[tuple[int, int] | None] = set()

    @property
    def paths(self) -> list[Path]:
        """What is not to be read back from an input folder."""
        earlier = self._by_language.earlier if self._by_language else ()
        return [*self._named, *filter(None, [self._folder]), *earlier]

    def open(self, sources: Sequence[Source]) -> None:
        options = self._options
        self._inputs = {_identity(source.path) for source in sources} - {None}
        names = [path.resolve() for path in self._named if path.is_file() or not path.exists()]
        if len(set(names)) < len(names):
            raise UsageError("-o, --rejects and --stats must name different files")
        for path in (options.rejects, options.stats):
            if path and self._is_input(path):
                raise UsageError(f"{path} is an input, and would be overwritten")
        needed = set(map(_identity, options.grounds.files)) - {None}
        for path in self._named:
            if path != STDIN and _identity(path) in needed:
                raise UsageError(f"{path} is read by another option, and would be overwritten")
        if self._folder:
            self._folder.mkdir(parents=True, exist_ok=True)
        self.main = Draft(options.output)
        try:
            self.rejects = Draft(options.rejects) if options.rejects else None
        except OSError, GeotkError:
            self.main.set_aside()
            raise

    def _is_input(self, path: Path | None) -> bool:
        return path is not None and path != STDIN and _identity(path) in self._inputs

    @property
    def _results(self) -> list[Draft]:
        return [self.main, *(self._by_language.drafts.values() if self._by_language else ())]

    @property
    def drafts(self) -> list[Draft]:
        return [*self._results, *filter(None, [self.rejects])]

    @property
    def can_be_cut(self) -> bool:
        """Whether the result is a file that is whole after every batch."""
        return bool(self.main.part) and not (self._layout and self._layout.finish)

    def write(self, payload: bytes) -> None:
        if self._by_language:
            self._by_language.write(payload)
        elif self._layout is None:
            self.main.write(payload)
        elif payload:
            self.main.write(self._layout.render(jsonl.decode_written(payload)))

    def keep_rejected(self, raws: Sequence[str]) -> None:
        if self.rejects:
            lines = (raw if raw.endswith("\n") else raw + "\n" for raw in raws)
            self.rejects.write("".join(lines).encode("utf-8", "surrogateescape"))

    def guard_inputs(self, tally: Tally) -> None:
        """An input that is replaced is the only place where its rejected records are."""
        if tally.rejected and not self.rejects:
            for draft in self._results:
                if self._is_input(draft.target):
                    raise InputError(
                        f"{draft.target} was left as it is, since replacing it would lose its "
                        "rejected records; add --rejects FILE, or write to another file"
                    )

    def commit(self, tally: Tally) -> None:
        self.guard_inputs(tally)
        for data in self._layout.finish() if self._layout and self._layout.finish else ():
            self.main.write(data)
        self.main.end()
        if self.rejects:
            self.rejects.commit()
        stale = self._by_language.stale if self._by_language else []
        if not tally.written and (stale or self.main.would_replace_data):
            target = self._folder or self.main.target
            raise GeotkError(f"{_why_nothing(tally)}, so {target} was left as it is")
        for draft in self._results:
            draft.commit()
        for path in stale:
            if not self._is_input(path):
                path.unlink(missing_ok=True)


def _identity(path: Path) -> tuple[int, int] | None:
    """The file itself, by whatever name or redirection it is reached."""
    if path == STDIN:
        status = os.fstat(sys.stdin.fileno()) if sys.stdin else None
    else:
        status = path.stat() if path.is_file() else None
    return status and (status.st_dev, status.st_ino)


def _why_nothing(tally: Tally) -> str:
    if not tally.read:
        return "the input was empty"
    if tally.read == tally.rejected:
        return "every record was rejected"
    reasons = "; ".join(+tally.dropped)
    return f"nothing was left to write ({reasons})" if reasons else "there was nothing to write"
