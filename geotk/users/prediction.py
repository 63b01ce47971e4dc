"""The `predict` command's work on records."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress, islice
from typing import Any, get_args

import numpy as np

from geotk.gazetteer.city import Level
from geotk.records import Record
from geotk.users.areas import Areas
from geotk.users.classifier import BATCH_CELLS, Scored
from geotk.users.homes.home_city import HomeCities
from geotk.users.homes.posts import Posts, check_post
from geotk.users.matrices import Floats
from geotk.users.model import UserModel
from geotk.users.numbering import hashes, positions
from geotk.users.user_table import UserTable

_GROUPED_USERS = 1000
_SUPPORTED = 0.5  # An answer that is likelier right than wrong.
_SURE_COUNTRY = 0.7  # The wrong country is the worst error, so it takes more.


def is_post(record: Record) -> bool:
    if "text" not in record and "location" in record:
        return False
    return record.get("texts") is None and record.get("liw") is None


@dataclass(frozen=True)
class Predictor:
    """With no `level`, each user gets the finest one at which an answer is supported."""

    model: UserModel
    level: Level | None = "city"
    min_confidence: float = 0
    top: int = 0
    explain: bool = False

    def check(self, record: Record) -> None:
        check_post(record) if is_post(record) else self.model.tabulator.check(_as_user(record))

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

    def scored(self, users: list[Record]) -> Iterator[tuple[list[Record], UserTable, Scored]]:
        """As many users at a time as fit in memory, with their probability of each city."""
        step = max(BATCH_CELLS // len(self.model.cities), 1)
        for start in range(0, len(users), step):
            some = users[start : start + step]
            table = self.model.tabulator.table(list(map(_as_user, some)))
            yield some, table, self.model.score(table)

    def annotate(self, users: list[Record]) -> list[Record]:
        for batch in self.scored(users):
            self._annotate(*batch)
        return users

    def _annotate(self, users: list[Record], table: UserTable, scored: Scored) -> None:
        summed = {level: areas.summed(scored.by_city) for level, areas in self._areas.items()}
        rows = zip(*(self._areas[level].chances(summed[level]) for level in summed), strict=True)
        chosen = []
        for row, (user, own) in enumerate(zip(users, rows, strict=True)):
            chances = dict(zip(summed, own, strict=True))
            supported = self.level or self._finest_supported(chances)
            if not (self.model.users or scored.has_evidence[row]):
                supported = None  # With no training users, there is no commonest city to guess.
            level = supported or "country"
            found, city = self._candidates(level, summed[level][row], scored.by_city[row])
            is_sure = supported and found[0]["confidence"] >= self.min_confidence
            for stale in ("candidates", "evidence", "in_training"):
                user.pop(stale, None)
            user["predicted"] = found[0] if is_sure else None
            user["countries"] = {
                code: share for *_, code, _, _, share, _ in chances["country"] if code
            }
            user["chances"] = chances if scored.has_evidence[row] else None
            user["used"] = [
                s for s in self.model.classifier.uses if s != "profiles" or user.get("location")
            ]
            if self.top:
                user["candidates"] = found
            chosen.append(city)
        for user in compress(users, positions(self.model.trained_on, hashes(table.users)) >= 0):
            user["in_training"] = True
        if self.explain:
            for user, items in zip(
                users, self.model.classifier.evidence(table, np.array(chosen)), strict=True
            ):
                user["evidence"] = items

    def _finest_supported(self, chances: dict[Level, list[tuple[Any, ...]]]) -> Level | None:
        best = {level: rows[0][-2] if rows else 0 for level, rows in chances.items()}
        if best["country"] < (self.min_confidence or _SURE_COUNTRY):
            return None
        return next(level for level in best if best[level] >= (self.min_confidence or _SUPPORTED))

    def _candidates(
        self, level: Level, by_area: Floats, by_city: Floats
    ) -> tuple[list[Record], int]:
        """The best areas of a level, and the likeliest city of the first."""
        areas = self._areas[level]
        merits = by_area * self.balance if self.model.balance else by_area
        order = (
            np.argsort(-merits, kind="stable")[: self.top] if self.top > 1 else [merits.argmax()]
        )
        order = [order[0], *(area for area in order[1:] if by_area[area])]
        cities = [areas.likeliest_city(int(area), by_city) for area in order]
        marks = {} if self.level == "city" else {"level": level}
        pairs = zip(cities, order, strict=True)
        return [areas.fields(city, by_area[area]) | marks for city, area in pairs], cities[0]

    @cached_property
    def _areas(self) -> dict[Level, Areas]:
        """From the finest level to the coarsest."""
        return {
            level: Areas(self.model.cities, self.model.classifier.prior, level)
            for level in get_args(Level)
        }

    @cached_property
    def balance(self) -> Floats:
        """Dividing by a power of each area's size lets small ones win more often."""
        sizes = np.bincount(
            self._areas[self.level or "city"].of_city, sum(self.model.homes.values())
        )
        return np.asarray(sizes.clip(1) ** -self.model.balance)


def _as_user(record: Record) -> Record:
    """A row with a profile's location and nothing else is a user too."""
    is_profile = record.get("texts") is None and record.get("liw") is None
    return {"user": "-"} | record | {"texts": []} if is_profile else record
