"""A model's cities grouped into the areas of one level, and users' chances of each."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from geotk.gazetteer.city import City, Level
from geotk.records import Record
from geotk.users.chances import LEAST_CHANCE
from geotk.users.matrices import Floats, Sparse, membership


class Areas:
    def __init__(self, cities: Sequence[City], prior: Floats, level: Level) -> None:
        self.level = level
        self._cities = [city.at(level) for city in cities]
        self.of_city = np.arange(len(cities))
        if level != "city":
            self.of_city = np.unique([area.id for area in self._cities], return_inverse=True)[1]
        self._members = membership(self.of_city, int(self.of_city.max()) + 1)
        self.prior = prior @ self._members
        by_size = np.argsort(-prior, kind="stable")
        largest = by_size[np.unique(self.of_city[by_size], return_index=True)[1]]
        self.listed = [self._cities[city] for city in largest.tolist()]
        self._plain = list(map(tuple, self.listed))  # Unpacked faster than named tuples.
        self._rounded_prior = [float(f"{share:.4g}") for share in self.prior.tolist()]

    def summed(self, by_city: Floats | Sparse) -> Any:
        return by_city if self.level == "city" else by_city @ self._members

    def likeliest_city(self, area: int, by_city: Floats) -> int:
        return area if self.level == "city" else int(np.argmax(by_city * (self.of_city == area)))

    def fields(self, city: int, probability: float) -> Record:
        """The area as `predicted` has it, located at one of its cities."""
        return self._cities[city]._asdict() | {"confidence": round(float(probability), 4)}

    def chances(self, by_area: Floats) -> Iterator[list[tuple[Any, ...]]]:
        """For each user, the rows of `chances`."""
        # The linear methods keep some probability back, which is for any place alike.
        unspent = 1 - by_area.sum(axis=1, keepdims=True)
        if (is_short := unspent > LEAST_CHANCE).any():
            by_area = by_area + is_short * unspent * self.prior
        users, areas = np.divmod(np.flatnonzero(by_area >= LEAST_CHANCE), len(self.prior))
        shares = by_area[users, areas].astype(float).round(4).clip(0, 1)
        order = np.lexsort((-shares, users))
        listed, priors = self._plain, self._rounded_prior
        rows = [
            (*listed[area], share, priors[area])
            for area, share in zip(areas[order].tolist(), shares[order].tolist(), strict=True)
        ]
        for start, end in pairwise(users.searchsorted(np.arange(len(by_area) + 1)).tolist()):
            yield rows[start:end]
