"""A user's own polygons, such as a country's districts with their P-codes."""

import math
from pathlib import Path

import shapely

from geotk.errors import InputError
from geotk.gazetteer.distance import KM_PER_DEGREE
from geotk.gazetteer.geojson import read_features
from geotk.gazetteer.place import TOWNS, Place
from geotk.records import Record

# A place still fits a polygon when its radius is this many times the polygon's, since sources
# draw the same district differently, and a town's radius is only a guess from its population.
_SLACK, _TOWN_SLACK = 1.3, 3.0


class Areas:
    def __init__(self, path: Path) -> None:
        try:
            features = read_features(path.read_bytes(), path)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from error
        polygons = [(shape, properties) for shape, properties in features if shape and shape.area]
        self.features = sorted(polygons, key=lambda feature: feature[0].area)
        if not self.features:
            raise InputError(f"{path}: it has no polygons")
        self._tree = shapely.STRtree([polygon for polygon, _ in self.features])
        self._known: dict[Place, Record | None] = {}

    def around(self, place: Place) -> Record | None:
        """The properties of the smallest polygon that the place lies in."""
        if place not in self._known:
            self._known[place] = self._find(place)
        properties = self._known[place]
        return None if properties is None else dict(properties)

    def _find(self, place: Place) -> Record | None:
        point = shapely.Point(place.lon, place.lat)
        km2_per_square_degree = KM_PER_DEGREE**2 * math.cos(math.radians(place.lat))
        slack = _TOWN_SLACK if place.kind in TOWNS else _SLACK
        for index in sorted(map(int, self._tree.query(point, "intersects"))):
            polygon, properties = self.features[index]
            radius_km = math.sqrt(polygon.area * km2_per_square_degree / math.pi)
            if place.radius_km <= slack * radius_km:
                return properties
        return None
