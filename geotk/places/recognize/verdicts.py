"""What the small network makes of each piece. It reads only around what may be a name."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from geotk.models.host import Host
from geotk.models.tagger_network import MAX_PIECES, OUTPUTS, Network
from geotk.places.recognize.tagger_input import Pieces

type Floats = NDArray[np.float32]
type Flags = NDArray[np.bool_]

OUTSIDE, BEGIN, INSIDE = range(3)
_CONTEXT = 9  # Pieces read on each side of a word in question.
_TAGS, _TYPES, _TRIM_START, _TRIM_END = (
    slice(*ends) for ends in pairwise([0, *accumulate(OUTPUTS.values())])
)


class Verdicts(NamedTuple):
    """For each piece of a sentence. Those of one word have the same values."""

    tags: Floats
    types: Floats
    trim_start: NDArray[np.intp]
    trim_end: NDArray[np.intp]


def judge(host: Host, sentences: Sequence[Pieces]) -> list[Verdicts]:
    if not sentences:
        return []
    row = _Row(sentences)
    scores = row.scores(host)
    columns = (
        *(row.by_word(scores[:, part]) for part in (_TAGS, _TYPES)),
        *(scores[:, side].argmax(axis=1) for side in (_TRIM_START, _TRIM_END)),
    )
    return [
        Verdicts._make([column[start:stop] for column in columns])
        for start, stop in pairwise(row.bounds.tolist())
    ]


_network = cache(Network)


class _Row:
    """The pieces of many sentences, end to end."""

    def __init__(self, sentences: Sequence[Pieces]) -> None:
        self._ids = list(chain.from_iterable(pieces.ids for pieces in sentences))
        self._evidence = list(chain.from_iterable(pieces.evidence for pieces in sentences))
        flags = chain.from_iterable(pieces.may_be_name for pieces in sentences)
        self._may_be_name = np.fromiter(flags, bool)
        self.bounds = np.cumsum([0, *(len(pieces.ids) for pieces in sentences)])
        starts = np.fromiter(chain.from_iterable(pieces.starts for pieces in sentences), np.intp)
        self._word_starts = np.union1d(np.flatnonzero(np.diff(starts)) + 1, self.bounds[:-1])
        self._word_sizes = np.diff(self._word_starts, append=len(starts))

    def by_word(self, scores: Floats) -> Floats:
        means = np.add.reduceat(scores, self._word_starts) / self._word_sizes[:, None]
        odds = np.exp(means - means.max(axis=1, keepdims=True), dtype=np.float32)
        odds /= odds.sum(axis=1, keepdims=True)
        return np.asarray(np.repeat(odds, self._word_sizes, axis=0))

    def scores(self, host: Host) -> Floats:
        scores = np.zeros((len(self._ids), sum(OUTPUTS.values())), np.float32)
        scores[:, _TAGS.start] = scores[:, _TYPES.start] = 20  # What is not read is no name.
        if self._may_be_name.any():
            windows = self._windows(self._around(self._may_be_name, _CONTEXT))
            inner = self._around(self._may_be_name, _CONTEXT // 2)
            scores[inner] = _network(host).scores(self._ids, self._evidence, windows)[inner]
        return scores

    def _around(self, wanted: Flags, reach: int) -> Flags:
        """The pieces within reach of a wanted one in their own sentence."""
        at = np.flatnonzero(wanted)
        sentence = np.searchsorted(self.bounds, at, side="right")
        opened = np.maximum(at - reach, self.bounds[sentence - 1])
        closed = np.minimum(at + reach + 1, self.bounds[sentence])
        size = len(wanted) + 1
        depth = np.cumsum(np.bincount(opened, minlength=size) - np.bincount(closed, minlength=size))
        return depth[:-1] > 0

    def _windows(self, chosen: Flags) -> list[tuple[int, int]]:
        cuts = np.union1d(np.flatnonzero(np.diff(chosen)) + 1, self.bounds).tolist()
        return [
            (first, min(first + MAX_PIECES, stop))
            for start, stop in pairwise(cuts)
            if chosen[start]
            for first in range(start, stop, MAX_PIECES)
        ]
