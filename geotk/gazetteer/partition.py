"""The cities, or grid cells, among which authors are placed."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import compress
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from geotk.gazetteer.borders import codes_at
from geotk.gazetteer.city import City
from geotk.gazetteer.distance import EARTH_RADIUS_KM, NEAR_KM, unit_vectors
from geotk.gazetteer.lookup import Gazetteer, load_gazetteer
from geotk.gazetteer.place import Place
from geotk.models.host import Host

# With GeoNames' cities, these reproduce the size of Han's list, which the paper uses.
MIN_POPULATION = 100_000
MERGE_KM = 50.0
REACH_KM = 80.0
NO_CITY = -1
# A town of this size fills a gap if it is NEAR_KM from any city. A smaller one must be further.
_GAP_TOWN_PEOPLE, _GAP_POWER = 30_000, 0.15
_CELL_DEGREES = 0.5  # Han's.
_CELLS_ACROSS = 2**16  # More than the finest grid has around the globe.
_SAME_CITY_KM = 25
_LEAST_PEOPLE = 5000

type Degrees = NDArray[np.float64]
type Numbers = NDArray[np.int64]
type Codes = NDArray[np.str_]


class Partition(Protocol):
    def locate(self, lat: Degrees, lon: Degrees) -> Numbers:
        """The number of each point's city, or NO_CITY."""

    def city(self, number: int) -> City: ...


class Points(NamedTuple):
    """Points on the unit sphere, with the codes of their countries and provinces."""

    vectors: Degrees
    country: Codes
    province: Codes

    @classmethod
    def at(cls, gazetteer: Gazetteer, lat: Degrees, lon: Degrees) -> Points:
        codes = codes_at(gazetteer, lat, lon)
        return cls(unit_vectors(lat, lon), codes.country, codes.province)

    @classmethod
    def of_towns(cls, gazetteer: Gazetteer, numbers: Numbers) -> Points:
        index = gazetteer.index
        codes = (index.codes[level][numbers].astype(np.str_) for level in ("country", "province"))
        return cls(unit_vectors(index.lat[numbers], index.lon[numbers]), *codes)


def _tree(vectors: Degrees) -> Any:
    from scipy.spatial import KDTree

    return KDTree(vectors, balanced_tree=False)


def _chord(km: float) -> float:
    return 2 * math.sin(min(km / (2 * EARTH_RADIUS_KM), math.pi / 2))


class _Nearest:
    """Finds the nearest of the sites that have a point's code."""

    def __init__(self, vectors: Degrees, codes: Codes) -> None:
        self._codes = np.unique(codes)
        self._tree = _tree(self._apart(vectors, codes))

    def _apart(self, vectors: Degrees, codes: Codes) -> Degrees:
        """A fourth coordinate puts each code's globe further off than any globe is wide."""
        numbers = self._codes.searchsorted(codes).clip(max=len(self._codes) - 1)
        return np.column_stack([vectors, 3 * np.where(self._codes[numbers] == codes, numbers, -1)])

    def __call__(self, vectors: Degrees, codes: Codes, km: float) -> tuple[Degrees, Numbers]:
        """The chords, which are infinite where no site is within `km`, and the sites."""
        chords, sites = self._tree.query(
            self._apart(vectors, codes), distance_upper_bound=_chord(km)
        )
        return np.where(codes == "", np.inf, chords), sites


class _Sites:
    def __init__(self, sites: Points) -> None:
        self._in_province = _Nearest(sites.vectors, sites.province)
        self._in_country = _Nearest(sites.vectors, sites.country)

    def nearest(self, points: Points, km: float = math.inf) -> tuple[Degrees, Numbers]:
        """In each point's province if that has a site within `km`, else in its country."""
        chords, sites = self._in_province(points.vectors, points.province, km)
        rest = np.isinf(chords)
        chords[rest], sites[rest] = self._in_country(points.vectors[rest], points.country[rest], km)
        return chords, sites


class CityPartition:
    """A point belongs to the city of the nearest site on its side of the borders.

    A site is a city itself, or a town merged into one. At sea, `reach_km` is never unlimited.
    """

    def __init__(
        self, host: Host, sites: Points, cities: Sequence[City], reach_km: float | None
    ) -> None:
        self._host, self._cities, self._reach_km = host, cities, reach_km
        numbers = {city: number for number, city in enumerate(cities)}
        self._numbers = np.array([numbers[city] for city in cities])
        self._sites, self._from_sea = _Sites(sites), _tree(sites.vectors)

    def locate(self, lat: Degrees, lon: Degrees) -> Numbers:
        points, km = Points.at(load_gazetteer(self._host), lat, lon), self._reach_km
        chords, sites = self._sites.nearest(points, math.inf if km is None else km)
        at_sea, reach = points.country == "", _chord(REACH_KM if km is None else km)
        found = self._from_sea.query(points.vectors[at_sea], distance_upper_bound=reach)
        chords[at_sea], sites[at_sea] = found
        return np.where(np.isinf(chords), NO_CITY, self._numbers.take(sites, mode="clip"))

    def city(self, number: int) -> City:
        return self._cities[number]


class HanPartition:
    """The paper's: the nearest city in a point's half-degree cell or one beside it."""

    def __init__(self, cities: Sequence[City]) -> None:
        self._cities = cities
        self._points = np.array([(city.lat, city.lon) for city in cities])
        self._tree = _tree(unit_vectors(*self._points.T))

    def locate(self, lat: Degrees, lon: Degrees) -> Numbers:
        nearest = self._tree.query(unit_vectors(lat, lon), k=24)[1].clip(max=len(self._cities) - 1)
        cells = np.floor(np.stack([lat, lon], axis=1) / _CELL_DEGREES)
        apart = np.abs(np.floor(self._points[nearest] / _CELL_DEGREES) - cells[:, None])
        adjacent = (np.minimum(apart, 360 / _CELL_DEGREES - apart) <= 1).all(axis=2)
        first = nearest[np.arange(len(nearest)), adjacent.argmax(axis=1)]
        return np.asarray(np.where(adjacent.any(axis=1), first, NO_CITY))

    def city(self, number: int) -> City:
        return self._cities[number]


def city_at(place: Place) -> City:
    key = str(place.geonameid or place.id)
    return City(key, place.name, place.region, place.country, place.lat, place.lon)


@cache
def world_cities(
    gazetteer: Gazetteer,
    min_population: int = MIN_POPULATION,
    merge_km: float = MERGE_KM,
    fill_gaps: bool = True,
) -> tuple[Points, list[City]]:
    """The embedded gazetteer's sites, and for each the largest near it in its province."""
    index = gazetteer.index
    towns = gazetteer.towns[np.argsort(-index.population[gazetteer.towns], kind="stable")]
    large = towns[index.population[towns] >= min_population]
    sites, leaders = Points.of_towns(gazetteer, large), np.full(len(large), -1)
    tree = _tree(sites.vectors)
    for site in range(len(large)):
        if leaders[site] < 0:
            near = np.array(tree.query_ball_point(sites.vectors[site], _chord(merge_km)))
            is_alike = (sites.province[near] == sites.province[site]) & (
                sites.country[near] == sites.country[site]
            )
            leaders[near[is_alike & (leaders[near] < 0)]] = large[site]
    gaps = _gap_towns(gazetteer, towns, large) if fill_gaps and len(large) else large[:0]
    cities = [city_at(index.place(number)) for number in [*leaders.tolist(), *gaps.tolist()]]
    return Points.of_towns(gazetteer, np.concatenate([large, gaps])), cities


def _gap_towns(gazetteer: Gazetteer, towns: Numbers, large: Numbers) -> Numbers:
    """Of the towns, which come largest first, those far from any site that they can have."""
    index = gazetteer.index
    rows, columns = (np.floor(axis[towns] / _CELL_DEGREES) for axis in (index.lat, index.lon))
    countries = index.codes["country"][towns].astype("S2").view(np.uint16)
    cells = (rows * 1000 + columns) * 2**16 + countries
    towns = towns[np.sort(np.unique(cells, return_index=True)[1])]  # The largest of each will do.
    points = Points.of_towns(gazetteer, towns)
    people = index.population[towns].clip(100)
    limits = _chord(NEAR_KM) * (_GAP_TOWN_PEOPLE / people) ** _GAP_POWER
    sites, unsettled = large.tolist(), np.flatnonzero(points.country != "")
    # A province's first site draws all of its towns, which can leave some of them far off in turn.
    while len(unsettled):
        found = _Sites(Points.of_towns(gazetteer, np.array(sites)))
        chords = found.nearest(Points.of_towns(gazetteer, towns[unsettled]))[0]
        far, chosen = unsettled[chords > limits[unsettled]], []
        while len(far):
            chosen.append(first := far[0])
            is_near = points.vectors[far] @ points.vectors[first] > 1 - limits[far] ** 2 / 2
            far = far[~is_near | (points.country[far] != points.country[first])]
        sites += towns[chosen].tolist()
        unsettled = np.flatnonzero(np.isin(points.province, points.province[chosen]))
        unsettled = unsettled[points.country[unsettled] != ""]
    return np.array(sites[len(large) :], int)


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


def default_cities(gazetteer: Gazetteer) -> list[City]:
    return list(dict.fromkeys(world_cities(gazetteer.embedded)[1]))


def coordinates(cities: Sequence[City]) -> tuple[Degrees, Degrees]:
    lat, lon = np.reshape([(city.lat, city.lon) for city in cities], (-1, 2)).T
    return lat, lon


def other_cities(host: Host, known: Sequence[City], listed: list[City] | None = None) -> list[City]:
    """The rest of the `listed` cities, or of the partition that the known ones seem to come from.

    For a grid, those are the cells that hold a city. For any other, the default partition's cities
    that are not known under another id.
    """
    world = listed or default_cities(load_gazetteer(host))
    if known and (cell := re.fullmatch(r"grid:(\d+(?:\.\d+)?):.*", known[0].id)):
        grid = GridPartition(host, float(cell[1]))
        world = list(map(grid.city, np.unique(grid.locate(*coordinates(world))).tolist()))
    known_ids, world_ids = ({city.id for city in cities} for cities in (known, world))
    strange = _tree(unit_vectors(*coordinates([c for c in known if c.id not in world_ids])))
    is_apart = strange.query(unit_vectors(*coordinates(world)))[0] > _chord(_SAME_CITY_KM)
    return [city for city in compress(world, is_apart) if city.id not in known_ids]


def people_around(gazetteer: Gazetteer, cities: Sequence[City]) -> Degrees:
    """The population of the towns that are nearest to each city, and near it."""
    index = gazetteer.index
    towns = gazetteer.towns[index.population[gazetteer.towns] >= _LEAST_PEOPLE]
    _, nearest = _tree(unit_vectors(*coordinates(cities))).query(
        unit_vectors(index.lat[towns], index.lon[towns]), distance_upper_bound=_chord(NEAR_KM)
    )
    people = np.bincount(nearest, index.population[towns], len(cities) + 1)[:-1]
    return np.asarray(people.clip(_LEAST_PEOPLE))
