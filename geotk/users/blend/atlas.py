"""Named places spread over a model's cities, by the gazetteer alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from geotk.gazetteer.place import Kind
from geotk.users.blend.geography import Geography
from geotk.users.matrices import Floats, Sparse, membership, scale_columns, scale_rows, shares_of
from geotk.users.place_names import Meanings

_NEIGHBOURS = 5
_REACH_KM = 250  # A place further than this from every city says nothing about any.
_OTHER_REGION, _OTHER_COUNTRY = 0.2, 0.01  # Homes keep to their side of a border.
_LEAST_SHARE = 0.002


@dataclass(frozen=True)
class Spread:
    """For each of some names, the probability that it means a city, or a whole area."""

    cities: Sparse
    areas: Sparse
    members: Sparse  # Areas by cities.

    def over(self, prior: Floats) -> Sparse:
        """Names by cities, with each area shared out among its cities as users are."""
        inside = shares_of(scale_columns(self.members, prior))
        return (self.cities + self.areas @ inside).tocsr()


class Atlas:
    def __init__(self, geography: Geography) -> None:
        self._geography = geography
        self._areas: dict[tuple[str | None, ...], int] = {}
        numbers = [
            self._areas.setdefault(area, len(self._areas))
            for city in geography.cities
            for area in ((city.country,), (city.country, city.region))
        ]
        self._countries, self._regions = np.array(numbers).reshape(-1, 2).T
        countries, regions = (
            membership(own, len(self._areas)) for own in (self._countries, self._regions)
        )
        self._members = (countries + regions).T.tocsr()

    def spread(self, names: Sequence[Meanings]) -> Spread:
        owners = np.repeat(np.arange(len(names)), list(map(len, names)))
        places = [place for meanings in names for place, _ in meanings]
        weights = np.array([weight for meanings in names for _, weight in meanings], np.float32)
        by_name = scale_columns(membership(owners, len(names)).T.tocsr(), weights)
        rows = [
            (
                place.lat,
                place.lon,
                place.radius_km,
                self._areas.get((place.country,), -1),
                self._areas.get((place.country, place.region), -1),
                place.kind is Kind.COUNTRY,
                place.kind is Kind.PROVINCE,
            )
            for place in places
        ]
        lat, lon, radius, country, region, is_country, is_province = np.reshape(rows, (-1, 7)).T
        areas = np.select([is_country > 0, is_province > 0], [country, region], -1).astype(int)
        km, near = self._geography.nearest(lat, lon, _NEIGHBOURS)
        shares = np.exp((km[:, :1] - km) / (15 + radius[:, None] / 4))
        shares *= np.where(self._regions[near] == region[:, None], 1, _OTHER_REGION)
        shares *= np.where(self._countries[near] == country[:, None], 1, _OTHER_COUNTRY)
        shares[shares < _LEAST_SHARE * shares.sum(axis=1, keepdims=True)] = 0
        pointers = np.arange(len(places) + 1) * near.shape[1]
        shape = (len(places), len(self._geography))
        around = shares_of(sparse.csr_array((shares.ravel(), near.ravel(), pointers), shape))
        is_point = (areas < 0) & (is_country == 0) & (km[:, 0] < _REACH_KM + radius)
        return Spread(
            by_name @ scale_rows(around, is_point),
            by_name @ membership(areas, len(self._areas)),
            self._members,
        )
