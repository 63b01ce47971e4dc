"""The ways to read a place string: one meaning of one name, with the others as its qualifiers.

A reading's score is the log10 of the odds that the string was written for that place, against its
naming none.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from geotk.gazetteer.place import Kind, Place
from geotk.places.geocode.meanings import RANKS
from geotk.places.geocode.names import Name

NEGLIGIBLE = 2.5  # A reading so far behind the best changes no probability.

_ALL_PLACES = 11.0  # The prominence of all places together, which turns one's into a probability.
_WHOLE_PART = 2.0  # Stray words seldom stand alone between commas.
# A word is at least as common as its use for a place, so no name alone gives better odds than this.
_MOST_ODDS = 1.5
_QUALIFIER_COST = 0.5
_CONFLICT_COST = 3.0  # Few strings name a place and an area that it is not in.
_SAME_COUNTRY = 0.7  # Unrelated places in one string tend to share a country.
_LATER_COST = 0.2  # Of those, the first tends to be the one meant.


class Reading(NamedTuple):
    score: float
    place: Place
    name: Name
    covered: int  # The words that it accounts for.
    is_misspelt: bool
    conflicts: bool


class Wording(NamedTuple):
    """How a string is divided, as sets of words."""

    parts: Sequence[int]
    cell_starts: Sequence[int]  # The first word of each cell.


def readings_of(names: Sequence[Name], wording: Wording, keeps_all: bool) -> list[Reading]:
    """Best first. Without `keeps_all`, negligible ones may be left out, which saves most work."""
    qualifiers = sorted(names, key=lambda name: -name.qualifying_surprise)
    readings, floor = [], -math.inf
    for name in sorted(names, key=lambda name: name.meanings.rank):
        own_cell = max([start for start in wording.cell_starts if start <= name.words])
        others = [o for o in qualifiers if not o.words & name.words and o.words >= own_cell]
        base = min(name.surprise - _ALL_PLACES, _MOST_ODDS - name.meanings.fit)
        for fit, _, place in name.meanings.all:
            score = base + fit
            used, covered, is_misspelt = name.words, name.reach, name.is_misspelt
            for other in others:
                if other.words & used or (cost := other.meanings.cost_of_holding(place)) is None:
                    continue
                if (gain := other.qualifying_surprise - cost - _QUALIFIER_COST) > 0:
                    score += gain
                    used, covered = used | other.words, covered | other.reach
                    is_misspelt |= other.is_misspelt
            for part in wording.parts:
                if part & covered == part:
                    score += _WHOLE_PART
            if score + _SAME_COUNTRY > floor:
                doubt, conflicts = _rivalry(place, name, covered, names, wording)
                readings.append(
                    Reading(score - doubt, place, name, covered, is_misspelt, conflicts)
                )
                if not keeps_all:
                    floor = max(floor, score - doubt - NEGLIGIBLE)
    return sorted(readings, key=lambda reading: -reading.score)


def _rivalry(
    place: Place, name: Name, covered: int, names: Sequence[Name], wording: Wording
) -> tuple[float, bool]:
    """What the names that do not qualify a place cost it, and whether one contradicts it."""
    doubt, conflicts, has_compatriot = 0.0, False, False
    rank = RANKS.get(place.kind, 0)
    for rival in names:
        if rival.words & covered or not _is_credible(rival, wording):
            continue
        is_later = rival.words > name.words
        # Of two provinces, the later is the one that an address would end with.
        wins_ties = is_later and place.kind is Kind.PROVINCE
        conflicts |= rival.meanings.rank + wins_ties > rank
        has_compatriot |= rival.meanings.all[0].place.country == place.country
        doubt += _LATER_COST * (not is_later and not rank)
    return doubt + _CONFLICT_COST * conflicts - _SAME_COUNTRY * has_compatriot, conflicts


def _is_credible(name: Name, wording: Wording) -> bool:
    """Whether the name would pass for a place with no support."""
    alone = _WHOLE_PART * any(part & name.reach == part for part in wording.parts)
    return not name.is_flag and name.meanings.fit + name.surprise + alone > _ALL_PLACES
