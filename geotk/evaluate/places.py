"""Scores for toponyms and their coordinates."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from geotk.evaluate.measures import MAX_ERROR_KM, calibration_error, f1, intervals, ratio
from geotk.evaluate.settings import Scoring, signature
from geotk.gazetteer.distance import NEAR_KM, distance_km
from geotk.records import Record, number_of, point_of, required, wrong_type
from geotk.text.language_codes import UNDETERMINED, language_code
from geotk.text.spans import Span

_AVERAGED = ("precision", "recall", "f1", "acc_161", "median_km", "auc", "calibration_error")


class Toponym(NamedTuple):
    span: Span
    point: tuple[float, float] | None
    fields: Record


class Document(NamedTuple):
    lang: str
    gold: int
    matched: int
    errors_km: list[float]
    confidences: list[float]
    right: list[bool]


def toponyms(record: Record, field: str) -> list[Toponym]:
    items = required(record, field) if field == "gold" else record.get(field) or []
    if not isinstance(items, list) or not all(
        isinstance(item, dict) and type(item.get("start")) is type(item.get("end")) is int
        for item in items
    ):
        raise wrong_type(field, "a list of objects with start and end", items)
    found = (Toponym(Span(item["start"], item["end"]), point_of(item), item) for item in items)
    return sorted(found, key=lambda toponym: toponym.span)


def matches(gold: Sequence[Toponym], found: Sequence[Toponym], overlap: bool) -> dict[int, int]:
    """For each found toponym that has one, its gold toponym. Exact matches are made first."""
    unclaimed: dict[Span, list[int]] = {}
    for index, toponym in enumerate(gold):
        unclaimed.setdefault(toponym.span, []).append(index)
    pairs = {i: unclaimed[t.span].pop(0) for i, t in enumerate(found) if unclaimed.get(t.span)}
    if overlap:
        rest = sorted(index for indices in unclaimed.values() for index in indices)
        longest = max((t.span.end - t.span.start for t in gold), default=0)
        for i, (span, _, _) in enumerate(found):
            first, stop = (
                bisect_left(rest, at, key=lambda g: gold[g].span.start)
                for at in (span.start - longest, span.end)
            )
            near = [
                position
                for position in range(first, stop)
                if gold[rest[position]].span.overlaps(span)
            ]
            if i not in pairs and near:
                pairs[i] = rest.pop(near[0])
    return pairs


def error_km(gold: Toponym, found: Toponym) -> float | None:
    """None if the gold toponym has no coordinates to compare with."""
    if gold.point is None:
        return None
    geonameid = gold.fields.get("geonameid")
    if geonameid is not None and str(geonameid) == str(found.fields.get("geonameid")):
        return 0.0
    return float(distance_km(*gold.point, *found.point)) if found.point else MAX_ERROR_KM


def read(record: Record, scoring: Scoring) -> Document:
    gold, found = toponyms(record, "gold"), toponyms(record, "places")
    pairs = matches(gold, found, scoring.match == "overlap")
    errors = {i: km for i, g in pairs.items() if (km := error_km(gold[g], found[i])) is not None}
    confidences = [number_of(toponym.fields, "confidence") for toponym in found]
    return Document(
        language_code(record.get("lang")) or UNDETERMINED,
        len(gold),
        len(pairs),
        list(errors.values()),
        [math.nan if confidence is None else confidence for confidence in confidences],
        [i in pairs and (not t.point or errors.get(i, 0) <= NEAR_KM) for i, t in enumerate(found)],
    )


def _micro(documents: Sequence[Document]) -> Record:
    matched = sum(document.matched for document in documents)
    right = [flag for document in documents for flag in document.right]
    precision, recall = ratio(matched, len(right)), ratio(matched, sum(d.gold for d in documents))
    km = np.array([error for document in documents for error in document.errors_km])
    return {
        "precision": precision,
        "recall": recall,
        "f1": f1(precision, recall),
        "acc_161": np.mean(km <= NEAR_KM) if len(km) else None,
        "median_km": np.median(km) if len(km) else None,
        "auc": np.mean(np.log1p(km)) / math.log(MAX_ERROR_KM + 1) if len(km) else None,
        "calibration_error": calibration_error(
            [c for d in documents for c in d.confidences], right
        ),
    }


def _macro(documents: Sequence[Document]) -> Record:
    langs = sorted({document.lang for document in documents if document.gold or document.right})
    scores = [_micro([d for d in documents if d.lang == lang]) for lang in langs] or [
        _micro(documents)
    ]
    known = {name: [s[name] for s in scores if s[name] is not None] for name in _AVERAGED}
    return {name: np.mean(values) if values else None for name, values in known.items()}


def score(documents: Sequence[Document], scoring: Scoring) -> Iterator[Record]:
    for averaging in scoring.averagings or ("micro",):
        average = _macro if averaging == "macro" else _micro
        km = np.array([error for document in documents for error in document.errors_km])
        line = {
            "n": len(documents),
            "n_gold": sum(document.gold for document in documents),
            "n_predicted": sum(len(document.right) for document in documents),
            "n_located": len(km),
            "averaging": averaging,
            **average(documents),
            **{
                f"acc_{limit:g}": np.mean(km <= limit) if len(km) else None
                for limit in scoring.within
            },
        }
        if scoring.bootstrap:

            def measure(rows: NDArray[np.intp], macro: bool = averaging == "macro") -> Record:
                return (_macro if macro else _micro)([documents[row] for row in rows])

            line["intervals"] = intervals(len(documents), measure, _AVERAGED[:5], scoring.bootstrap)
        yield line | {
            "signature": signature(
                task="places", match=scoring.match, averaging=averaging, bootstrap=scoring.bootstrap
            )
        }
