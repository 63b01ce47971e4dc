"""The place that a string means: the smallest one that agrees with its other parts."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from geotk.gazetteer.distance import NEAR_KM
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.place import Place
from geotk.places.geocode.everyday_words import UNLISTED_SURPRISE
from geotk.places.geocode.meanings import PEERS, RANKS, km_between
from geotk.places.geocode.names import MAX_WORDS, Name, NameFinder, Part
from geotk.places.geocode.parts import split_parts
from geotk.places.geocode.readings import NEGLIGIBLE, Reading, Wording, readings_of
from geotk.places.guidance import Guidance

MAX_CHARS = 500  # More is a text, not a place string.

# Among other words, a well-known name is still a place, but a little-known one is often chance.
_WELL_KNOWN, _FAME_AMONG_STRAYS = 6.0, 0.5
_CACHED_STRINGS = 50_000

type Match = Literal["exact", "misspelt", "parent"]


class Location(NamedTuple):
    """Places with their probabilities, best first; what is left over is "names no place"."""

    ranked: Sequence[tuple[Place, float]] = ()
    place: Place | None = None
    confidence: float = 0.0  # That the place meant is this one, or within 161 km of it.
    match: Match = "exact"
    unmatched: str | None = None  # The words that the place does not account for.


class Locator:
    def __init__(self, gazetteer: Gazetteer, guidance: Guidance | None = None) -> None:
        self._guidance = guidance = guidance or Guidance()
        self._finder = NameFinder(gazetteer, guidance.corrections)
        self._is_guided = bool(guidance.near or guidance.countries or guidance.inside)
        self._leaning = lru_cache(_CACHED_STRINGS)(guidance.leaning)
        self.locate_cells = lru_cache(_CACHED_STRINGS)(self._locate_cells)

    def locate(self, text: str, lang: str = "") -> Location:
        return self.locate_cells((text,), lang)

    def _locate_cells(self, cells: tuple[str, ...], lang: str) -> Location:
        """Several cells stand smallest first: each can only say where the ones before it lie."""
        if sum(map(len, cells)) > MAX_CHARS:
            return Location()
        corrections = self._guidance.corrections
        if corrections and (correction := corrections.get(" ".join(cells), lang)):
            place = correction.place
            is_allowed = place and self._is_allowed(place)
            return Location([(place, 1.0)], place, 1.0) if place and is_allowed else Location()
        parts: list[Part] = []
        names: list[Name] = []
        cell_starts = []
        for cell in cells:
            start = len(parts)
            cell_starts.append(1 << start * MAX_WORDS)
            for text in split_parts(cell):
                parts.append(self._finder.part(text, len(parts), lang))
                names += parts[-1].names
            for before, after in pairwise(parts[start:]):
                names += self._finder.across(before, after, lang)
        wording = Wording([part.filled_by for part in parts if part.filled_by], cell_starts)
        readings = readings_of(names, wording, self._is_guided)
        if respelt := self._respelt(parts, readings, lang):
            readings = readings_of(names + respelt, wording, self._is_guided)
        return self._location(parts, readings) if readings else Location()

    def _respelt(self, parts: list[Part], readings: list[Reading], lang: str) -> list[Name]:
        """Misspelt names among the words that the best reading leaves over."""
        near, covered = None, 0
        if readings and readings[0].score > 0:
            near, covered = readings[0].place, readings[0].covered
        left = [part for part in parts if part.filled_by & ~covered]
        return [name for part in left for name in self._finder.misspelt(part, covered, near, lang)]

    def _is_allowed(self, place: Place) -> bool:
        return not self._guidance.inside or self._guidance.inside.holds(place)

    def _location(self, parts: list[Part], readings: list[Reading]) -> Location:
        top = readings[0]
        odds = 10**top.score
        if any(part.filled_by & ~top.covered for part in parts):
            odds *= 10 ** (_FAME_AMONG_STRAYS * (top.name.meanings.fit - _WELL_KNOWN))
        if self._is_guided and not (readings := self._guided(readings)):
            return Location()
        best = readings[0]
        weights: dict[Place, float] = {}
        for reading in readings:
            if best.score - reading.score < NEGLIGIBLE:
                weights.setdefault(reading.place, 10 ** (reading.score - best.score))
        scale = odds / (1 + odds) / sum(weights.values())
        ranked = [(place, weight * scale) for place, weight in weights.items()]
        if odds <= 1:
            return Location(ranked)
        near = [share for place, share in ranked[1:] if km_between(place, best.place) <= NEAR_KM]
        return Location(ranked, best.place, scale + sum(near), *_shortfall(parts, best))

    def _guided(self, readings: list[Reading]) -> list[Reading]:
        """Guidance chooses among places, but makes no place of a word that names none."""
        explained = readings[0].covered
        guided = [
            reading._replace(score=reading.score + self._leaning(reading.place))
            for reading in readings
            if self._is_allowed(reading.place)
            and (not explained & ~reading.covered or (reading.score > 0 and not reading.conflicts))
        ]
        return sorted(guided, key=lambda reading: -reading.score)


def _shortfall(parts: list[Part], best: Reading) -> tuple[Match, str | None]:
    """How the place was matched, and the words that it leaves over."""
    match: Match = "misspelt" if best.is_misspelt else "exact"
    left = []
    for part in parts:
        for first, last in part.runs_outside(best.covered):
            left.append(part.written(first, last))
            if _may_name_a_part(part, first, last, best):
                match = "parent"
    return match, ", ".join(left) or None


def _may_name_a_part(part: Part, first: int, last: int, best: Reading) -> bool:
    """Whether words that are left over look like the name of something smaller."""
    bits = part.bits(first, last)
    rank = RANKS.get(best.place.kind, 0)
    if not rank and bits > best.name.words:
        return False  # What follows a town is its area, or another town.
    for other in (name.meanings for name in part.names if name.words & bits):
        if other.rank >= rank and other.fit > best.place.prominence - PEERS:
            return False
    is_rare = any(word.surprise >= UNLISTED_SURPRISE for word in part.words[first : last + 1])
    return is_rare or part.filled_by & bits == part.filled_by
