"""Words that are no place in a text, but hint at where it is set: "Kentucky State Police"."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from geotk.gazetteer.generic_words import is_generic
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.matching import Candidate
from geotk.gazetteer.place import Form, Kind
from geotk.places.geocode.everyday_words import surprise
from geotk.text.spans import Span
from geotk.text.spelling import name_key

_CAPITALISED = re.compile(r"[A-Z][a-zà-ž]++(?: [A-Z][a-zà-ž]++){0,5}")
_MAX_WORDS = 3
# Lesser places are more often the namesakes of people and things than what is meant.
_MIN_PROMINENCE = 5.3
# Prominence plus the word's rarity. Below this, as for David or Union, the place is too small to
# account for how often its name is written.
_ACCOUNTS_FOR_WORD = 10.7
_FORMS = (Form.MAIN, Form.DEMONYM)
_KINDS = (Kind.COUNTRY, Kind.PROVINCE, Kind.COUNTY, Kind.CITY)


class Cues:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._in_run = lru_cache(maxsize=50_000)(self._find_in_run)

    def between(self, text: str, stretch: Span, mentions: Sequence[Span]) -> Iterator[str]:
        starts = [stretch.start, *(span.end for span in mentions)]
        ends = [*(span.start for span in mentions), stretch.end]
        for start, end in zip(starts, ends, strict=True):
            for run in _CAPITALISED.findall(text, start, end):
                yield from self._in_run(run)

    def _find_in_run(self, run: str) -> list[str]:
        """The longest names in a run of capitalised words."""
        words, found = run.split(" "), []
        while words:
            lengths = range(min(len(words), _MAX_WORDS), 0, -1)
            length = next((n for n in lengths if self.candidates(" ".join(words[:n]))), 0)
            if length:
                found.append(" ".join(words[:length]))
            del words[: length or 1]
        return found

    def candidates(self, cue: str) -> list[Candidate]:
        key = name_key(cue)
        if is_generic(cue):
            return []
        bar = max(_MIN_PROMINENCE, _ACCOUNTS_FOR_WORD - surprise(key))
        return [
            Candidate(named.place, named.place.prominence)
            for named in self._gazetteer.named(key, "en")
            if named.form in _FORMS and named.place.kind in _KINDS and named.place.prominence >= bar
        ]
