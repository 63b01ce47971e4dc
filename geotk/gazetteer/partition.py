"""The cities, or grid cells, among which authors are placed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from geotk.gazetteer.city import City
from geotk.gazetteer.distance import EARTH_RADIUS_KM, unit_vectors
from geotk.gazetteer.lookup import Gazetteer, load_gazetteer
from geotk.models.host import Host

# With GeoNames' cities of 100,000, these reproduce the size of Han's list, which the paper uses.
MERGE_KM = 50.0
REACH_KM = 80.0
NO_CITY = -1
_HAN_CELL_DEGREES = 0.5
_CELLS_ACROSS = 2**16  # More than the finest grid has around the globe.

type Degrees = NDArray[np.float64]
type Numbers = NDArray[np.int64]


class Partition(Protocol):
    def locate(self, lat: Degrees, lon: Degrees) -> Numbers:
        """The number of each point's city, or NO_CITY."""

    def city(self, number: int) -> City: ...


def _chord(km: float) -> float:
    return 2 * math.sin(min(km / (2 * EARTH_RADIUS_KM), math.pi / 2))


class CityPartition:
    """A point belongs to the city of the nearest site: a city itself, or a town merged into it.

    With no `reach_km`, the site must be in the point's half-degree cell or one beside it.
    """

    def __init__(
        self, sites: Sequence[City], cities: Sequence[City], reach_km: float | None
    ) -> None:
        from scipy.spatial import KDTree

        self._cities = cities
        numbers = {city: number for number, city in enumerate(cities)}
        self._numbers = np.array([*(numbers[city] for city in cities), NO_CITY])
        self._reach_km = reach_km
        self._points = np.array([(site.lat, site.lon) for site in sites])
        self._tree = KDTree(unit_vectors(*self._points.T))

    def locate(self, lat: Degrees, lon: Degrees) -> Numbers:
        vectors, none = unit_vectors(lat, lon), len(self._cities)
        if self._reach_km is not None:
            found = self._tree.query(vectors, distance_upper_bound=_chord(self._reach_km))[1]
        else:
            nearest = np.minimum(self._tree.query(vectors, k=24)[1], none - 1)
            cells = np.floor(np.stack([lat, lon], axis=1) / _HAN_CELL_DEGREES)
            apart = np.abs(np.floor(self._points[nearest] / _HAN_CELL_DEGREES) - cells[:, None])
            adjacent = (np.minimum(apart, 360 / _HAN_CELL_DEGREES - apart) <= 1).all(axis=2)
            first = nearest[np.arange(len(nearest)), adjacent.argmax(axis=1)]
            found = np.where(adjacent.any(axis=1), first, none)
        return np.asarray(self._numbers[found])

    def city(self, number: int) -> City:
        return self._cities[number]


def world_cities(
    gazetteer: Gazetteer, min_population: int, merge_km: float
) -> tuple[list[City], list[City]]:
    """The gazetteer's cities, and for each the largest near it in its province, to merge into."""
    from scipy.spatial import KDTree

    places = gazetteer.cities(min_population)
    sites = [City(str(p.geonameid), p.name, p.region, p.country, p.lat, p.lon) for p in places]
    if not sites:
        return [], []
    vectors = unit_vectors([p.lat for p in places], [p.lon for p in places])
    tree = KDTree(vectors)
    leaders: dict[int, City] = {}
    for index, place in enumerate(places):
        if index not in leaders:
            leaders[index] = sites[index]
            for other in tree.query_ball_point(vectors[index], _chord(merge_km)):
                if places[other].province_code == place.province_code:
                    leaders.setdefault(other, sites[index])
    return sites, [leaders[index] for index in range(len(sites))]


@dataclass(frozen=True)
class GridPartition:
    host: Host
    degrees: float

    def locate(self, lat: Degrees, lon: Degrees) -> Numbers:
        inside = np.stack([np.minimum(lat, 90 - 1e-9), np.where(lon == 180, -180, lon)])
        rows, columns = np.floor(inside / self.degrees).astype(np.int64) + _CELLS_ACROSS // 2
        return np.asarray(rows * _CELLS_ACROSS + columns)

    def city(self, number: int) -> City:
        row, column = (part - _CELLS_ACROSS // 2 for part in divmod(number, _CELLS_ACROSS))
        return _cell(self.host, self.degrees, row, column)


@lru_cache(maxsize=100_000)
def _cell(host: Host, degrees: float, row: int, column: int) -> City:
    """A cell takes its name from the town nearest its centre."""
    lat = round(min(max((row + 0.5) * degrees, -90), 90), 6)
    lon = round(min(max((column + 0.5) * degrees, -180), 180), 6)
    town, _ = load_gazetteer(host).nearest_city(lat, lon)
    return City(f"grid:{degrees:g}:{row}:{column}", town.name, town.region, town.country, lat, lon)
