"""How the model's cities lie to each other: who is near whom, and which form an area."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from geotk.gazetteer.city import City
from geotk.gazetteer.distance import EARTH_RADIUS_KM, Degrees, unit_vectors
from geotk.users.matrices import Floats, Sparse
from geotk.users.numbering import Indices

_SMOOTHING_KM = (100, 400)
_SMOOTHING_REACH = 2.5
_AREA_KM = (200, 700)
_BLOCK_CELLS = 2**18


class Geography:
    def __init__(self, cities: Sequence[City]) -> None:
        self.cities = cities
        lat, lon = np.array([(city.lat, city.lon) for city in cities]).T
        self._points = unit_vectors(lat, lon)
        self.countries = np.unique([city.country or "" for city in cities], return_inverse=True)[1]

    def __len__(self) -> int:
        return len(self.cities)

    @cached_property
    def _tree(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(self._points)

    def nearest(self, lat: Degrees, lon: Degrees, count: int) -> tuple[Floats, Indices]:
        """For each point, the distances of its nearest cities through the globe, and the cities."""
        ranks = np.arange(min(count, len(self))) + 1
        chords, cities = self._tree.query(unit_vectors(lat, lon), k=ranks)
        return chords * EARTH_RADIUS_KM, cities

    @cached_property
    def kernels(self) -> list[Sparse]:
        """For each scale, how much of one city's evidence counts for another."""
        count, points = len(self), self._points.astype(np.float32)
        least = 1 - (_SMOOTHING_REACH * max(_SMOOTHING_KM) / EARTH_RADIUS_KM) ** 2 / 2
        step, cells, cosines = max(_BLOCK_CELLS // count, 1), [], []
        for start in range(0, count, step):
            block = (points[start : start + step] @ points.T).ravel()
            close = np.flatnonzero(block > least)
            cells.append(close + start * count)
            cosines.append(block[close])
        rows, columns = np.divmod(np.concatenate(cells), count)
        squares = 2 * EARTH_RADIUS_KM**2 * (1 - np.concatenate(cosines)).clip(0)
        kernels = []
        for km in _SMOOTHING_KM:
            kept = squares < (_SMOOTHING_REACH * km) ** 2
            pointers = rows[kept].searchsorted(np.arange(count + 1)).astype(np.int32)
            parts = (np.exp(-squares[kept] / km**2 / 2), columns[kept].astype(np.int32), pointers)
            kernels.append(sparse.csr_array(parts, (count, count)))
        return kernels

    def levels(self, sizes: Indices) -> list[Indices]:
        """Each city's group at each level: itself, then areas around the largest cities.

        At each level, the cities that are far from all training users share one last group.
        """
        trained = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        levels = [np.where(sizes > 0, np.cumsum(sizes > 0) - 1, len(trained))]
        for km in _AREA_KM:
            least = 1 - (km / EARTH_RADIUS_KM) ** 2 / 2
            closest, groups, count = np.full(len(self), least), np.full(len(self), -1), 0
            for city in trained.tolist():
                if groups[city] < 0:
                    cosines = self._points @ self._points[city]
                    groups[cosines > closest] = count
                    closest, count = np.maximum(closest, cosines), count + 1
            levels.append(np.where(groups < 0, count, groups))
        return levels
