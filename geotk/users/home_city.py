"""From posts to users, each with the city where most of their posts were made."""

import hashlib
import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from geotk.geo.city import City
from geotk.geo.partition import Partition
from geotk.records import (
    Dropped,
    Outcome,
    Record,
    number_of,
    optional_text,
    point_fault,
    text_of,
    user_of,
)
from geotk.text.language import MIN_CONFIDENCE, identify
from geotk.text.language_codes import UNDETERMINED, language_code
from geotk.users.grouping import grouped

MAX_TEXTS = 5000
_FULL_VOTE_CHARS = 80


class Post(NamedTuple):
    user: str
    text: str
    lang: str
    vote: float  # How much the post says about its author's language.
    point: tuple[float, float] | None
    city: City | None
    handle: str | None
    location: str | None
    fault: str | None  # Why its coordinates are no geotag.


def check_post(record: Record) -> None:
    user_of(record)
    text_of(record)
    optional_text(record, "handle")
    optional_text(record, "location")


@dataclass(frozen=True)
class HomeCities:
    """With no partition, posts are only grouped, and their coordinates are never read."""

    partition: Partition | None
    max_texts: int = MAX_TEXTS
    per_language: bool = False
    keep_unresolved: bool = False
    paper: bool = False

    def check(self, record: Record) -> None:
        check_post(record)
        number_of(record, "lat")
        number_of(record, "lon")

    def read(self, records: list[Record]) -> list[Post]:
        geotags = [_geotag(record) if self.partition else None for record in records]
        points = [geotag if isinstance(geotag, tuple) else None for geotag in geotags]
        located: Iterator[City | None] = iter(())
        if self.partition and any(points):
            located = iter(self.partition.locate(*np.array([p for p in points if p]).T))
        return [
            Post(
                str(record["user"]),
                record["text"],
                lang,
                confidence * min(len(record["text"]) + 1, _FULL_VOTE_CHARS),
                point,
                point and next(located),
                record.get("handle"),
                record.get("location"),
                geotag if isinstance(geotag, str) else None,
            )
            for record, point, geotag, (lang, confidence) in zip(
                records, points, geotags, self._languages(records), strict=True
            )
        ]

    def _languages(self, records: list[Record]) -> list[tuple[str, float]]:
        codes = [language_code(record.get("lang")) for record in records]
        unknown = [record["text"] for record, code in zip(records, codes, strict=True) if not code]
        found = iter(identify(unknown, self.paper))
        languages = []
        for record, code in zip(records, codes, strict=True):
            lang, confidence = (code, record.get("lang_confidence")) if code else next(found)
            confidence = (
                round(confidence, 4) if type(confidence) is float and 0 < confidence < 1 else 1.0
            )
            languages.append(
                (lang if code or confidence >= MIN_CONFIDENCE else UNDETERMINED, confidence)
            )
        return languages

    def users(self, batches: Iterable[list[Post]], notes: Counter[str]) -> Iterator[Outcome]:
        """Users in the order of their first posts. Posts left out are counted in `notes`."""
        for posts in grouped(batches):
            notes.update(post.fault for post in posts if post.fault)
            if self.paper:
                notes["posts with no geotag"] += sum(post.point is None for post in posts)
            usable = [post for post in posts if post.point] if self.paper else posts
            distinct: dict[str, Post] = {}
            for post in usable:
                if post.text not in distinct or (post.point and not distinct[post.text].point):
                    distinct[post.text] = post
            notes["duplicate posts"] += len(usable) - len(distinct)
            by_language: dict[str | None, list[Post]] = {}
            for post in distinct.values():
                by_language.setdefault(
                    post.lang if self.per_language or self.paper else None, []
                ).append(post)
            profile = {
                name: value
                for post in posts
                for name in ("handle", "location")
                if (value := getattr(post, name))
            }
            if not usable:
                yield Dropped("user with no geotag")
            for group in by_language.values():
                user = self._user(group, notes)
                if isinstance(user, dict) and len(by_language) > 1:
                    user["user_geotagged"] = sum(bool(post.point) for post in distinct.values())
                yield user | profile if isinstance(user, dict) else user

    def _user(self, posts: list[Post], notes: Counter[str]) -> Outcome:
        tagged = [post for post in posts if post.point]
        # Counter keeps first-seen order among equals, which is the paper's rule for ties.
        home = Counter(post.city for post in tagged).most_common(1)[0][0] if tagged else None
        if home is None and self.partition and not self.keep_unresolved:
            return Dropped("user with no home city" if tagged else "user with no geotag")
        texts = [post.text for post in posts]
        user: Record = {"user": posts[0].user, "lang": _main_language(posts)}
        if self.partition:
            lat, lon = _centre([post.point for post in tagged if post.point and post.city == home])
            user |= {"city": home and home._asdict(), "lat": lat, "lon": lon}
        user["n_posts"] = len(posts)
        if self.partition:
            user["n_geotagged"] = len(tagged)
        notes["posts past --max-texts"] += max(len(texts) - self.max_texts, 0)
        user["texts"] = _sample(texts, self.max_texts)
        return user


def _geotag(record: Record) -> tuple[float, float] | str | None:
    """The post's point, or what is wrong with the coordinates that it has."""
    lat, lon = number_of(record, "lat"), number_of(record, "lon")
    if lat is None or lon is None:
        return "posts with empty or NaN coordinates" if "lat" in record or "lon" in record else None
    if fault := point_fault(lat, lon) or ("coordinates (0, 0)" if lat == lon == 0 else None):
        return f"posts with {fault}"
    return lat, lon


def _main_language(posts: list[Post]) -> str:
    votes: dict[str, float] = {}
    for post in posts:
        if post.lang != UNDETERMINED:
            votes[post.lang] = votes.get(post.lang, 0) + post.vote
    return max(votes, key=votes.__getitem__, default=UNDETERMINED)


def _centre(points: list[tuple[float, float]]) -> tuple[float | None, float | None]:
    if not points:
        return None, None
    first = points[0][1]
    lon = first + sum(math.remainder(lon - first, 360) for _, lon in points) / len(points)
    return round(sum(lat for lat, _ in points) / len(points), 5), round(math.remainder(lon, 360), 5)


def _sample(texts: list[str], size: int) -> list[str]:
    """The texts with the smallest hashes, in their order: the same whatever order they came in."""
    if len(texts) <= size:
        return texts
    kept = set(heapq.nsmallest(size, texts, key=_digest))
    return [text for text in texts if text in kept]


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).digest()
