"""Which country, province and county a point lies in, for whole arrays at once."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geotk.gazetteer.distance import Degrees, unit_vectors
from geotk.gazetteer.lookup import Gazetteer


class Codes(NamedTuple):
    """For each point, the codes that `Gazetteer.area` takes; empty where there is none."""

    country: NDArray[np.str_]
    province: NDArray[np.str_]
    county: NDArray[np.str_]


@cache
def _towns(gazetteer: Gazetteer) -> tuple[Any, NDArray[np.str_]]:
    from scipy.spatial import KDTree

    towns = gazetteer.cities(0)
    codes = [(t.country or "", t.province_code or "", t.county_code or "") for t in towns]
    return KDTree(unit_vectors([t.lat for t in towns], [t.lon for t in towns])), np.array(codes)


def codes_at(gazetteer: Gazetteer, lat: Degrees, lon: Degrees) -> Codes:
    tree, codes = _towns(gazetteer.embedded)
    return Codes(*codes[tree.query(np.atleast_2d(unit_vectors(lat, lon)))[1]].T)
