"""How far an `-o` run over files has come, so that --resume can go on from there."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from geotk import __version__
from geotk.errors import GeotkError
from geotk.stream.chunk_job import Tally
from geotk.stream.read.sources import Source
from geotk.stream.settings import StreamOptions
from geotk.stream.write.drafts import Draft


def file_states(paths: Sequence[Path]) -> list[tuple[str, int, int]]:
    return [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in paths]


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


class Checkpoint:
    def __init__(
        self, part: Path, drafts: Sequence[Draft], sources: Sequence[Source], options: StreamOptions
    ) -> None:
        self.path = part.with_suffix(".resume")
        self._drafts = drafts
        settings = (__version__, options.signature, options.reading, options.rejects)
        self._identity = {
            "input has": _digest(file_states([source.path for source in sources])),
            "settings have": _digest(settings),
        }

    def save(self, chunks: int, tally: Tally) -> None:
        sizes = [draft.size for draft in self._drafts]
        state = {**self._identity, "chunks": chunks, "sizes": sizes, "tally": vars(tally)}
        scratch = self.path.with_suffix(".new")
        try:
            scratch.write_text(json.dumps(state))
            scratch.replace(self.path)
        finally:
            scratch.unlink(missing_ok=True)

    def restore(self) -> tuple[int, Tally]:
        """Cut the drafts back to the checkpoint, and return its chunks done and their tally."""
        advice = "run without --resume to start again"
        try:
            state = json.loads(self.path.read_bytes())
        except ValueError:
            raise GeotkError(f"cannot resume: {self.path} is damaged; {advice}") from None
        for what, digest in self._identity.items():
            if state[what] != digest:
                raise GeotkError(f"cannot resume: the {what} changed; {advice}")
        for draft, size in zip(self._drafts, state["sizes"], strict=True):
            if not draft.holds(size):
                raise GeotkError(f"cannot resume: {draft.part} is cut short; {advice}")
            draft.start_at(size)
        tally = Tally()
        tally.add(Tally(**state["tally"]))
        return state["chunks"], tally
