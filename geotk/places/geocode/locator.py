"""The place that a string means: the smallest one that agrees with its other parts.

Each meaning of each name is tried as the answer, with the other names as its qualifiers. Its
score is the log10 of the odds that the string was written so, against its naming no place.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from geotk.gazetteer.distance import NEAR_KM
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.place import Kind, Place
from geotk.places.geocode.everyday_words import UNLISTED_SURPRISE
from geotk.places.geocode.meanings import RANKS, km_between
from geotk.places.geocode.names import MAX_WORDS, Name, NameFinder, Part
from geotk.places.geocode.parts import split_parts
from geotk.places.guidance import Guidance

MAX_CHARS = 500  # More is a text, not a place string.

_ALL_PLACES = 11.0  # The prominence of all places together, which turns one's into a probability.
_WHOLE_PART = 2.0  # Stray words seldom stand alone between commas.
# A word is at least as common as its use for a place, so no name alone gives better odds than this.
_MOST_ODDS = 1.5
_SAME_COUNTRY = 0.7  # Unrelated places in one string tend to share a country.
_LATER_COST = 0.2  # Of those, the first tends to be the one meant.
_STRAY_WORD_COST, _MOST_STRAY_WORDS = 0.5, 2
_QUALIFIER_COST = 0.5
_CONFLICT_COST = 3.0  # Few strings name a place and an area that it is not in.
_UNQUALIFIED_MEANINGS = 4  # Any less likely needs the support of another name.
_PEERS = 1.5  # Places whose prominence differs by less are no parts of one another.
_NEGLIGIBLE = 3.0
_CACHED_STRINGS = 50_000

type Match = Literal["exact", "misspelt", "parent"]


@dataclass(frozen=True, slots=True)
class Location:
    """Places with their probabilities, best first; what is left over is "names no place"."""

    ranked: Sequence[tuple[Place, float]] = ()
    place: Place | None = None
    confidence: float = 0.0  # That the place meant is this one, or within 161 km of it.
    match: Match = "exact"
    unmatched: str | None = None  # The words that the place does not account for.


class _Reading(NamedTuple):
    score: float
    place: Place
    name: Name
    covered: int
    is_misspelt: bool
    conflicts: bool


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
            own = [
                self._finder.part(text, position, lang)
                for position, text in enumerate(split_parts(cell), len(parts))
            ]
            cell_starts.append(1 << len(parts) * MAX_WORDS)
            parts += own
            names += [name for part in own for name in part.names]
            names += filter(None, [self._finder.across(*pair, lang) for pair in pairwise(own)])
        readings = list(self._readings(parts, names, cell_starts))
        if respelt := self._respelt(parts, readings, lang):
            readings = list(self._readings(parts, names + respelt, cell_starts))
        return self._location(parts, readings)

    def _readings(
        self, parts: list[Part], names: list[Name], cell_starts: list[int]
    ) -> Iterator[_Reading]:
        wholes = [part.filled_by for part in parts if part.filled_by]
        qualifiers = sorted(names, key=lambda name: -name.qualifying_surprise)
        credible = [name for name in names if _is_credible(name, wholes)]
        for name in names:
            own_cell = max(start for start in cell_starts if start <= name.words)
            others = [o for o in qualifiers if not o.words & name.words and o.words >= own_cell]
            rivals = [other for other in credible if not other.words & name.words]
            supported = set[str | None]().union(*[other.meanings.countries for other in others])
            base = min(name.surprise - _ALL_PLACES, _MOST_ODDS - name.meanings.all[0].fit)
            for order, (fit, _, place) in enumerate(name.meanings.all):
                if place.country in supported or None in supported:
                    yield _reading(base + fit, place, name, others, rivals, wholes)
                elif order < _UNQUALIFIED_MEANINGS or self._is_guided:
                    yield _reading(base + fit, place, name, (), rivals, wholes)

    def _respelt(self, parts: list[Part], readings: list[_Reading], lang: str) -> list[Name]:
        """Misspelt names among the words that the best reading leaves over."""
        best = max(readings, key=_score, default=None)
        near, covered = (best.place, best.covered) if best and best.score > 0 else (None, 0)
        left = (part for part in parts if part.filled_by & ~covered)
        return [name for part in left for name in self._finder.misspelt(part, covered, near, lang)]

    def _is_allowed(self, place: Place) -> bool:
        return not self._guidance.inside or self._guidance.inside.holds(place)

    def _location(self, parts: list[Part], readings: list[_Reading]) -> Location:
        if not readings:
            return Location()
        top = max(readings, key=_score)
        left_over = sum((part.filled_by & ~top.covered).bit_count() for part in parts)
        odds = 10 ** (top.score - _STRAY_WORD_COST * min(left_over, _MOST_STRAY_WORDS))
        if self._is_guided:
            readings = self._guided(readings, top)
        readings.sort(key=_score, reverse=True)
        weights: dict[Place, float] = {}
        for reading in readings:
            if (behind := readings[0].score - reading.score) > _NEGLIGIBLE:
                break
            weights.setdefault(reading.place, 10**-behind)
        total = sum(weights.values())
        ranked = [(place, weight / total * odds / (1 + odds)) for place, weight in weights.items()]
        if odds <= 1 or not ranked:
            return Location(ranked)
        best = readings[0]
        confidence = sum(p for place, p in ranked if km_between(place, best.place) <= NEAR_KM)
        return Location(ranked, best.place, confidence, *_shortfall(parts, best))

    def _guided(self, readings: list[_Reading], top: _Reading) -> list[_Reading]:
        """Guidance chooses among places, but makes no place of a word that names none."""
        return [
            reading._replace(score=reading.score + self._leaning(reading.place))
            for reading in readings
            if self._is_allowed(reading.place)
            and (
                not top.covered & ~reading.covered or (reading.score > 0 and not reading.conflicts)
            )
        ]


def _score(reading: _Reading) -> float:
    return reading.score


def _reading(
    score: float,
    place: Place,
    name: Name,
    qualifiers: Sequence[Name],
    rivals: Sequence[Name],
    wholes: Sequence[int],
) -> _Reading:
    """One meaning of a name, with what the string's other names say for and against it."""
    used, covered, is_misspelt = name.words, name.reach, name.is_misspelt
    for other in qualifiers:
        if not other.words & used:
            cost = other.meanings.cost_of_holding(place)
            if cost is not None and (gain := other.qualifying_surprise - cost) > _QUALIFIER_COST:
                score += gain - _QUALIFIER_COST
                used, covered = used | other.words, covered | other.reach
                is_misspelt |= other.is_misspelt
    for whole in wholes:
        score += _WHOLE_PART * (whole & covered == whole)
    rank = RANKS.get(place.kind, 0)
    conflicts = has_compatriot = False
    for rival in rivals:
        if not rival.words & covered:
            # Of two provinces, the later is the one that an address would end with.
            is_later_peer = rival.meanings.rank == rank and place.kind is Kind.PROVINCE and rival.words > name.words
            conflicts |= rival.meanings.rank > rank or is_later_peer
            has_compatriot |= rival.meanings.all[0].place.country == place.country
            score -= _LATER_COST * (rival.words < name.words and not name.meanings.rank)
    score += _SAME_COUNTRY * has_compatriot - _CONFLICT_COST * conflicts
    return _Reading(score, place, name, covered, is_misspelt, conflicts)


def _is_credible(name: Name, wholes: list[int]) -> bool:
    """Whether the name would pass for a place with no support."""
    alone = _WHOLE_PART * any(whole & name.reach == whole for whole in wholes)
    return not name.is_flag and name.meanings.all[0].fit + name.surprise + alone > _ALL_PLACES


def _shortfall(parts: list[Part], best: _Reading) -> tuple[Match, str | None]:
    """How the place was matched, and the words that it leaves over."""
    match: Match = "misspelt" if best.is_misspelt else "exact"
    left = []
    for part in parts:
        for first, last in part.runs_outside(best.covered):
            left.append(part.written(first, last))
            if _may_name_a_part(part, first, last, best):
                match = "parent"
    return match, ", ".join(left) or None


def _may_name_a_part(part: Part, first: int, last: int, best: _Reading) -> bool:
    """Whether words that are left over look like the name of something smaller."""
    bits = part.bits(first, last)
    rank = RANKS.get(best.place.kind, 0)
    if not rank and bits > best.name.words:
        return False  # What follows a town is its area, or another town.
    for other in (name.meanings for name in part.names if name.words & bits):
        if other.rank >= rank and other.all[0].fit > best.place.prominence - _PEERS:
            return False
    is_rare = any(word.surprise >= UNLISTED_SURPRISE for word in part.words[first : last + 1])
    return is_rare or part.filled_by & bits == part.filled_by
