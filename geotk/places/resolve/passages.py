"""A text's mentions as the names that the ranker judges together."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from geotk.gazetteer.generic_words import is_direction
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.matching import Candidate, demonym_candidates
from geotk.gazetteer.place import Kind, Place
from geotk.places.guidance import Guidance
from geotk.places.mention import Mention, Text
from geotk.places.resolve.cues import Cues
from geotk.places.resolve.namesakes import Namesakes, candidates_of, tabulate
from geotk.places.resolve.neighbours import Neighbours, Tie, stated_kind
from geotk.text.spans import Span
from geotk.text.spelling import name_key

_MAX_NAMES = 30  # A text with more is judged in stretches, which keeps the cost linear.
_MAX_CUES = 6
_PINNED_FIT = 8.0  # That of a country, which no context outweighs.
_CUE_VOICE = 0.5  # About half of the cues are really a person's name or a common word.


class Name(NamedTuple):
    """The mentions of a passage that are taken to mean one place, or a cue."""

    key: str
    namesakes: Namesakes
    voice: float = 1.0  # How much the other names heed it.


@dataclass(slots=True)
class Passage:
    names: list[Name]
    ties: list[Neighbours]  # Between names.
    senses: list[int | None]  # The name of each mention; None if nothing is so called.


class PassageReader:
    def __init__(self, gazetteer: Gazetteer, guidance: Guidance) -> None:
        self._gazetteer = gazetteer
        self._guidance = guidance
        self._cues = Cues(gazetteer)
        self._name = lru_cache(maxsize=30_000)(self._find_name)
        self._cue = lru_cache(maxsize=10_000)(self._find_cue)

    def read(
        self,
        text: Text,
        mentions: Sequence[Mention],
        ties: Sequence[Neighbours],
        pins: Mapping[Span, Place],
    ) -> Iterator[Passage]:
        kinds, names = [], []
        for mention in mentions:
            written, pinned = mention.span.of(text.text), pins.get(mention.span)
            kind = stated_kind(text, mention.span)
            kinds.append(kind)
            names.append(
                self._name(written, mention.english, text.lang, kind, mention.is_demonym, pinned)
            )
        for start, stop in _stretches(names, ties):
            own_ties = [
                Neighbours(inner - start, outer - start, tie)
                for inner, outer, tie in ties
                if start <= inner < stop and start <= outer < stop
            ]
            passage = _grouped(names[start:stop], kinds[start:stop], own_ties)
            if passage.names:
                opening = mentions[start - 1].span.end if start else 0
                end = mentions[stop].span.start if stop < len(mentions) else len(text.text)
                spans = [mention.span for mention in mentions[start:stop]]
                self._add_cues(passage, text, Span(opening, end), spans)
            yield passage

    def _add_cues(self, passage: Passage, text: Text, stretch: Span, spans: list[Span]) -> None:
        cues = dict.fromkeys(self._cues.between(text.text, stretch, spans))
        if cues:
            taken = {name.key for name in passage.names}
            found = (self._cue(cue, text.lang) for cue in cues)
            passage.names += [cue for cue in found if cue.key not in taken][:_MAX_CUES]

    def _find_name(
        self,
        written: str,
        english: str | None,
        lang: str,
        kind: Kind | None,
        is_demonym: bool,
        pinned: Place | None,
    ) -> Name:
        if pinned:
            found = [Candidate(pinned, _PINNED_FIT)]
        elif not kind and is_direction(written):
            found = []  # Many provinces are called so, but the text means a part of its own land.
        elif is_demonym:
            found = demonym_candidates(self._gazetteer, english or written)
        else:
            found = candidates_of(self._gazetteer, written, english, lang, kind)
        return Name(name_key(written), tabulate(self._gazetteer, found, lang, self._guidance))

    def _find_cue(self, cue: str, lang: str) -> Name:
        namesakes = tabulate(self._gazetteer, self._cues.candidates(cue), lang, self._guidance)
        return Name(name_key(cue), namesakes, _CUE_VOICE)


def _stretches(names: Sequence[Name], ties: Sequence[Neighbours]) -> Iterator[tuple[int, int]]:
    """Ranges of the mentions, cut between addresses unless one goes on and on."""
    start, keys = 0, set[str]()
    if len(names) > _MAX_NAMES:
        tied_back = {max(inner, outer) for inner, outer, tie in ties if tie is not Tie.BESIDE}
        for position, name in enumerate(names):
            if len(keys) >= _MAX_NAMES + 5 * (position in tied_back):
                yield start, position
                start, keys = position, set()
            keys.add(name.key)
    yield start, len(names)


def _grouped(names: list[Name], kinds: list[Kind | None], ties: list[Neighbours]) -> Passage:
    """One sense in a discourse: a bare Portland is the Portland that the text first placed."""
    if len(names) == 1:
        return Passage(names, [], [0]) if names[0].namesakes.places else Passage([], [], [None])
    outers = {
        inner: names[outer].key
        for inner, outer, tie in ties
        if tie is not Tie.BESIDE and names[outer].namesakes.places
    }
    first_outers: dict[str, str] = {}
    for inner, outer_key in outers.items():
        if outer_key != names[inner].key:
            first_outers.setdefault(names[inner].key, outer_key)
    passage, numbers = Passage([], [], []), dict[object, int]()
    for position, (name, kind) in enumerate(zip(names, kinds, strict=True)):
        sense = (name.key, kind, outers.get(position) or first_outers.get(name.key))
        if name.namesakes.places and sense not in numbers:
            numbers[sense] = len(passage.names)
            passage.names.append(name)
        passage.senses.append(numbers.get(sense))
    for inner, outer, tie in ties:
        one, other = passage.senses[inner], passage.senses[outer]
        if one is not None and other is not None and one != other:
            passage.ties.append(Neighbours(one, other, tie))
    return passage
