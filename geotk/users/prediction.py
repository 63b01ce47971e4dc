"""The `predict` command's work on records."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import get_args

import numpy as np

from geotk.gazetteer.city import Level
from geotk.records import Record
from geotk.users.areas import Areas
from geotk.users.homes.home_city import HomeCities
from geotk.users.homes.posts import Posts, check_post
from geotk.users.matrices import Floats
from geotk.users.model import UserModel
from geotk.users.numbering import hashes, positions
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
        summed = {level: areas.summed(by_city) for level, areas in self._areas.items()}
        rows = zip(*(self._areas[level].chances(summed[level]) for level in summed), strict=True)
        areas, by_area = self._areas[self.level], summed[self.level]
        # Dividing by a power of each area's size lets small ones win more often.
        merits = by_area * areas.prior**-self.model.balance
        ranked = merits.argmax(axis=1)[:, None]
        if self.top > 1:
            ranked = np.argsort(-merits, axis=1, kind="stable")[:, : self.top]
        seen = positions(self.model.trained_on, hashes(table.users)) >= 0
        informed = np.diff(table.words.counts.indptr) + np.diff(table.mentions.counts.indptr) > 0
        chosen = []
        for row, (user, own) in enumerate(zip(users, rows, strict=True)):
            shares, chances = by_area[row], dict(zip(summed, own, strict=True))
            order = ranked[row, : max(np.count_nonzero(shares[ranked[row]]), 1)]
            best = [areas.likeliest_city(area, by_city[row]) for area in order]
            found = list(map(areas.fields, best, shares[order], strict=True))
            for stale in ("candidates", "evidence", "in_training"):
                user.pop(stale, None)
            user["predicted"] = found[0] if shares[order[0]] >= self.min_confidence else None
            user["countries"] = {c[3]: c[-2] for c in chances["country"] if c[3]}
            user["chances"] = chances if informed[row] or user.get("location") else None
            if self.top:
                user["candidates"] = found
            if seen[row]:
                user["in_training"] = True
            chosen.append(best[0])
        if self.explain:
            evidence = self.model.classifier.evidence(table, np.array(chosen))
            for user, items in zip(users, evidence, strict=True):
                user["evidence"] = items

    @cached_property
    def _areas(self) -> dict[Level, Areas]:
        sizes = np.maximum(np.sum([*self.model.homes.values()], axis=0), 0.5)
        return {
            level: Areas(self.model.cities, sizes / sizes.sum(), level) for level in get_args(Level)
        }
