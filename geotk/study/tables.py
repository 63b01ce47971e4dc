"""The paper's tables and figure, a record for each row."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np
from scipy import stats

from geotk.evaluate.measures import rounded
from geotk.evaluate.users import AVERAGINGS
from geotk.records import Record
from geotk.study.experiments import MEASURES, Language

type Studied = dict[str, list[Language]]  # By collection.

_MIN_LANGUAGES = 3
_FIGURE_CITIES = (1, 2, 5, 10, 20, 50, 100)


def tables(studied: Studied) -> Iterator[Record]:
    scored = {
        name: [lang for lang in languages if not lang.skipped]
        for name, languages in studied.items()
    }
    parts: dict[str, tuple[str, Iterable[Record]]] = {
        "1": ("Table 1: the collections", _rows(studied, lambda lang: lang.description)),
        "skipped": ("Languages with too few users to study", _skipped(studied)),
        "figure1": ("Figure 1: cumulative share of users over cities", _figure(scored)),
        "2": ("Table 2: agreement between the measures' rankings", _agreements(scored, MEASURES)),
        "3": ("Table 3: slope of each measure against the share of users", _rows(scored, _slopes)),
        "4": (
            "Table 4: accuracy by language",
            _rows(scored, lambda lang: {m: lang.scores[m] for m in MEASURES}),
        ),
        "4b": ("Table 4: agreement between collections", _between_collections(scored, ["acc"])),
        "5": ("Table 5: what goes with each measure", _correlations(scored, MEASURES)),
        "6": (
            "Table 6: the majority class against the classifier",
            _rows(scored, _against_majority),
        ),
        "7": ("Table 7: what goes with precision", _correlations(scored, _averaged("precision"))),
        "8": ("Table 8: agreement between averagings", _between_averagings(scored)),
        "8b": (
            "Table 8: agreement between collections",
            _between_collections(scored, _averaged("precision") + _averaged("recall")),
        ),
    }
    for key, (title, rows) in parts.items():
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # A constant column has no correlation, and gives null.
            finished = [
                {"table": key.removesuffix("b"), "title": title} | rounded(row) for row in rows
            ]
        yield from finished


def _rows(studied: Studied, fields: Callable[[Language], Record]) -> Iterator[Record]:
    for name, languages in studied.items():
        yield from (
            {"collection": name, "lang": language.lang} | fields(language) for language in languages
        )


def _skipped(studied: Studied) -> Iterator[Record]:
    return (row for row in _rows(studied, lambda lang: {"reason": lang.skipped}) if row["reason"])


def _figure(scored: Studied) -> Iterator[Record]:
    def points(language: Language) -> Record:
        shares = language.cumulative_share
        marks = {f"top_{n}": shares[min(n, len(shares)) - 1] for n in _FIGURE_CITIES}
        return marks | {"cumulative_share": shares}

    return _rows(scored, points)


def _averaged(measure: str) -> list[str]:
    return [f"{averaging}_{measure}" for averaging in AVERAGINGS]


def _known(value: float) -> float | None:
    return None if np.isnan(value) else float(value)


def _tau(one: Sequence[float], other: Sequence[float]) -> Record:
    tau, p_value = stats.kendalltau(one, other) if len(one) >= _MIN_LANGUAGES else (np.nan, np.nan)
    return {"languages": len(one), "tau_b": _known(tau), "p_value": _known(p_value)}


def _ranked(languages: list[Language], measure: str) -> list[float]:
    """Higher is better, so an error counts downward."""
    return [
        language.scores[measure] * (-1 if measure.endswith("_km") else 1) for language in languages
    ]


def _agreements(scored: Studied, measures: Sequence[str]) -> Iterator[Record]:
    for name, languages in scored.items():
        for one, other in combinations(measures, 2):
            yield {"collection": name, "measure": one, "other": other} | _tau(
                _ranked(languages, one), _ranked(languages, other)
            )


def _between_averagings(scored: Studied) -> Iterator[Record]:
    for measure in ("precision", "recall"):
        yield from _agreements(scored, _averaged(measure))


def _between_collections(scored: Studied, measures: Sequence[str]) -> Iterator[Record]:
    for one, other in combinations(scored, 2):
        sides = [{language.lang: language for language in scored[name]} for name in (one, other)]
        shared = sorted(sides[0].keys() & sides[1].keys())
        for measure in measures:
            rankings = (_ranked([side[lang] for lang in shared], measure) for side in sides)
            yield {"collection": one, "other": other, "measure": measure} | _tau(*rankings)


def _slopes(language: Language) -> Record:
    shares = [sample["share"] for sample in language.samples]
    return {"samples": len(shares)} | {
        measure: stats.linregress(shares, [s[measure] for s in language.samples]).slope
        if len(set(shares)) > 1
        else None
        for measure in MEASURES
    }


def _against_majority(language: Language) -> Record:
    return {
        f"{method}_{averaging}": scores[f"{averaging}_precision"]
        for averaging in ("micro", "macro")
        for method, scores in (("majority", language.majority), (language.method, language.scores))
    }


def _correlations(scored: Studied, measures: Sequence[str]) -> Iterator[Record]:
    for name, languages in scored.items():
        for feature in languages[0].features if languages else ():
            for measure in measures:
                columns = [
                    [lang.features[feature] for lang in languages],
                    [lang.scores[measure] for lang in languages],
                ]
                r, p_value = (
                    stats.pearsonr(*columns)
                    if len(languages) >= _MIN_LANGUAGES
                    else (np.nan, np.nan)
                )
                yield {
                    "collection": name,
                    "feature": feature,
                    "measure": measure,
                    "languages": len(languages),
                    "r": _known(r),
                    "r2": _known(r * r),
                    "p_value": _known(p_value),
                    "significance": next(
                        (level for level in (0.01, 0.05) if p_value < level), None
                    ),
                }
