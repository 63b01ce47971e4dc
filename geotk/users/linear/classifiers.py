"""Classifiers that are linear in word counts: naive Bayes, logistic regression, the majority."""

import logging
import warnings
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from geotk.users.matrices import Floats, Sparse, dense_product, row_blocks, scale_rows, with_values
from geotk.users.numbering import Indices
from geotk.users.words.city_words import CityWords

log = logging.getLogger(__name__)

# Logistic regression is dense: its optimiser keeps twenty copies of the weights, and a probability
# for each user and city.
LOGISTIC_CELLS = 2**22
_LOGISTIC_SCORES = 2**26


@dataclass(frozen=True)
class Linear:
    """score = features @ weights + (sum of features) * per_word + bias, for each of `cities`."""

    cities: Indices
    weights: Sparse
    per_word: Floats
    bias: Floats
    normalised: bool = False

    def features(self, counts: Sparse) -> Sparse:
        return _normalised(counts) if self.normalised else counts

    def scores(self, counts: Sparse) -> Floats:
        features = self.features(counts).astype(np.float64)
        sums = np.outer(features.sum(axis=1), self.per_word)
        return np.asarray(dense_product(features, self.weights) + sums + self.bias)


def _normalised(counts: Sparse) -> Sparse:
    logs = with_values(counts, np.log1p(counts.data))
    return scale_rows(logs, 1 / np.sqrt(np.maximum((logs * logs).sum(axis=1), 1e-9)))


def fit_majority(labels: Indices) -> Linear:
    cities, sizes = np.unique(labels, return_counts=True)
    weights = sparse.csr_array((0, len(cities)))
    return Linear(cities, weights, np.zeros(len(cities)), np.log(sizes / sizes.sum()))


def fit_naive_bayes(words: CityWords, cities: Indices) -> Linear:
    """Multinomial naive Bayes with add-one smoothing, as scikit-learn has it, but sparse.

    Every word that a city never used has the same probability there, so only the others are kept.
    """
    uses = with_values(words.tallies, words.tallies.data.real.copy())[:, cities]
    parts = (np.bincount(b.indices, b.data, len(cities)) for _, b in row_blocks(uses))
    totals = sum(parts, np.zeros(len(cities)))
    np.log1p(uses.data, out=uses.data)
    sizes = words.sizes[cities]
    return Linear(cities, uses, -np.log(totals + len(words)), np.log(sizes / sizes.sum()))


def fit_logistic(words: CityWords, cities: Indices) -> Linear:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    rows = np.flatnonzero(np.isin(words.data.labels, cities))
    if len(rows) > (most := _LOGISTIC_SCORES // len(cities)):
        log.info("logistic learns from a sample where users are many; nb and blend use them all")
        rows = rows[np.argsort(words.data.lots[rows])[:most]]
    data = words.data.rows(rows)
    counts, labels = data.table.words.counts[:, words.columns], data.labels
    if len(np.unique(labels)) < 2:
        return replace(fit_majority(labels), weights=sparse.csr_array((len(words), 1)))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.simplefilter("ignore", UserWarning)
        fitted = LogisticRegression(alpha=0.1, max_iter=60, tol=1e-4).fit(
            _normalised(counts), labels
        )
    weights, bias = fitted.coef_, fitted.intercept_
    if len(fitted.classes_) == 2:
        weights, bias = np.vstack([-weights, weights]) / 2, np.concatenate([-bias, bias]) / 2
    return Linear(fitted.classes_, sparse.csr_array(weights.T), np.zeros(len(bias)), bias, True)


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
