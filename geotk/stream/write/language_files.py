"""Output split into a file for each language."""

from pathlib import Path

from geotk.stream import jsonl
from geotk.stream.write.drafts import Draft


class LanguageFiles:
    """Drafts of FOLDER/<lang>.jsonl. `lang` is always a normalised code, never the input's own."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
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
