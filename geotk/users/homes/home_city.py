"""From posts to users, each with the city where most of their posts were made."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geotk.gazetteer.partition import NO_CITY, Partition
from geotk.models.host import Host
from geotk.records import Dropped, Outcome, Record, number_of
from geotk.text.language_codes import UNDETERMINED
from geotk.users.homes.grouping import Columns, grouped, rows_of
from geotk.users.homes.posts import NO_IDENTITY, PROFILE, Posts, check_post, read_posts
from geotk.users.numbering import Indices, Numbering, hashes

MAX_TEXTS = 5000


@dataclass(frozen=True)
class HomeCities:
    """With no partition, posts are only grouped, and their coordinates are never read."""

    host: Host
    partition: Partition | None
    max_texts: int = MAX_TEXTS
    per_language: bool = False
    keep_unresolved: bool = False
    paper: bool = False

    def check(self, record: Record) -> None:
        check_post(record)
        number_of(record, "lat")
        number_of(record, "lon")

    def read(self, records: list[Record]) -> Posts:
        return read_posts(self.host, records, self.partition, self.paper)

    def users(self, batches: Iterable[Posts], notes: Counter[str]) -> Iterator[Outcome]:
        """Users in the order of their first posts. Posts left out are counted in `notes`."""
        numbering = Numbering()

        def numbered() -> Iterator[Columns]:
            for batch in batches:
                notes.update(batch.faults)
                yield batch.columns | {"user": numbering.numbers(batch.users)}

        names: list[str] = []
        for posts in grouped(numbered()):
            names = names or numbering.take_keys()
            first, last = posts["user"][[0, -1]]
            profiles = [{"user": name} for name in names[first : last + 1]]
            posts["user"] -= first
            for field in PROFILE:
                given = np.flatnonzero(posts[field])
                for user, value in zip(posts["user"][given], posts[field][given], strict=True):
                    profiles[user][field] = value
            if self.paper:
                untagged = np.isnan(posts["lat"])
                notes["posts with no geotag"] += int(untagged.sum())
                posts = rows_of(posts, ~untagged)
                lost = len(profiles) - len(np.unique(posts["user"]))
                yield from [Dropped("user with no geotag")] * lost
            distinct = _distinct(posts)
            notes["duplicate posts"] += len(posts["user"]) - len(distinct)
            if len(distinct):
                yield from self._records(rows_of(posts, distinct), profiles, notes)

    def _records(
        self, posts: Columns, profiles: list[Record], notes: Counter[str]
    ) -> Iterator[Outcome]:
        langs, tagged = posts["lang"].view(np.uint32), ~np.isnan(posts["lat"])
        groups, firsts = _pairs(posts["user"], langs * (self.per_language or self.paper))
        owners, count = posts["user"][firsts], len(firsts)
        known = posts["lang"] != UNDETERMINED.encode()
        main = _commonest(groups[known], langs[known], posts["vote"][known], count, 0)
        homes = _commonest(groups[tagged], posts["city"][tagged], None, count, NO_CITY)
        at_home = tagged & (posts["city"] == homes[groups])
        centres = _centres(groups[at_home], posts["lat"][at_home], posts["lon"][at_home], count)
        geotagged = np.bincount(groups[tagged], minlength=count)
        totals = np.where(np.bincount(owners) > 1, np.bincount(owners, geotagged), -1).astype(int)
        texts = posts["text"][np.argsort(groups, kind="stable")].tolist()
        ends = np.cumsum(np.bincount(groups))
        columns = (owners, main.view("S4").astype(str), homes, geotagged, totals[owners], ends)
        start = 0
        for centre, owner, lang, home, located, total, end in zip(
            centres, *(column.tolist() for column in columns), strict=True
        ):
            own, start = texts[start:end], end
            user: Record = {"user": profiles[owner]["user"], "lang": lang or UNDETERMINED}
            if not self.partition:
                user["n_posts"] = len(own)
            elif home != NO_CITY or self.keep_unresolved:
                user["city"] = None if home == NO_CITY else self.partition.city(home)._asdict()
                user["lat"], user["lon"] = centre
                user["n_posts"], user["n_geotagged"] = len(own), located
            else:
                yield Dropped("user with no home city" if located else "user with no geotag")
                continue
            if len(own) > self.max_texts:
                notes["posts past --max-texts"] += len(own) - self.max_texts
                own = _sample(own, self.max_texts)
            user["texts"] = own
            if total >= 0:
                user["user_geotagged"] = total
            yield user | profiles[owner]


def _pairs(one: NDArray[Any], other: NDArray[Any]) -> tuple[Indices, Indices]:
    """Each row's pair of values, numbered in the order they first come, and those first rows."""
    keys = one.astype(np.int64) << 33 | (other.astype(np.int64) + 1)
    _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    return np.argsort(order)[numbers], firsts[order]


def _distinct(posts: Columns) -> Indices:
    """A row for each post: its first copy with a geotag, else its first."""
    numbers = np.unique(posts["identity"], return_inverse=True)[1]
    unknown = np.flatnonzero(posts["identity"] == NO_IDENTITY)
    numbers[unknown] = len(numbers) + unknown
    copies, firsts = _pairs(posts["user"], numbers)
    tagged = np.flatnonzero(~np.isnan(posts["lat"]))
    located, earliest = np.unique(copies[tagged], return_index=True)
    firsts[located] = tagged[earliest]
    return firsts


def _commonest(
    groups: Indices, values: NDArray[Any], weights: NDArray[Any] | None, count: int, default: int
) -> NDArray[Any]:
    """Each group's value with the most weight. A tie goes to the first, as in the paper."""
    pairs, firsts = _pairs(groups, values)
    ranked = firsts[np.argsort(-np.bincount(pairs, weights), kind="stable")]
    present, best = np.unique(groups[ranked], return_index=True)
    chosen = np.full(count, default, values.dtype)
    chosen[present] = values[ranked[best]]
    return chosen


def _centres(
    groups: Indices, lat: NDArray[Any], lon: NDArray[Any], count: int
) -> Iterator[tuple[float | None, float | None]]:
    """Longitudes are measured from each group's first, so that the date line is no seam."""
    present, firsts = np.unique(groups, return_index=True)
    origins = np.zeros(count)
    origins[present] = lon[firsts]
    east = lon - origins[groups]
    east -= 360 * np.rint(east / 360)
    sums = (np.bincount(groups, values, count).tolist() for values in (None, lat, east))
    for origin, size, north, across in zip(origins.tolist(), *sums, strict=True):
        if size:
            yield round(north / size, 5), round(math.remainder(origin + across / size, 360), 5)
        else:
            yield None, None


def _sample(texts: list[str], size: int) -> list[str]:
    """The texts with the smallest hashes, in their order: the same whatever order they came in."""
    kept = np.argsort(hashes(texts), kind="stable")[:size]
    return [texts[row] for row in np.sort(kept).tolist()]
