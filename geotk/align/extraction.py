"""From the vectors of two sentences' pieces to the pairs of words that are linked."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

type Matrix = NDArray[np.floating[Any]]
type Linked = NDArray[np.bool_]

# Chosen on the development alignments; see docs/benchmarks.md.
_CENTRING, _WORD_SHARE, _HUB_PENALTY, _TEMPERATURE, _THRESHOLD = 0.5, 0.3, 0.5, 0.035, 0.4


class Side(NamedTuple):
    vectors: Matrix
    starts: list[int]  # Each word's first piece.

    @property
    def sizes(self) -> NDArray[np.intp]:
        return np.diff([*self.starts, len(self.vectors)])


def _cosines(source: Matrix, target: Matrix) -> Matrix:
    unit_source = source / np.linalg.norm(source, axis=1, keepdims=True)
    return np.asarray(unit_source @ (target / np.linalg.norm(target, axis=1, keepdims=True)).T)


def _by_word(values: Matrix | Linked, source: Side, target: Side) -> Matrix:
    rows = np.add.reduceat(values.astype(np.float32), source.starts)
    return np.add.reduceat(rows, target.starts, axis=1)


def _mutual_best(scores: Matrix) -> Linked:
    linked = np.zeros(scores.shape, bool)
    rows, columns = np.arange(len(scores)), scores.argmax(axis=1)
    linked[rows, columns] = scores.argmax(axis=0)[columns] == rows
    return linked


def argmax(source: Side, target: Side) -> Linked:
    """SimAlign's Argmax: words with pieces that are each other's nearest."""
    return _by_word(_mutual_best(_cosines(source.vectors, target.vectors)), source, target) > 0


def itermax(source: Side, target: Side) -> Linked:
    """SimAlign's Itermax: a second round for the pieces that Argmax left out."""
    scores = (_cosines(source.vectors, target.vectors) + 1) / 2
    linked = _mutual_best(scores)
    free_rows, free_columns = ~linked.any(axis=1), ~linked.any(axis=0)
    if min(scores.shape) > 2 and free_rows.any() and free_columns.any():
        weights = np.minimum(0.9 * np.add.outer(free_rows, free_columns, dtype=np.float32), 1)
        linked |= _mutual_best(scores * weights) & (weights > 0)
    return _by_word(linked, source, target) > 0


def softmax(source: Side, target: Side) -> Linked:
    """Words that give each other much of their attention, in both directions.

    Part of each sentence's mean is taken out, as it mostly encodes the language. Pieces that are
    near to everything are marked down.
    """
    pieces = [side.vectors - _CENTRING * side.vectors.mean(axis=0) for side in (source, target)]
    words = [
        np.repeat(np.add.reduceat(vectors, side.starts), side.sizes, axis=0)
        for vectors, side in zip(pieces, (source, target), strict=True)
    ]
    scores = (1 - _WORD_SHARE) * _cosines(*pieces) + _WORD_SHARE * _cosines(*words)
    scores -= _HUB_PENALTY * (scores.max(axis=0) + scores.max(axis=1, keepdims=True)) / 2
    odds = np.exp((scores - scores.max()) / _TEMPERATURE)
    forward = _by_word(odds / odds.sum(axis=1, keepdims=True), source, target)
    backward = _by_word(odds / odds.sum(axis=0), source, target)
    return np.asarray(
        forward * backward / np.sqrt(np.outer(source.sizes, target.sizes)) > _THRESHOLD**2
    )


METHODS: dict[str, Callable[[Side, Side], Linked]] = {
    "softmax": softmax,
    "argmax": argmax,
    "itermax": itermax,
}
