"""The shapes of countries, regions and a user's areas, as the page draws them."""

import gzip
import math
from collections.abc import Iterable
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from geotk.errors import UsageError
from geotk.models.host import Host
from geotk.records import Record

_COUNTRY_GRID_DEGREES = 0.01
_STEPS_ACROSS = 150  # A shape is simplified to about this share of its own width.


def _outline(rings: Iterable[Any], grid: float) -> Record:
    """Each ring as whole steps of `grid` degrees, from one point to the next."""
    points = (np.rint(np.asarray(ring)[:, :2] / grid).astype(int) for ring in rings)
    steps = [np.diff(ring, axis=0, prepend=0).ravel().tolist() for ring in points]
    return {"grid": grid, "rings": steps}


@cache
def countries() -> dict[str, Record]:
    """Natural Earth's, by ISO code."""
    packed = files(__package__).joinpath("assets/countries.geojson.gz").read_bytes()
    found = {}
    for feature in orjson.loads(gzip.decompress(packed))["features"]:
        shape, coordinates = feature["geometry"]["type"], feature["geometry"]["coordinates"]
        polygons = [coordinates] if shape == "Polygon" else coordinates
        rings = (ring for polygon in polygons for ring in polygon)
        found[feature["id"]] = _outline(rings, _COUNTRY_GRID_DEGREES)
    return found


def _simplified(shapes: list[Any]) -> Record:
    import shapely

    whole = shapely.union_all(shapely.make_valid(shapes, method="structure"))
    tolerance = max(math.sqrt(whole.area) / _STEPS_ACROSS, 1e-6)
    rings = shapely.get_rings(shapely.get_parts(whole.simplify(tolerance)))
    return _outline((ring.coords for ring in rings), 10 ** math.floor(math.log10(tolerance)))


class Outlines:
    def __init__(self, host: Host, areas: Path | None) -> None:
        self._host = host
        self._areas = areas

    @cached_property
    def _features(self) -> list[tuple[Any, Record]]:
        from geotk.gazetteer.areas import Areas

        return Areas(self._areas).features if self._areas else []

    def of_all_areas(self) -> list[Record]:
        return [_simplified([shape]) for shape, _ in self._features] if self._areas else []

    def of_areas(self, field: str) -> dict[str, Record]:
        """By the field's value. Districts that share it, as a province's code, are joined."""
        if not self._areas:
            return {}
        shapes: dict[str, list[Any]] = {}
        for shape, properties in self._features:
            if properties.get(field) is not None:
                shapes.setdefault(str(properties[field]), []).append(shape)
        if not shapes:
            raise UsageError(f'{self._areas} has no field "{field}", which the counts are by')
        return {value: _simplified(own) for value, own in shapes.items()}

    def of_region(self, name: str, country: str | None) -> Record | None:
        from geotk.gazetteer import borders
        from geotk.gazetteer.lookup import load_gazetteer
        from geotk.gazetteer.place import Kind
        from geotk.text.spelling import name_key

        for named in load_gazetteer(self._host).named(name_key(name)):
            place = named.place
            is_it = (place.kind, place.name, place.country) == (Kind.PROVINCE, name, country)
            if is_it and (shape := borders.outline(place.province_code or "")):
                return _simplified([shape])
        return None
