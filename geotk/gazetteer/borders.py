"""Which country, province and county a point lies in, for whole arrays at once.

Outlines are true to a km or two. So the towns around a point decide, and its outline rules out
those across a border, unless one is so near that it is the better witness.
"""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geotk.gazetteer.distance import EARTH_RADIUS_KM, Degrees, unit_vectors
from geotk.gazetteer.lookup import Gazetteer

OUTLINES = Path(__file__).parent / "data/outlines.npz"
STEPS_PER_DEGREE = 1000
_NEIGHBOURS = 8
_WITNESS_KM, _WITNESS_SHARE = 3.0, 0.5  # The share is of the way to a town that agrees.
_AT_SEA_KM = 100.0


class Codes(NamedTuple):
    """For each point, the codes that `Gazetteer.area` takes; empty where there is none."""

    country: NDArray[np.str_]
    province: NDArray[np.str_]
    county: NDArray[np.str_]


@cache
def _outlines() -> tuple[Any, NDArray[np.bytes_]]:
    import shapely

    with np.load(OUTLINES) as stored:
        points = np.cumsum(stored["steps"], axis=1).T / STEPS_PER_DEGREE
        offsets = (stored["rings"], stored["polygons"])
        polygons = shapely.from_ragged_array(shapely.GeometryType.POLYGON, points, offsets)
        shapely.prepare(polygons)
        return shapely.STRtree(polygons), stored["codes"].astype(np.bytes_)


@cache
def _town_tree(gazetteer: Gazetteer) -> Any:
    from scipy.spatial import KDTree

    index, towns = gazetteer.index, gazetteer.towns
    return KDTree(unit_vectors(index.lat[towns], index.lon[towns]), balanced_tree=False)


def outline(province_code: str) -> Any:
    """The province's shape in degrees, or None if the table has none that is surely its."""
    import shapely

    tree, codes = _outlines()
    parts = tree.geometries[codes == province_code.encode()]
    return shapely.multipolygons(parts) if len(parts) and "." in province_code else None


def _outline_codes(lat: NDArray[np.float64], lon: NDArray[np.float64]) -> NDArray[np.bytes_]:
    import shapely

    tree, codes = _outlines()
    points, polygons = tree.query(shapely.points(lon, lat))
    is_inside = shapely.contains_xy(tree.geometries[polygons], lon[points], lat[points])
    found = np.zeros(len(lat), codes.dtype)
    found[points[is_inside]] = codes[polygons[is_inside]]
    return found


def codes_at(gazetteer: Gazetteer, lat: Degrees, lon: Degrees) -> Codes:
    gazetteer = gazetteer.embedded
    lat, lon = np.atleast_1d(lat, lon)
    chords, nearest = _town_tree(gazetteer).query(unit_vectors(lat, lon), k=_NEIGHBOURS)
    km, towns = chords * EARTH_RADIUS_KM, gazetteer.index.codes[gazetteer.towns[nearest]]
    area = _outline_codes(lat, lon)
    agrees = (towns["province"] == area[:, None]) | (towns["country"] == area[:, None])
    agreeing_km = np.where(agrees, km, np.inf).min(axis=1)
    is_witness = km[:, 0] < np.minimum(_WITNESS_KM, _WITNESS_SHARE * agreeing_km)
    agrees[:, 0] |= is_witness | ((area == b"") & (km[:, 0] < _AT_SEA_KM))
    town = towns[np.arange(len(lat)), agrees.argmax(axis=1)]
    alone = ~agrees.any(axis=1)
    town["country"][alone] = area[alone].astype("S2")
    town["province"][alone] = np.where(np.strings.str_len(area[alone]) > 2, area[alone], b"")
    town["county"][alone] = b""
    return Codes(*(town[level].astype(np.str_) for level in Codes._fields))
