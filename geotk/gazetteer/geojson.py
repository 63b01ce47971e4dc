"""The features of a GeoJSON document, and where a shape lies."""

import json
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import shapely
from shapely.errors import ShapelyError
from shapely.geometry import shape

from geotk.errors import InputError
from geotk.gazetteer.distance import KM_PER_DEGREE
from geotk.records import Record

type Extent = tuple[float, float, float]  # lat, lon, radius in km


class Feature(NamedTuple):
    geometry: shapely.Geometry | None
    properties: Record


def read_features(text: str | bytes, file_name: object) -> Iterator[Feature]:
    try:
        document = json.loads(text)
        items = list(document.get("features", [document]))
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{file_name}: not GeoJSON ({error})") from error
    for number, item in enumerate(items, 1):
        yield _feature(item, f"{file_name}: feature {number}")


def _feature(item: Any, where: str) -> Feature:
    try:
        geometry = shape(item["geometry"]) if item["geometry"] else None
        properties = dict(item.get("properties") or {})
    except (ShapelyError, LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"{where} is not a GeoJSON feature ({error})") from error
    if geometry is None or geometry.is_empty:
        return Feature(None, properties)
    west, south, east, north = geometry.bounds
    if not (max(-west, east) < 180.001 and max(-south, north) < 90.001):
        raise InputError(
            f"{where} is not in degrees of longitude and latitude; "
            "save the file in WGS 84 (EPSG:4326)"
        )
    return Feature(geometry, properties)


def extent_of_shape(geometry: shapely.Geometry) -> Extent:
    """The middle of the largest part, and the radius of a circle as large as the whole."""
    main = max(shapely.get_parts(geometry), key=lambda part: (part.area, part.length))
    point = main.centroid
    if not main.area:
        point = main.interpolate(0.5, normalized=True) if main.geom_type == "LineString" else point
    elif not shapely.make_valid(main).contains(point):
        point = main.representative_point()
    area = geometry.area * math.cos(math.radians(point.y))
    radius = math.sqrt(area / math.pi) if area else geometry.length / 4
    return point.y, point.x, radius * KM_PER_DEGREE
