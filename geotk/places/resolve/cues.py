"""Words that are no place in a text, but hint at where it is set: "Kentucky State Police"."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import regex

from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.matching import Candidate
from geotk.gazetteer.place import Form, Kind
from geotk.text.spans import Span
from geotk.text.spelling import name_key

_CAPITALISED = regex.compile(r"\b\p{Lu}\p{Ll}++(?: \p{Lu}\p{Ll}++){0,5}")
_MAX_WORDS = 3
# Lesser places are more often the namesakes of people and things than what is meant.
_MIN_PROMINENCE = 5.3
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
        return [
            Candidate(named.place, named.place.prominence)
            for named in self._gazetteer.named(name_key(cue))
            if named.form in _FORMS
            and named.place.kind in _KINDS
            and named.place.prominence >= _MIN_PROMINENCE
        ]
