"""A model's cities grouped into the areas of one level, and users' chances of each."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from geotk.gazetteer.city import City, Level
from geotk.records import Record
from geotk.users.chances import LEAST_CHANCE
from geotk.users.matrices import Floats, membership


class Areas:
    def __init__(self, cities: Sequence[City], prior: Floats, level: Level) -> None:
        self.level = level
        self._cities = [city.at(level) for city in cities]
        _, self.of_city = np.unique([area.id for area in self._cities], return_inverse=True)
        self._members = membership(self.of_city, int(self.of_city.max()) + 1)
        self.prior = prior @ self._members
        by_size = np.argsort(-prior, kind="stable")
        largest = by_size[np.unique(self.of_city[by_size], return_index=True)[1]]
        self._listed = [self._cities[city] for city in largest.tolist()]
        self._rounded_prior = [float(f"{share:.4g}") for share in self.prior.tolist()]

    def summed(self, by_city: Floats) -> Floats:
        return np.asarray(by_city @ self._members)

    def likeliest_city(self, area: int, by_city: Floats) -> int:
        return int(np.argmax(by_city * (self.of_city == area)))

    def fields(self, city: int, probability: float) -> Record:
        """The area as `predicted` has it, located at one of its cities."""
        fields = self._cities[city]._asdict() | {"confidence": round(float(probability), 4)}
        return fields if self.level == "city" else fields | {"level": self.level}

    def chances(self, by_area: Floats) -> Iterator[list[list[Any]]]:
        """For each user, the rows of `chances`."""
        users, areas = np.nonzero(by_area >= LEAST_CHANCE)
        shares = by_area[users, areas].astype(float).round(4).clip(0, 1)
        order = np.lexsort((-shares, users))
        rows = [
            [*self._listed[area], share, self._rounded_prior[area]]
            for area, share in zip(areas[order].tolist(), shares[order].tolist(), strict=True)
        ]
        for start, end in pairwise(users.searchsorted(np.arange(len(by_area) + 1)).tolist()):
            yield rows[start:end]
