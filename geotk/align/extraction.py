"""From the vectors of two sentences' pieces to the pairs of pieces that are linked."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
Linked = NDArray[np.bool_]


def cosines(source: Matrix, target: Matrix) -> Matrix:
    unit_source = source / np.linalg.norm(source, axis=1, keepdims=True)
    return np.asarray(unit_source @ (target / np.linalg.norm(target, axis=1, keepdims=True)).T)


def _mutual_best(scores: Matrix) -> Linked:
    linked = np.zeros(scores.shape, bool)
    rows, columns = np.arange(len(scores)), scores.argmax(axis=1)
    linked[rows, columns] = scores.argmax(axis=0)[columns] == rows
    return linked


def argmax(source: Matrix, target: Matrix) -> Linked:
    """SimAlign's Argmax: pieces that are each other's nearest."""
    return _mutual_best(cosines(source, target))


def itermax(source: Matrix, target: Matrix) -> Linked:
    """SimAlign's Itermax: a second round for the pieces that Argmax left out."""
    scores = (cosines(source, target) + 1) / 2
    linked = _mutual_best(scores)
    free_rows, free_columns = ~linked.any(axis=1), ~linked.any(axis=0)
    if min(scores.shape) <= 2 or not (free_rows.any() and free_columns.any()):
        return linked
    weights = np.minimum(0.9 * np.add.outer(free_rows, free_columns, dtype=np.float32), 1)
    return linked | (_mutual_best(scores * weights) & (weights > 0))


METHODS: dict[str, Callable[[Matrix, Matrix], Linked]] = {"argmax": argmax, "itermax": itermax}
