"""The paper's design: a classifier of words for each language, and a pooled one for the rest."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from geotk.errors import GeotkError
from geotk.records import Record
from geotk.users.classifier import Training, strongest
from geotk.users.linear import (
    LOGISTIC_CELLS,
    Floats,
    Linear,
    fit_logistic,
    fit_majority,
    fit_naive_bayes,
    softmax,
)
from geotk.users.selection import POOLED, folds, in_rich_cities, languages
from geotk.users.table import Labelled, UserTable
from geotk.users.terms import Indices, Sparse, numbered

log = logging.getLogger(__name__)

_FITS = {"nb": fit_naive_bayes, "logistic": fit_logistic, "majority": fit_majority}
_SHARPNESSES = np.geomspace(0.01, 30, 60)
_CALIBRATION_USERS = 1000


@dataclass(frozen=True)
class WordModel:
    words: list[str]
    linear: Linear
    users: int
    sharpness: float = 1.0
    ceiling: float = 1.0  # The most that confidence can be.

    @cached_property
    def columns(self) -> dict[str, int]:
        return numbered(self.words)

    def tempered(self, counts: Sparse) -> Floats:
        """Naive Bayes counts related words as independent, so its scores grow too fast."""
        scores = self.linear.scores(counts)
        if self.linear.normalised:
            return scores
        return np.asarray(scores / np.sqrt(1 + counts.sum(axis=1))[:, None])


def fit_words(data: Labelled, settings: Training) -> WordModel | None:
    """None if the thresholds leave no city."""
    counts, labels = data.table.words.counts, data.labels
    if settings.method == "majority":
        return WordModel([], fit_majority(counts[:, :0], labels), len(labels))
    if data.preselected:
        columns = np.argsort(-np.bincount(counts.indices, minlength=counts.shape[1]), kind="stable")
        columns = columns[: len(np.unique(counts.indices))]
    else:
        columns = settings.selector.select(data).columns
    rows = in_rich_cities(counts[:, columns], labels, settings.selector.min_city_words)
    if not len(columns) or not len(rows):
        return None
    if settings.method == "logistic":
        columns = columns[: LOGISTIC_CELLS // len(np.unique(labels[rows]))]
    linear = _FITS[settings.method](counts[rows][:, columns], labels[rows])
    return WordModel([data.table.words.vocabulary[column] for column in columns], linear, len(rows))


def _fit_calibrated(data: Labelled, settings: Training) -> WordModel | None:
    """With the sharpness and ceiling at which confidence best predicts held-out accuracy."""
    if settings.method == "majority":
        return fit_words(data, settings)
    if not data.preselected:
        settings = replace(settings, selector=settings.selector.fixed(data))
    if not (model := fit_words(data, settings)):
        return None
    tempered, right = [], []
    for training, validation in folds(data, _CALIBRATION_USERS):
        if fitted := fit_words(data.rows(training), settings):
            scores = fitted.tempered(data.table.words.rows(validation).over(fitted.columns))
            tempered.append(scores)
            right += [*(fitted.linear.cities[scores.argmax(axis=1)] == data.labels[validation])]
    trials = [(np.inf, 1.0, model.users / len(data.labels))]
    for sharpness in _SHARPNESSES if right else ():
        sure = np.concatenate([softmax(sharpness * scores).max(axis=1) for scores in tempered])
        ceiling = float(np.clip(sure @ right / (sure @ sure), 0.01, 1))
        trials.append((np.mean((ceiling * sure - right) ** 2), float(sharpness), ceiling))
    _, sharpness, ceiling = min(trials)
    return replace(model, sharpness=sharpness, ceiling=ceiling)


@dataclass(frozen=True)
class PerLanguage:
    models: dict[str, WordModel]
    city_count: int

    @classmethod
    def fit(cls, data: Labelled, settings: Training) -> "PerLanguage":
        models: dict[str, WordModel] = {}
        minimum = f"--min-city-words {settings.selector.min_city_words}"
        for lang, own in (*languages(data, settings.min_users), (POOLED, data)):
            if (
                lang == POOLED
                and len(models) == 1
                and np.isin(data.table.langs, list(models)).all()
            ):
                models[POOLED] = next(iter(models.values()))
            elif model := _fit_calibrated(own, settings):
                models[lang] = model
            elif lang != POOLED:
                log.info("%s gets the pooled model: %s leaves it no city", lang, minimum)
        if POOLED not in models:
            raise GeotkError(
                f"no city has {settings.selector.min_city_words} location-indicative words, so "
                "none is left to train on; lower --min-city-words, or train on more users"
            )
        return cls(models, len(data.cities))

    def _routed(self, table: UserTable) -> Iterator[tuple[WordModel, Indices, Sparse]]:
        routes = np.where(np.isin(table.langs, list(self.models)), table.langs, POOLED)
        for lang in np.unique(routes).tolist():
            model, rows = self.models[lang], np.flatnonzero(routes == lang)
            yield model, rows, table.words.rows(rows).over(model.columns)

    def probabilities(self, table: UserTable) -> Floats:
        result = np.zeros((len(table), self.city_count))
        for model, rows, counts in self._routed(table):
            shares = model.ceiling * softmax(model.sharpness * model.tempered(counts))
            result[np.ix_(rows, model.linear.cities)] = shares
        return result

    def evidence(self, table: UserTable, cities: Indices) -> list[Record]:
        found: list[Record] = [{} for _ in cities]
        for model, rows, counts in self._routed(table):
            linear, features = model.linear, model.linear.features(counts)
            for position, row in enumerate(rows):
                own = features[[position]]
                weights = linear.weights[own.indices].toarray() + linear.per_word
                column = np.searchsorted(linear.cities, cities[row])
                pull = own.data * (weights[:, column] - weights @ softmax(linear.bias))
                words = strongest([model.words[i] for i in own.indices], pull)
                found[row] = {"words": words, "places": [], "contacts": []}
        return found

    def summary(self, lang: str) -> Record:
        model = self.models.get(lang, self.models[POOLED])
        return {
            "model": lang if lang in self.models else POOLED,
            "model_cities": len(model.linear.cities),
            "words": len(model.words),
        }

    def content(self) -> dict[str, Any]:
        return {
            lang: {
                name: getattr(model, name) for name in ("words", "users", "sharpness", "ceiling")
            }
            | {"linear": vars(model.linear)}
            for lang, model in self.models.items()
        }

    @classmethod
    def restore(cls, content: dict[str, Any], city_count: int) -> "PerLanguage":
        models = {
            lang: WordModel(**parts | {"linear": Linear(**parts["linear"])})
            for lang, parts in content.items()
        }
        return cls(models, city_count)
