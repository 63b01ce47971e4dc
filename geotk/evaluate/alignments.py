"""Scores for word alignments, after Och and Ney (2000)."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from geotk.evaluate.measures import ratio
from geotk.evaluate.settings import Scoring, signature
from geotk.records import Record, integer_rows


class Counts(NamedTuple):
    links: int
    sure: int
    sure_found: int
    possible_found: int


def read(record: Record, scoring: Scoring) -> Counts:
    links, sure = (set(map(tuple, integer_rows(record, name, 2))) for name in ("links", "sure"))
    possible = integer_rows(record, "possible", 2) if record.get("possible") else []
    allowed = sure | set(map(tuple, possible))
    return Counts(len(links), len(sure), len(links & sure), len(links & allowed))


def score(pairs: Sequence[Counts], scoring: Scoring) -> Iterator[Record]:
    total = Counts(*map(sum, zip(*pairs, strict=True)))
    yield {
        "n": len(pairs),
        "precision": ratio(total.possible_found, total.links),
        "recall": ratio(total.sure_found, total.sure),
        "aer": 1 - ratio(total.sure_found + total.possible_found, total.links + total.sure),
        "signature": signature(task="alignments"),
    }
