"""How far an `-o` run over files has come, so that --resume can go on from there."""

import hashlib
import json
import math
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from geotk import __version__
from geotk.errors import GeotkError
from geotk.records import Record
from geotk.storage.atomic import replacing
from geotk.stream.chunk_job import Tally
from geotk.stream.read.sources import Source
from geotk.stream.settings import StreamOptions
from geotk.stream.summary import Remarked
from geotk.stream.write.drafts import Draft

_SAVE_EVERY_S = 1  # Each save waits for the disk.
_ADVICE = "run without --resume to start again"


class Done(NamedTuple):
    chunks: int
    tally: Tally
    remarked: Remarked


def file_states(paths: Iterable[Path]) -> list[tuple[str, int, int]]:
    """The size and time of change of each file, and of those in each folder."""
    found = (file for path in paths for file in (path, *sorted(path.rglob("*"))) if file.is_file())
    return [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in found]


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


class Checkpoint:
    def __init__(
        self, path: Path, drafts: Sequence[Draft], sources: Sequence[Source], options: StreamOptions
    ) -> None:
        self.path = path
        self._drafts = drafts
        self._grounds = options.grounds
        settings = (__version__, options.signature, options.reading, options.rejects)
        states = {
            "the settings have": settings,
            "the input has": file_states(source.path for source in sources),
            **{f"{file} has": file_states([file]) for file in self._grounds.files},
            "the gazetteer has": self._grounds.gazetteer(),
        }
        self._at_start = {what: _digest(value) for what, value in states.items()}
        self._unsaved: Record | None = None
        self._saved_at = -math.inf

    def _identity(self) -> dict[str, str]:
        # A run may fetch translation packages itself, so these are taken as they are now.
        packages = _digest(self._grounds.translators())
        return self._at_start | {"the translation packages have": packages}

    def reach(self, done: Done) -> None:
        self._unsaved = {
            "chunks": done.chunks,
            "sizes": [draft.size for draft in self._drafts],
            "tally": json.dumps(vars(done.tally)),
            "remarked": list(done.remarked.items()),
        }
        if time.monotonic() - self._saved_at > _SAVE_EVERY_S:
            self.save()

    def save(self) -> None:
        if self._unsaved:
            with replacing(self.path) as draft:
                draft.write_text(json.dumps(self._unsaved | {"identity": self._identity()}))
        self._unsaved, self._saved_at = None, time.monotonic()

    def restore(self) -> Done:
        """Cut the drafts back to the checkpoint."""
        try:
            state = json.loads(self.path.read_bytes())
        except ValueError:
            raise GeotkError(f"cannot resume: {self.path} is damaged; {_ADVICE}") from None
        for what, digest in self._identity().items():
            if state.get("identity", {}).get(what) != digest:
                raise GeotkError(f"cannot resume: {what} changed; {_ADVICE}")
        for draft, size in zip(self._drafts, state["sizes"], strict=True):
            if not draft.holds(size):
                raise GeotkError(f"cannot resume: {draft.part} is cut short; {_ADVICE}")
        for draft, size in zip(self._drafts, state["sizes"], strict=True):
            draft.start_at(size)
        remarked = Counter({(number, item): n for (number, item), n in state["remarked"]})
        return Done(state["chunks"], Tally(**json.loads(state["tally"])), remarked)
