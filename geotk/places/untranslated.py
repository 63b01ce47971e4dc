"""Telling the user, once in a run, which languages could also take the bridge."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from geotk.records import Record
from geotk.text.language_codes import language_code
from geotk.translate.argos_packages import LANGUAGES

_MAX_LANGUAGES = 5


@dataclass(frozen=True)
class BridgeAdvice:
    installed: frozenset[str | None]  # The languages that have a translation model.

    def items(self, record: Record) -> Iterator[str]:
        lang = language_code(record["lang"])
        if lang in LANGUAGES and lang not in self.installed and not record.get("translation"):
            yield lang

    def say(self, counts: Counter[str]) -> str:
        commonest = " ".join(lang for lang, _ in counts.most_common(_MAX_LANGUAGES))
        return f"read with no translation; `geotk models pull {commonest}` adds a second opinion"
