"""Output split into a file for each language."""

from pathlib import Path

from geotk.errors import RecordError
from geotk.stream import jsonl
from geotk.stream.write.drafts import Draft


class LanguageFiles:
    """Drafts of FOLDER/<lang>.jsonl. `lang` is always a normalised code, never the input's own."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.earlier = [path for path in sorted(folder.glob("*.jsonl")) if _is_of_a_run(path)]
        self.drafts: dict[str, Draft] = {}

    def write(self, payload: bytes) -> None:
        by_language: dict[str, list[bytes]] = {}
        for line, record in zip(payload.split(b"\n"), jsonl.decode_written(payload), strict=False):
            by_language.setdefault(record["lang"], []).append(line + b"\n")
        for lang, lines in by_language.items():
            if lang not in self.drafts:
                self.drafts[lang] = Draft(self._folder / f"{lang}.jsonl")
                self.drafts[lang].start_at(0)
            self.drafts[lang].write(b"".join(lines))

    @property
    def stale(self) -> list[Path]:
        """An earlier run's files, of languages that this one has not met."""
        return [path for path in self.earlier if path.stem not in self.drafts]


def _is_of_a_run(path: Path) -> bool:
    """Whether `split-lang` wrote the file, as opposed to a user who keeps theirs beside it."""
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            first = jsonl.decode(file.readline())
    except RecordError:
        return False
    return first.get("lang") == path.stem and "lang_confidence" in first
