"""What a name may mean, and whether one of its meanings lies in one of another name's."""

import math
from operator import itemgetter
from typing import NamedTuple

from geotk.gazetteer.distance import KM_PER_DEGREE
from geotk.gazetteer.place import Kind, Place

# A place under this rank cannot be the answer if it lies outside a named area of a higher one.
RANKS = {Kind.COUNTY: 1, Kind.PROVINCE: 2, Kind.COUNTRY: 3}

PEERS = 1.5  # Places whose prominence differs by less than this are of a size.

_FIT = itemgetter(0)
_WATERS = (Kind.RIVER, Kind.SEA)  # The Ohio runs past much that is not in Ohio.
_MAX_SURROUNDINGS = 6
# A qualifier is understood by its context, but mostly still in one of its usual meanings.
_MINOR_MEANING_SHARE, _MOST_MINOR = 0.3, 4.0
_LEAST_REACH_KM = 25.0
_SLACK = 1.3  # No area is a circle.
# Borders move and people round them, so a place just outside an area is taken at a price.
_BORDER_REACH_KM = 70.0
_SAME_PLACE_COST, _NEAR_COST, _OVER_BORDER_COST = 2.0, 1.0, 2.5


class Meaning(NamedTuple):
    fit: float  # The place's prominence, less `cost` and what a generic word says against it.
    cost: float  # How much rarer this name is than the place's usual one, in log10.
    place: Place


def area_code(place: Place) -> str | None:
    if place.kind is Kind.COUNTRY:
        return place.country
    if place.kind is Kind.PROVINCE:
        return place.province_code
    return place.county_code if place.kind is Kind.COUNTY else None


class Meanings:
    """All that one name may mean, likeliest first."""

    __slots__ = ("_areas", "_by_country", "all", "fit", "rank")

    def __init__(self, meanings: list[Meaning]) -> None:
        self.all = sorted(meanings, key=_FIT, reverse=True)
        self.fit = self.all[0].fit
        self.rank = RANKS.get(self.all[0].place.kind, 0)
        self._areas: dict[str | None, float] = {}
        self._by_country: dict[str | None, list[tuple[Place, float]]] = {}
        for order, (fit, cost, place) in enumerate(self.all):
            if order:
                cost += _MINOR_MEANING_SHARE * min(self.fit - fit, _MOST_MINOR)
            if place.kind in RANKS and (code := area_code(place)):
                self._areas[code] = min(cost, self._areas.get(code, cost))
            if order < _MAX_SURROUNDINGS and fit > 0 and place.kind not in _WATERS:
                self._by_country.setdefault(place.country, []).append((place, cost))

    def cost_of_holding(self, place: Place) -> float | None:
        """In log10, how far-fetched it is that this name says where the place lies, if it can."""
        if areas := self._areas:
            codes = (place.county_code, place.province_code, place.country)
            if holding := [code for code in codes if code in areas]:
                own = area_code(place)
                return min([areas[code] + _SAME_PLACE_COST * (code == own) for code in holding])
        for outer, cost in self._by_country.get(place.country) or self._by_country.get(None, []):
            if outer.radius_km > place.radius_km and outer.prominence > place.prominence - PEERS:
                if extra := _nearness(outer, place):
                    return cost + extra
            elif outer.lat == place.lat and outer == place:
                return cost + _SAME_PLACE_COST
        return None


def _nearness(outer: Place, inner: Place) -> float | None:
    """The cost of taking a place to lie in a larger one by distance alone."""
    reach_km, cost = max(_SLACK * outer.radius_km, _LEAST_REACH_KM), _NEAR_COST
    if abs(outer.lat - inner.lat) * KM_PER_DEGREE > reach_km or outer.kind is Kind.COUNTRY:
        return None
    own_code = inner.county_code if outer.kind is Kind.COUNTY else inner.province_code
    if own_code and area_code(outer):
        reach_km, cost = min(reach_km, _BORDER_REACH_KM), _OVER_BORDER_COST
    return cost if km_between(outer, inner) <= reach_km else None


def km_between(one: Place, other: Place) -> float:
    """On a flat map: near enough here, and thirty times as fast as NumPy on one pair."""
    across = (one.lon - other.lon + 180) % 360 - 180
    across *= math.cos(math.radians((one.lat + other.lat) / 2))
    return KM_PER_DEGREE * math.hypot(across, one.lat - other.lat)
