"""The `predict` command's work on records."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

import numpy as np

from geotk.gazetteer.city import City, Level
from geotk.records import Record
from geotk.users.homes.home_city import HomeCities
from geotk.users.homes.posts import Posts, check_post
from geotk.users.matrices import Floats, membership
from geotk.users.model import UserModel
from geotk.users.numbering import Indices, hashes, positions
from geotk.users.user_table import UserTable

_BATCH_CELLS = 2**19
_GROUPED_USERS = 1000


def is_post(record: Record) -> bool:
    return record.get("texts") is None and record.get("liw") is None


@dataclass(frozen=True)
class Predictor:
    model: UserModel
    level: Level = "city"
    min_confidence: float = 0
    top: int = 0
    explain: bool = False

    def check(self, record: Record) -> None:
        check_post(record) if is_post(record) else self.model.tabulator.check(record)

    def split(self, records: list[Record]) -> tuple[list[Record], list[Posts]]:
        """Users with their predictions, and posts, which wait for their author's other posts."""
        posts = list(filter(is_post, records))
        held = [HomeCities(self.model.host, None).read(posts)] if posts else []
        return self.annotate([record for record in records if not is_post(record)]), held

    def from_posts(self, batches: Iterable[list[Posts]], notes: Counter[str]) -> Iterator[Record]:
        outcomes = HomeCities(self.model.host, None).users(chain.from_iterable(batches), notes)
        users = (user for user in outcomes if isinstance(user, dict))
        while batch := list(islice(users, _GROUPED_USERS)):
            yield from self.annotate(batch)

    def scored(self, users: list[Record]) -> Iterator[tuple[list[Record], UserTable, Floats]]:
        """As many users at a time as fit in memory, with their probability of each city."""
        step = max(_BATCH_CELLS // len(self.model.cities), 1)
        for start in range(0, len(users), step):
            table = self.model.tabulator.table(some := users[start : start + step])
            yield some, table, self.model.classifier.probabilities(table)

    def annotate(self, users: list[Record]) -> list[Record]:
        for batch in self.scored(users):
            self._annotate(*batch)
        return users

    def _annotate(self, users: list[Record], table: UserTable, by_city: Floats) -> None:
        model = self.model
        by_area = by_city @ membership(self._areas, int(self._areas.max()) + 1)
        merits = by_area * self._balance
        ranked = merits.argmax(axis=1)[:, None]
        if self.top > 1:
            ranked = np.argsort(-merits, axis=1, kind="stable")[:, : self.top]
        seen = positions(model.trained_on, hashes(table.users)) >= 0
        chosen = []
        for user, cities, areas, order, in_training in zip(
            users, by_city, by_area, ranked, seen, strict=True
        ):
            order = order[: max(np.count_nonzero(areas[order]), 1)]
            best = [int(np.argmax(cities * (self._areas == area))) for area in order]
            found = [
                self._fields(model.cities[c], areas[a]) for c, a in zip(best, order, strict=True)
            ]
            for stale in ("candidates", "evidence", "in_training"):
                user.pop(stale, None)
            user["predicted"] = found[0] if areas[order[0]] >= self.min_confidence else None
            if self.top:
                user["candidates"] = found
            if in_training:
                user["in_training"] = True
            chosen.append(best[0])
        if self.explain:
            for user, evidence in zip(
                users, model.classifier.evidence(table, np.array(chosen)), strict=True
            ):
                user["evidence"] = evidence

    def _fields(self, city: City, probability: float) -> Record:
        fields = city.at(self.level)._asdict() | {"confidence": round(float(probability), 4)}
        return fields if self.level == "city" else fields | {"level": self.level}

    @cached_property
    def _areas(self) -> Indices:
        return np.unique(
            [city.at(self.level).id for city in self.model.cities], return_inverse=True
        )[1]

    @cached_property
    def _balance(self) -> Floats:
        """Dividing by a power of each area's size lets small ones win more often."""
        sizes = np.bincount(self._areas, sum(self.model.homes.values()))
        return np.asarray(np.maximum(sizes, 1) ** -self.model.balance)
