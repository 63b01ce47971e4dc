"""A place with its names while the table is built, and the geometry that locates one."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import shapely
from scipy.spatial import KDTree

from geotk.gazetteer.distance import KM_PER_DEGREE, distance_km, lat_lon, unit_vectors
from geotk.gazetteer.generic_words import without_generic
from geotk.gazetteer.geojson import Extent
from geotk.gazetteer.names import Name
from geotk.gazetteer.place import Kind, Place
from geotk.text.spelling import name_key


@dataclass(eq=False)
class Entry:
    place: Place
    names: list[Name] = field(default_factory=list)
    untagged: list[str] = field(default_factory=list)  # Used where no source says more of them.
    least_prominence: float = 0.0

    def change(self, **fields: Any) -> None:
        self.place = replace(self.place, **fields)

    def locate(self, extent: Extent) -> None:
        lat, lon, radius_km = extent
        self.change(lat=round(lat, 3), lon=round(lon, 3), radius_km=round(radius_km, 1))

    def bare_keys(self) -> set[str]:
        return bare_keys([self.place.name, *self.untagged, *(name.text for name in self.names)])


def new_entry(
    key: int | str, name: str, kind: Kind, lat: float, lon: float, **fields: Any
) -> Entry:
    """`key` is a GeoNames id, or else another source and its key."""
    geonameid, place_id = (key, f"geonames:{key}") if isinstance(key, int) else (None, key)
    return Entry(Place(name, kind, lat, lon, geonameid=geonameid, id=place_id, **fields))


def bare_keys(texts: Iterable[str]) -> set[str]:
    """The keys of names, with and without their generic words."""
    whole = set(texts)
    short = {rest for text in whole for rest, kind in without_generic(text) if kind}
    return set(map(name_key, whole | short)) - {""}


def points_of(entries: Sequence[Entry]) -> tuple[np.ndarray, np.ndarray]:
    return np.array([e.place.lat for e in entries]), np.array([e.place.lon for e in entries])


def extent_of_towns(towns: Sequence[Entry]) -> Extent:
    """Half of the points in a circle lie within 0.7 of its radius."""
    lats, lons = points_of(towns)
    lat, lon = map(float, lat_lon(np.median(unit_vectors(lats, lons), axis=0)))
    spread = float(np.median(distance_km(lat, lon, lats, lons))) / 0.7
    return lat, lon, max(spread, 10.0, *(town.place.radius_km for town in towns))


def km_between(one: Place, other: Place) -> float:
    return float(distance_km(one.lat, one.lon, other.lat, other.lon))


def merged(entries: Iterable[Entry]) -> list[Entry]:
    """Each place once: a later entry for it only adds its names to the first.

    A region or island with no GeoNames id, or with an area's name, is its namesake on the spot.
    """
    by_id: dict[str | None, Entry] = {}
    by_name: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        place = entry.place
        same = by_id.get(place.id)
        if not same and place.kind in (Kind.REGION, Kind.ISLAND):
            namesakes = (other for k in sorted(bare_keys([place.name])) for other in by_name[k])
            same = next((other for other in namesakes if _is_same(place, other.place)), None)
        if same:
            same.names += entry.names
            same.untagged.append(place.name)
            if place.kind in (Kind.REGION, Kind.ISLAND, same.place.kind):
                same.least_prominence = max(same.least_prominence, entry.least_prominence)
        else:
            by_id[place.id] = entry
            by_name[name_key(place.name)].append(entry)
    return list(by_id.values())


def _is_same(land: Place, known: Place) -> bool:
    if known.kind in (Kind.COUNTRY, Kind.PROVINCE):
        return land.country == known.country and km_between(land, known) < 50 + known.radius_km
    is_alike = known.kind in (Kind.REGION, Kind.ISLAND) or (
        known.kind in (Kind.COUNTY, Kind.CITY) and land.radius_km <= 30 and land.kind is Kind.REGION
    )
    reach_km = 30 + max(land.radius_km, known.radius_km)
    return is_alike and not land.geonameid and km_between(land, known) < reach_km


class Towns:
    def __init__(self, towns: Sequence[Entry]) -> None:
        self.entries = towns
        lats, lons = points_of(towns)
        self._tree = KDTree(unit_vectors(lats, lons))
        self._points = shapely.STRtree(shapely.points(lons, lats))

    def around(self, place: Place, count: int, reach_km: float) -> list[Entry]:
        """The nearest ones, nearest first."""
        chord = math.radians(reach_km / KM_PER_DEGREE)
        vector = unit_vectors(place.lat, place.lon)
        _, numbers = self._tree.query(vector, k=count, distance_upper_bound=chord)
        return [self.entries[number] for number in numbers if number < len(self.entries)]

    def within(self, place: Place) -> list[Entry]:
        chord = math.radians(place.radius_km / KM_PER_DEGREE)
        numbers = self._tree.query_ball_point(unit_vectors(place.lat, place.lon), chord)
        return [self.entries[number] for number in numbers]

    def inside(self, geometry: shapely.Geometry) -> list[Entry]:
        return [self.entries[n] for n in sorted(self._points.query(geometry, "contains"))]
