"""The paper's design: a classifier of words for each language, and a pooled one for the rest."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geotk.errors import GeotkError
from geotk.records import Record
from geotk.users.classifier import Homes, Scored, Training, strongest
from geotk.users.linear.classifiers import (
    LOGISTIC_CELLS,
    Linear,
    fit_logistic,
    fit_majority,
    fit_naive_bayes,
    softmax,
)
from geotk.users.matrices import Floats, Sparse
from geotk.users.numbering import Indices, numbered
from geotk.users.user_table import Labelled, UserTable
from geotk.users.words.city_words import CityWords
from geotk.users.words.selection import POOLED, languages

log = logging.getLogger(__name__)

_FITS = {"nb": fit_naive_bayes, "logistic": fit_logistic}
_SHARPNESSES = np.geomspace(0.01, 30, 40)
_CALIBRATION_USERS = 1000


@dataclass(frozen=True)
class WordModel:
    words: list[str]
    linear: Linear
    users: int
    is_common: NDArray[np.uint8]  # Whether enough users wrote the word for it to be published.
    sharpness: float = 1.0
    ceiling: float = 1.0  # The most that confidence can be.

    @cached_property
    def columns(self) -> dict[str, int]:
        return numbered(self.words)

    def public(self) -> WordModel:
        kept = np.flatnonzero(self.is_common)
        linear = replace(self.linear, weights=self.linear.weights[kept])
        words = [self.words[word] for word in kept.tolist()]
        return replace(self, words=words, linear=linear, is_common=self.is_common[kept])

    def tempered(self, counts: Sparse) -> Floats:
        """Naive Bayes counts related words as independent, so its scores grow too fast."""
        scores = self.linear.scores(counts)
        if self.linear.normalised:
            return scores
        return np.asarray(scores / np.sqrt(1 + counts.sum(axis=1))[:, None])


def majority_model(data: Labelled) -> WordModel:
    return WordModel([], fit_majority(data.labels), len(data.labels), np.zeros(0, np.uint8))


def fit_words(words: CityWords, settings: Training) -> WordModel | None:
    """None if the thresholds leave no city. The selector has been `fixed`."""
    if words.data.preselected:
        words = words.take(np.argsort(-words.users, kind="stable")[: np.count_nonzero(words.users)])
    else:
        words = settings.selector.select(words)[0]
    cities = words.rich_cities(settings.selector.min_city_words or 0)
    if not len(words) or not len(cities):
        return None
    if settings.method == "logistic":
        words = words.take(slice(LOGISTIC_CELLS // len(cities)))
    linear = _FITS[settings.method](words, cities)
    repeats = words.data.table.words.rows(words.data.repeats()).writers()[words.columns]
    is_common = (words.users - repeats >= settings.least_public_users).astype(np.uint8)
    return WordModel(words.spellings(), linear, int(words.sizes[cities].sum()), is_common)


def _fit_calibrated(data: Labelled, settings: Training) -> WordModel | None:
    """With the sharpness and ceiling at which confidence best predicts held-out accuracy."""
    if settings.method == "majority":
        return majority_model(data)
    words = settings.selector.count(data)
    settings = replace(settings, selector=settings.selector.fixed(words))
    tempered, right = [], []
    for fold, held in words.folds(_CALIBRATION_USERS):
        if fitted := fit_words(fold, settings):
            scores = fitted.tempered(held.table.words.over(fitted.columns))
            right += [*(fitted.linear.cities[scores.argmax(axis=1)] == held.labels)]
            tempered.append((scores - scores.max(axis=1, keepdims=True)).astype(np.float32))
        del fold, fitted
    if not (model := fit_words(words, settings)):
        return None
    trials = [(np.inf, 1.0, model.users / len(data.labels))]
    for sharpness in _SHARPNESSES.tolist() if right else ():
        sure = np.concatenate(
            [1 / np.exp(np.maximum(sharpness * s, -40)).sum(axis=1) for s in tempered]
        ).astype(float)
        ceiling = float(np.clip(sure @ right / (sure @ sure), 0.01, 1))
        trials.append((np.mean((ceiling * sure - right) ** 2), float(sharpness), ceiling))
    _, sharpness, ceiling = min(trials)
    return replace(model, sharpness=sharpness, ceiling=ceiling)


@dataclass(frozen=True)
class PerLanguage:
    models: dict[str, WordModel]
    homes: Homes

    @classmethod
    def fit(cls, data: Labelled, settings: Training) -> PerLanguage:
        models: dict[str, WordModel] = {}
        for lang, own in chain(languages(data, settings.min_users), [(POOLED, data)]):
            if (
                lang == POOLED
                and len(models) == 1
                and np.isin(data.table.langs, list(models)).all()
            ):
                models[POOLED] = next(iter(models.values()))
            elif model := _fit_calibrated(own, settings):
                models[lang] = model
            elif lang != POOLED:
                log.info("%s gets the pooled model: no city has enough of its words", lang)
        if POOLED not in models:
            raise GeotkError(
                f"no city has {settings.selector.min_city_words or 'enough'} location-indicative "
                "words, so none is left to train on; lower --min-city-words, or train on more users"
            )
        return cls(models, data.homes())

    @cached_property
    def prior(self) -> Floats:
        sizes = np.maximum(sum(self.homes.values()), 0.5)
        return np.asarray(sizes / sizes.sum())

    @property
    def uses(self) -> list[str]:
        return []

    def _routed(self, table: UserTable) -> Iterator[tuple[WordModel, Indices, Sparse]]:
        routes = np.where(np.isin(table.langs, list(self.models)), table.langs, POOLED)
        for lang in np.unique(routes).tolist():
            model, rows = self.models[lang], np.flatnonzero(routes == lang)
            yield model, rows, table.words.rows(rows).over(model.columns)

    def score(self, table: UserTable) -> Scored:
        result = Scored(np.zeros((len(table), len(self.prior))), np.zeros(len(table), bool))
        for model, rows, counts in self._routed(table):
            shares = model.ceiling * softmax(model.sharpness * model.tempered(counts))
            result.by_city[np.ix_(rows, model.linear.cities)] = shares
            result.has_evidence[rows] = np.diff(counts.indptr) > 0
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

    def public(self, homes: Homes) -> PerLanguage:
        kept = (lang for lang in self.models if lang in homes or lang == POOLED)
        return PerLanguage({lang: self.models[lang].public() for lang in kept}, homes)

    def content(self) -> dict[str, Any]:
        return {
            lang: {field.name: getattr(model, field.name) for field in fields(model)}
            | {"linear": vars(model.linear)}
            for lang, model in self.models.items()
        }

    @classmethod
    def restore(cls, content: dict[str, Any], homes: Homes) -> PerLanguage:
        models = {
            lang: WordModel(**parts | {"linear": Linear(**parts["linear"])})
            for lang, parts in content.items()
        }
        return cls(models, homes)
