"""Location-indicative words: words ranked by their information gain ratio about the city."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from geotk.users.table import Labelled
from geotk.users.terms import Indices, membership, presence, row_numbers


@dataclass(frozen=True)
class Ranking:
    """Columns of the vocabulary, best first, with each one's ratio, users and commonest city."""

    columns: Indices
    ratios: NDArray[np.floating]
    users: Indices
    cities: Indices


def _n_log_n(counts: NDArray[np.floating] | float) -> NDArray[np.float64]:
    return np.asarray(xlogy(counts, counts), np.float64)


def rank_words(data: Labelled, min_users: int) -> Ranking:
    """Only the cities that use a word enter its sums, so the cost follows the sparse counts."""
    homes = membership(data.labels, len(data.cities))
    joint = (homes.T.tocsr() @ presence(data.table.words.counts)).T.tocsr().astype(np.float64)
    users = joint.sum(axis=1)
    columns = np.flatnonzero(users >= max(min_users, 1))
    joint, users = joint[columns], users[columns]
    total, sizes = (
        len(data.labels),
        np.bincount(data.labels, minlength=len(data.cities)).astype(float),
    )
    own_sizes = sizes[joint.indices]
    cells = _n_log_n(joint.data) + _n_log_n(own_sizes - joint.data) - _n_log_n(own_sizes)
    split = _n_log_n(total) - _n_log_n(users) - _n_log_n(total - users)
    gain = split + np.bincount(row_numbers(joint), cells, len(columns))
    ratios = np.round(np.divide(gain, split, out=np.zeros(len(gain)), where=split > 1e-9), 10)
    spelling = np.argsort(
        np.argsort(np.array([data.table.words.vocabulary[c] for c in columns], object))
    )
    order = np.lexsort((spelling, -users, -ratios))
    commonest = joint.argmax(axis=1) if len(columns) else columns
    return Ranking(columns[order], ratios[order], users[order].astype(np.intp), commonest[order])
