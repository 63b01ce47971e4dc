"""How the model's cities lie to each other: who is near whom, and which form an area."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from geotk.gazetteer.city import City
from geotk.gazetteer.distance import EARTH_RADIUS_KM, unit_vectors
from geotk.users.matrices import Floats, Sparse, with_values
from geotk.users.numbering import Indices

_SMOOTHING_KM = (100, 400)
_AREA_KM = (200, 700)


class Geography:
    def __init__(self, cities: Sequence[City]) -> None:
        self.cities = cities
        lat, lon = np.array([(city.lat, city.lon) for city in cities]).T
        self._points = unit_vectors(lat, lon) * EARTH_RADIUS_KM

    def around(self, lat: float, lon: float, km: float) -> tuple[Indices, Floats]:
        """The cities within `km` of a point, and their distances."""
        cosines = self._points @ unit_vectors(lat, lon) / EARTH_RADIUS_KM
        close = np.flatnonzero(cosines >= math.cos(min(km / EARTH_RADIUS_KM, math.pi)))
        return close, EARTH_RADIUS_KM * np.arccos(cosines[close].clip(-1, 1))

    def _within(self, km: float) -> Sparse:
        """The distances, through the globe, that are under `km`; 0 is stored as a small number."""
        blocks = []
        for block in np.array_split(self._points, -(-len(self.cities) // 500)):
            apart = np.sqrt(np.maximum(2 * EARTH_RADIUS_KM**2 - 2 * block @ self._points.T, 1e-6))
            blocks.append(sparse.csr_array(np.where(apart < km, apart, 0).astype(np.float32)))
        return sparse.vstack(blocks, format="csr")

    @cached_property
    def kernels(self) -> list[Sparse]:
        """For each scale, how much of one city's evidence counts for another."""
        nearby = [self._within(2.5 * km) for km in _SMOOTHING_KM]
        return [
            with_values(m, np.exp(-((m.data / km) ** 2) / 2))
            for m, km in zip(nearby, _SMOOTHING_KM, strict=True)
        ]

    def levels(self, sizes: Indices) -> list[Indices]:
        """Each city's group at each level: itself, then areas around the largest cities."""
        levels = [np.arange(len(sizes))]
        for km in _AREA_KM:
            covered, centres = np.zeros(len(sizes), bool), []
            for city in np.argsort(-sizes, kind="stable"):
                if not covered[city]:
                    centres.append(city)
                    covered |= np.linalg.norm(self._points - self._points[city], axis=1) < km
            levels.append((self._points @ self._points[centres].T).argmax(axis=1))
        return levels
