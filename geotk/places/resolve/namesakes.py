"""The places that one name may mean, with all that can be known of them without a context."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.matching import Candidate, candidates
from geotk.gazetteer.place import Form, Kind, Place, Usage
from geotk.places.guidance import COUNTRY_ODDS, Guidance, Limit

type Matrix = NDArray[np.float64]

_MAX_CANDIDATES = 40
_AGREEMENT = 1.5  # log10 of the odds on a place that both a name and its translation can mean.
_WORLD_POPULATION = 8e9
_KIND_NUMBERS = {kind: number for number, kind in enumerate(Kind)}
_KIND_GROUPS = (
    (Kind.COUNTRY, Kind.CONTINENT),
    (Kind.PROVINCE,),
    (Kind.COUNTY,),
    (Kind.REGION, Kind.SEA, Kind.LAKE, Kind.RIVER, Kind.ISLAND, Kind.MOUNTAIN),
)
# The first columns of a table say where a candidate is; the ranker reads the others.
WHEREABOUTS = (
    *("lat", "lon", "radius_km", "prominence", "kind"),
    *("country", "province", "county", "own_code", "leaning"),
)


@dataclass(frozen=True, slots=True)
class Namesakes:
    places: list[Place]
    table: Matrix  # A row for each place.


def candidates_of(
    gazetteer: Gazetteer, name: str, english: str | None, lang: str, kind: Kind | None
) -> list[Candidate]:
    """The candidates of a name and of its translation, with those that fit both moved up.

    Where they share none, the translation or the alignment is likelier to be wrong than the text.
    """
    own = candidates(gazetteer, name, lang, kind)
    if not english or english == name:
        return own
    merged = {candidate.place: candidate for candidate in own}
    translated = candidates(gazetteer, english, "en", kind)
    disagrees = bool(own) and not any(candidate.place in merged for candidate in translated)
    for candidate in translated:
        if same := merged.get(candidate.place):
            better = max(same, candidate, key=lambda either: either.fit)
            merged[candidate.place] = replace(better, fit=better.fit + _AGREEMENT)
        else:
            merged[candidate.place] = replace(candidate, fit=candidate.fit - _AGREEMENT * disagrees)
    return list(merged.values())


def tabulate(
    gazetteer: Gazetteer, found: Sequence[Candidate], lang: str, guidance: Guidance
) -> Namesakes:
    if guidance.inside:
        found = _limited(found, guidance.inside)
    leanings = [guidance.leaning(candidate.place) for candidate in found]
    # No local namesake outranks a country: in a Texan paper, China is still China.
    least = max(leanings, default=0) - 2
    leanings = [
        max(leaning, least) if candidate.place.kind is Kind.COUNTRY else leaning
        for candidate, leaning in zip(found, leanings, strict=True)
    ]
    ranked = sorted(zip(found, leanings, strict=True), key=lambda pair: -pair[0].fit - pair[1])
    del ranked[_MAX_CANDIDATES:]
    rows = [
        (*_whereabouts(candidate.place, leaning), *_features(gazetteer, candidate, lang))
        for candidate, leaning in ranked
    ]
    return Namesakes([candidate.place for candidate, _ in ranked], np.array(rows, np.float64))


def _limited(found: Sequence[Candidate], limit: Limit) -> Sequence[Candidate]:
    """Those inside, if there are any, and a country outside that is far better known."""
    best = max((candidate.fit for candidate in found if limit.holds(candidate.place)), default=None)
    if best is None:
        return found
    bar = best + math.log10(COUNTRY_ODDS)
    return [
        candidate
        for candidate in found
        if limit.holds(candidate.place)
        or (candidate.place.kind in (Kind.COUNTRY, Kind.CONTINENT) and candidate.fit > bar)
    ]


def _whereabouts(place: Place, leaning: float) -> tuple[float, ...]:
    codes = {
        Kind.COUNTRY: _number(place.country),
        Kind.PROVINCE: _number(place.province_code),
        Kind.COUNTY: _number(place.county_code),
    }
    return (
        *(place.lat, place.lon, place.radius_km, place.prominence, _KIND_NUMBERS[place.kind]),
        *codes.values(),
        codes.get(place.kind, math.nan),
        leaning * math.log(10),
    )


def _number(code: str | None) -> float:
    """A code as a number that equals only itself; a missing one equals nothing."""
    return float(hash(code)) if code else math.nan


def _features(gazetteer: Gazetteer, candidate: Candidate, lang: str) -> tuple[float, ...]:
    place, form = candidate.place, candidate.form
    return (
        candidate.fit,
        place.prominence - candidate.fit,
        *(place.kind in group for group in _KIND_GROUPS),
        _rarity(gazetteer, place.country),
        _rarity(gazetteer, place.province_code),
        _speakers(lang).get(place.country, 0),
        lang == "en",
        form in (Form.OTHER, Form.COLLOQUIAL, Form.HISTORIC),
        form is Form.SHORT,
        form is Form.CODE,
        candidate.usage is Usage.FOREIGN,
        candidate.inflected,
        candidate.shortened,
        candidate.likeness < 1,
    )


@cache
def _rarity(gazetteer: Gazetteer, code: str | None) -> float:
    """log10 of how unlikely it is that another place lies in this area by chance."""
    area = gazetteer.area(code) if code else None
    return math.log10(_WORLD_POPULATION / max(area.population, 1e5)) if area else 0


@cache
def _speakers(lang: str) -> dict[str | None, float]:
    """The share of each country's people who speak the language, where it is official (CLDR)."""
    from babel.core import get_global

    return {
        country: info["population_percent"] / 100
        for country, languages in get_global("territory_languages").items()
        for code, info in languages.items()
        if code.partition("_")[0] == lang and info["official_status"]
    }
