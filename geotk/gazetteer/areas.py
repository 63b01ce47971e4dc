"""A user's own polygons, such as a country's districts with their P-codes."""

import json
import math
from pathlib import Path
from typing import Any

import shapely
from shapely.errors import ShapelyError
from shapely.geometry import shape

from geotk.errors import InputError
from geotk.gazetteer.distance import EARTH_RADIUS_KM
from geotk.gazetteer.place import Kind, Place
from geotk.records import Record

_KM_PER_DEGREE = math.radians(EARTH_RADIUS_KM)
# A place still fits a polygon when its radius is this many times the polygon's, since sources
# draw the same district differently, and a town's radius is only a guess from its population.
_SLACK, _TOWN_SLACK = 1.3, 3.0


class Areas:
    def __init__(self, path: Path) -> None:
        features = [_polygon(path, number, item) for number, item in enumerate(_features(path), 1)]
        self.features = sorted(filter(None, features), key=lambda feature: feature[0].area)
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
        km2_per_square_degree = _KM_PER_DEGREE**2 * math.cos(math.radians(place.lat))
        slack = _TOWN_SLACK if place.kind in (Kind.CITY, Kind.DISTRICT) else _SLACK
        for index in sorted(map(int, self._tree.query(point, "intersects"))):
            polygon, properties = self.features[index]
            radius_km = math.sqrt(polygon.area * km2_per_square_degree / math.pi)
            if place.radius_km <= slack * radius_km:
                return properties
        return None


def _features(path: Path) -> list[Any]:
    try:
        document = json.loads(path.read_bytes())
        return list(document.get("features", [document]))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path}: not GeoJSON ({error})") from error


def _polygon(path: Path, number: int, feature: Any) -> tuple[shapely.Geometry, Record] | None:
    """None for a point, a line or a feature with no geometry."""
    try:
        geometry = shape(feature["geometry"]) if feature["geometry"] else None
        properties = dict(feature.get("properties") or {})
    except (ShapelyError, LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"{path}: feature {number} is not a GeoJSON feature ({error})") from error
    if geometry is None or geometry.is_empty or shapely.get_dimensions(geometry) < 2:
        return None
    west, south, east, north = geometry.bounds
    if max(-west, east) > 180.001 or max(-south, north) > 90.001:
        raise InputError(
            f"{path}: feature {number} is not in degrees of longitude and latitude; "
            "save the file in WGS 84 (EPSG:4326)"
        )
    return geometry, properties
