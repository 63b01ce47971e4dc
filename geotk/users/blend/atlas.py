"""Place names spread over a model's cities, by the gazetteer alone."""

from collections import defaultdict
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.matching import Candidate
from geotk.gazetteer.place import Kind
from geotk.users.blend.geography import Geography
from geotk.users.matrices import Floats, Sparse
from geotk.users.numbering import Indices
from geotk.users.place_names import places_named, places_of_profile

_LOCAL_KM = 60


class Atlas:
    def __init__(self, gazetteer: Gazetteer, geography: Geography, sizes: Floats) -> None:
        self._gazetteer = gazetteer
        self._geography = geography
        self._sizes = sizes + 1e-6
        self._members: dict[tuple[str | None, ...], list[int]] = defaultdict(list)
        for number, city in enumerate(geography.cities):
            self._members[city.country,].append(number)
            self._members[city.country, city.region].append(number)
        self._name = lru_cache(maxsize=50_000)(
            lambda key: self._spread(places_named(gazetteer, key))
        )

    def _spread(self, found: list[Candidate]) -> tuple[Indices, Floats]:
        total = np.zeros(len(self._sizes))
        odds = 10.0 ** (0.7 * np.array([fit for _, fit in found]))
        for (place, _), weight in zip(found, odds, strict=True):
            area = (place.country, place.region)[: 1 + (place.kind is Kind.PROVINCE)]
            if place.kind in (Kind.COUNTRY, Kind.PROVINCE) and (inside := self._members.get(area)):
                total[inside] += weight * self._sizes[inside] / self._sizes[inside].sum()
            elif place.kind is not Kind.COUNTRY:
                scale, reach = 15 + place.radius_km / 4, 2 * _LOCAL_KM + place.radius_km
                close, km = self._geography.around(place.lat, place.lon, reach + 15 * scale)
                if len(km) and km.min() < reach:
                    near = np.exp((km.min() - km) / scale)
                    total[close] += weight * near / near.sum()
        cities = np.flatnonzero(total > 0.002 * total.sum())
        return cities, total[cities] / (total.sum() or 1)

    def _stacked(self, rows: list[tuple[Indices, Floats]]) -> Sparse:
        pointers = np.cumsum([0, *(len(cities) for cities, _ in rows)])
        cities, shares = (
            np.concatenate(parts) for parts in zip(*rows, self._spread([]), strict=True)
        )
        return sparse.csr_array((shares, cities, pointers), (len(rows), len(self._sizes)))

    def names(self, keys: list[str]) -> Sparse:
        return self._stacked(list(map(self._name, keys)))

    def profiles(self, locations: NDArray[np.object_]) -> Sparse:
        rows = {
            text: self._spread(places_of_profile(self._gazetteer, text) if text else [])
            for text in set(locations)
        }
        return self._stacked([rows[text] for text in locations])
