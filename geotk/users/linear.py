"""Classifiers that are linear in word counts: naive Bayes, logistic regression, the majority."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from geotk.users.terms import Indices, Sparse, membership, scale_rows, with_values

Floats = NDArray[np.floating[Any]]

_DENSE_CELLS = 2**24
LOGISTIC_CELLS = 2**22  # Its weights are dense, and its optimiser keeps twenty copies.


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
        return np.asarray((features @ self.weights).toarray() + sums + self.bias)


def _normalised(counts: Sparse) -> Sparse:
    logs = with_values(counts, np.log1p(counts.data))
    return scale_rows(logs, 1 / np.sqrt(np.maximum((logs * logs).sum(axis=1), 1e-9)))


def fit_majority(counts: Sparse, labels: Indices) -> Linear:
    cities, sizes = np.unique(labels, return_counts=True)
    weights = sparse.csr_array((counts.shape[1], len(cities)))
    return Linear(cities, weights, np.zeros(len(cities)), np.log(sizes / sizes.sum()))


def fit_naive_bayes(counts: Sparse, labels: Indices) -> Linear:
    """scikit-learn's multinomial naive Bayes, fitted a block of cities at a time.

    Every word that a city never used has the same probability there, so only the others are kept.
    """
    from sklearn.naive_bayes import MultinomialNB

    cities, numbers, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    totals = (membership(numbers, len(cities)).T.tocsr() @ counts).astype(np.float64)
    step = max(_DENSE_CELLS // counts.shape[1], 1)
    blocks, floors = [], []
    for start in range(0, len(cities), step):
        block = totals[start : start + step]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # One row for each class looks like regression to it.
            logs = MultinomialNB().fit(block, np.arange(block.shape[0])).feature_log_prob_
        logs = logs[: block.shape[0]]  # It gives two rows for a single class.
        floors.append(logs.min(axis=1))
        blocks.append(sparse.csr_array(logs - floors[-1][:, None]))
    weights = sparse.vstack(blocks).T.tocsr()
    return Linear(cities, weights, np.concatenate(floors), np.log(sizes / sizes.sum()))


def fit_logistic(counts: Sparse, labels: Indices) -> Linear:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    if len(np.unique(labels)) < 2:
        return fit_majority(counts, labels)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.simplefilter("ignore", UserWarning)
        fitted = LogisticRegression(C=10, max_iter=60, tol=1e-4).fit(_normalised(counts), labels)
    weights, bias = fitted.coef_, fitted.intercept_
    if len(fitted.classes_) == 2:
        weights, bias = np.vstack([-weights, weights]) / 2, np.concatenate([-bias, bias]) / 2
    return Linear(fitted.classes_, sparse.csr_array(weights.T), np.zeros(len(bias)), bias, True)


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
