"""Splitting users into training and test sets by a hash of their names."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from geotk.errors import RecordError
from geotk.gazetteer.city import city_of
from geotk.records import Dropped, Outcome, Record, number_of, user_of
from geotk.storage.spool import Spool


def share_of(user: str, purpose: str) -> float:
    """A number in [0, 1) that depends on the user's name and the purpose alone."""
    name = user.encode("utf-8", "surrogatepass")
    digest = hashlib.blake2b(name, digest_size=6, person=purpose.encode()).digest()
    return int.from_bytes(digest) / 2**48


@dataclass(frozen=True)
class Holdout:
    part: Literal["train", "test"]
    fraction: float = 0.2
    min_posts: int = 10

    @property
    def too_few_posts(self) -> str:
        return f"under --min-posts {self.min_posts} geotagged posts"

    def draws(self, user: str) -> bool:
        return share_of(user, "holdout") < self.fraction

    def check(self, record: Record) -> None:
        user_of(record)
        city_of(record)
        self._posts(record)
        if record.get("liw") is not None and record.get("texts") is None:
            raise RecordError(
                '"liw" was chosen with the test users in view, and there are no "texts" to choose '
                "it from again; run holdout before select-liw"
            )

    def annotate(self, records: list[Record]) -> list[Outcome]:
        return [self._outcome(r, self.draws(user_of(r))) for r in records]

    def stratified(self, batches: Iterable[list[Record]]) -> Iterator[Outcome]:
        """Take the same share of each city's users, which needs them all in hand."""
        spool: Spool[list[Record]] = Spool()
        strata: dict[str, set[str]] = defaultdict(set)
        for batch in batches:
            spool.append(batch)
            for record in batch:
                if self._posts(record) >= self.min_posts:
                    strata[getattr(city_of(record), "id", "")].add(user_of(record))
        drawn: set[str] = set()
        for city, users in strata.items():
            count = int(self.fraction * len(users) + share_of(city, "rounding"))
            drawn.update(sorted(users, key=lambda user: share_of(user, "holdout"))[:count])
        return (
            self._outcome(record, user_of(record) in drawn) for batch in spool for record in batch
        )

    def _posts(self, record: Record) -> float:
        """A user with a record for each language is judged on all of them, to stay in one part."""
        for field in ("user_geotagged", "n_geotagged", "n_posts"):
            if (count := number_of(record, field)) is not None:
                return count
        if isinstance(record.get("texts"), list):
            return len(record["texts"])
        if self.min_posts > 1:
            raise RecordError(
                'no "n_geotagged" field; holdout takes the users that home-city writes'
            )
        return 1

    def _outcome(self, record: Record, is_drawn: bool) -> Outcome:
        qualifies = self._posts(record) >= self.min_posts
        if (is_drawn and qualifies) == (self.part == "test"):
            # Words chosen before the split know the test users' homes; `train` chooses them anew.
            record.pop("liw", None)
            return record
        if self.part == "train":
            return Dropped("test user")
        return Dropped("training user" if qualifies else self.too_few_posts)
