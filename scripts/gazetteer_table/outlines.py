"""The outlines by which a point is placed in its country and province."""

from collections import defaultdict

import numpy as np
import shapely
from entries import Towns
from hierarchy import province_of_outline
from sources import Shape

from geotk.gazetteer.borders import STEPS_PER_DEGREE

_TOLERANCE = 0.004  # In degrees: finer than Natural Earth is true.


def country_borders(outlines: list[Shape]) -> dict[str, shapely.Geometry]:
    parts = defaultdict(list)
    for fields, geometry in outlines:
        if fields["iso_a2_eh"] != "-99":
            parts[fields["iso_a2_eh"]].append(geometry)
    borders = {code: shapely.union_all(group) for code, group in parts.items()}
    shapely.prepare(list(borders.values()))
    return borders


def outline_arrays(provinces: list[Shape], towns: Towns) -> dict[str, np.ndarray]:
    """An outline whose towns are of several provinces has only its country's code."""
    parts = defaultdict(list)
    for outline in provinces:
        countries = {town.place.country for town in towns.inside(outline.geometry)}
        if code := province_of_outline(outline, towns):
            parts[code].append(outline.geometry)
        elif outline.fields["iso_a2"] in countries:
            parts[outline.fields["iso_a2"]].append(outline.geometry)
    polygons, codes = [], []
    for code, group in sorted(parts.items()):
        for part in shapely.get_parts(shapely.union_all(group).simplify(_TOLERANCE)):
            if part.geom_type == "Polygon":
                polygons.append(part)
                codes.append(code)
    _, points, (rings, starts) = shapely.to_ragged_array(polygons)
    steps = np.diff(np.round(points * STEPS_PER_DEGREE).astype(np.int32), axis=0, prepend=0)
    return {
        "steps": steps.T.astype(np.int32),
        "rings": rings,
        "polygons": starts,
        "codes": np.array(codes),
    }
