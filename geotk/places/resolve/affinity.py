"""How much naming one place raises the odds that a text also names another.

A text is taken to be about the world, a country, a province or a locality, and to name the
places in it in proportion to their size. Naming a place then favours others in the same area by
the world's population over that area's.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from geotk.gazetteer.containment import contains
from geotk.gazetteer.distance import distance_km
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.place import Place

WORLD_POPULATION = 8e9
_SHARES = {"world": 0.25, "country": 0.3, "province": 0.25, "locality": 0.2}
_LOCAL_KM = 60
_LOCAL_POPULATION = 1e6
_NEIGHBOUR_KM = 500
_NEIGHBOUR_BOOST = 15
_SMALLEST_AREA = 5e5

type Matrix = NDArray[np.float64]


class Affinity:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer

    def _rarity(self, code: str | None) -> float:
        area = self._gazetteer.area(code) if code else None
        return WORLD_POPULATION / max(area.population, _SMALLEST_AREA) if area else 0

    def between(self, places: Sequence[Place]) -> Matrix:
        """A symmetric matrix of factors, below 1 for places that have nothing in common."""
        lat, lon, size, radius = np.array(
            [(p.lat, p.lon, p.population, p.radius_km) for p in places]
        ).T
        km = distance_km(lat[:, None], lon[:, None], lat, lon)
        factors = np.full(km.shape, _SHARES["world"])
        for level, codes in (
            ("country", [place.country for place in places]),
            ("province", [place.province_code for place in places]),
        ):
            labels = np.unique([code or "" for code in codes], return_inverse=True)[1]
            rarity = np.array([self._rarity(code) for code in codes])
            factors += _SHARES[level] * rarity * (labels[:, None] == labels)
        crowd = np.maximum(_LOCAL_POPULATION, np.add.outer(size, size))
        small = radius < 2 * _LOCAL_KM
        local = np.exp(-km / _LOCAL_KM) * np.outer(small, small) * WORLD_POPULATION / crowd
        factors += _SHARES["locality"] * local
        apart = np.maximum(km - np.add.outer(radius, radius), 0)
        reach = _NEIGHBOUR_KM / (_NEIGHBOUR_KM + np.add.outer(radius, radius))
        return np.asarray(factors + _NEIGHBOUR_BOOST * reach * np.exp(-apart / _NEIGHBOUR_KM))

    def containment(self, outer: Place, inner: Place) -> float:
        """The factor for `inner` being named as lying in `outer`; 0 if it does not lie there."""
        if not contains(outer, inner):
            return 0
        return WORLD_POPULATION / max(outer.population or 1e8, _SMALLEST_AREA)
