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

_WITH_INTERVALS = ("precision", "recall", "f1", "acc_161", "median_km")
_SURE = 0.8  # The confidence from which a place counts as sure.
_COVERAGES = (50, 75, 90)


class Toponym(NamedTuple):
    span: Span
    point: tuple[float, float] | None
    fields: Record


class Located(NamedTuple):
    """A matched span whose gold has coordinates."""

    km: float
    km_by_within: float  # With `within` standing in for a place that has no coordinates.
    confidence: float  # NaN without coordinates.


class Document(NamedTuple):
    lang: str
    gold: int
    matched: int
    located: list[Located]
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


def _error_by_within(gold: Toponym, found: Toponym) -> float:
    area = found.fields.get("within")
    km = (
        error_km(gold, Toponym(found.span, point_of(area), area))
        if isinstance(area, dict)
        else None
    )
    return MAX_ERROR_KM if km is None else km


def read(record: Record, scoring: Scoring) -> Document:
    gold, found = toponyms(record, "gold"), toponyms(record, "places")
    pairs = matches(gold, found, scoring.match == "overlap")
    errors = {i: km for i, g in pairs.items() if (km := error_km(gold[g], found[i])) is not None}
    given = (number_of(toponym.fields, "confidence") for toponym in found)
    confidences = [math.nan if confidence is None else confidence for confidence in given]
    located = [
        Located(km, km, confidences[i])
        if found[i].point
        else Located(km, min(km, _error_by_within(gold[pairs[i]], found[i])), math.nan)
        for i, km in errors.items()
    ]
    return Document(
        language_code(record.get("lang")) or UNDETERMINED,
        len(gold),
        len(pairs),
        located,
        confidences,
        [i in pairs and (not t.point or errors.get(i, 0) <= NEAR_KM) for i, t in enumerate(found)],
    )


def _micro(documents: Sequence[Document]) -> Record:
    matched = sum(document.matched for document in documents)
    right = [flag for document in documents for flag in document.right]
    precision, recall = ratio(matched, len(right)), ratio(matched, sum(d.gold for d in documents))
    km, km_by_within, confidence = _located(documents)
    is_right, is_sure = km <= NEAR_KM, confidence >= _SURE
    # Those without coordinates come last, and equal confidences in the order read.
    surest_first = is_right[np.argsort(-confidence, kind="stable")]
    return {
        "precision": precision,
        "recall": recall,
        "f1": f1(precision, recall),
        "acc_161": _share(is_right),
        "acc_161_within": _share(km_by_within <= NEAR_KM),
        "median_km": np.median(km) if len(km) else None,
        "auc": np.mean(np.log1p(km)) / math.log(MAX_ERROR_KM + 1) if len(km) else None,
        "calibration_error": calibration_error(
            [c for d in documents for c in d.confidences], right
        ),
        "sure": _share(is_sure),
        "sure_wrong": _share(~is_right[is_sure]),
        **{
            f"acc_161_top{percent}": _share(surest_first[: math.ceil(len(km) * percent / 100)])
            for percent in _COVERAGES
        },
    }


def _located(documents: Sequence[Document]) -> NDArray[np.float64]:
    """A row for each field of Located."""
    rows = [located for document in documents for located in document.located]
    return np.array(rows, np.float64).reshape(-1, len(Located._fields)).T


def _share(flags: NDArray[np.bool_]) -> float | None:
    return float(flags.mean()) if len(flags) else None


def _macro(documents: Sequence[Document]) -> Record:
    langs = sorted({document.lang for document in documents if document.gold or document.right})
    scores = [_micro([d for d in documents if d.lang == lang]) for lang in langs] or [
        _micro(documents)
    ]
    known = {name: [s[name] for s in scores if s[name] is not None] for name in scores[0]}
    return {name: np.mean(values) if values else None for name, values in known.items()}


def score(documents: Sequence[Document], scoring: Scoring) -> Iterator[Record]:
    for averaging in scoring.averagings or ("micro",):
        average = _macro if averaging == "macro" else _micro
        km = _located(documents)[0]
        line = {
            "n": len(documents),
            "n_gold": sum(document.gold for document in documents),
            "n_predicted": sum(len(document.right) for document in documents),
            "n_located": len(km),
            "averaging": averaging,
            **average(documents),
            **{f"acc_{limit:g}": _share(km <= limit) for limit in scoring.within},
        }
        if scoring.bootstrap:

            def measure(rows: NDArray[np.intp], macro: bool = averaging == "macro") -> Record:
                return (_macro if macro else _micro)([documents[row] for row in rows])

            line["intervals"] = intervals(
                len(documents), measure, _WITH_INTERVALS, scoring.bootstrap
            )
        yield line | {
            "signature": signature(
                task="places", match=scoring.match, averaging=averaging, bootstrap=scoring.bootstrap
            )
        }
