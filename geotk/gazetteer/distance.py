"""Great-circle distances, for whole arrays at once."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

EARTH_RADIUS_KM = 6371.009  # The mean radius, as in geopy's great_circle.
KM_PER_DEGREE = math.radians(EARTH_RADIUS_KM)
NEAR_KM = 161  # 100 miles: the field's usual limit for a right answer.

type Degrees = float | Sequence[float] | NDArray[np.float64]


def distance_km(
    lat: Degrees, lon: Degrees, other_lat: Degrees, other_lon: Degrees
) -> NDArray[np.float64]:
    phi, other_phi = np.radians(lat), np.radians(other_lat)
    across = np.sin(np.radians(np.asarray(other_lon) - np.asarray(lon)) / 2) ** 2
    haversine = np.sin((other_phi - phi) / 2) ** 2 + np.cos(phi) * np.cos(other_phi) * across
    return np.asarray(2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(haversine, 1))))


def unit_vectors(lat: Degrees, lon: Degrees) -> NDArray[np.float64]:
    """Points on the unit sphere, where nearness has no seam at the date line."""
    phi, lam = np.radians(lat), np.radians(lon)
    return np.stack([np.cos(phi) * np.cos(lam), np.cos(phi) * np.sin(lam), np.sin(phi)], axis=-1)


def lat_lon(vectors: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The points that vectors of any length, such as sums of unit vectors, point at."""
    x, y, z = np.moveaxis(vectors, -1, 0)
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))
