"""fast_align (Dyer, Chahuneau and Smith 2013): IBM model 2 with a diagonal prior, by EM."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from geotk.align.links import WordPair, bounded
from geotk.errors import GeotkError
from geotk.storage.archive import reading_archive, write_archive
from geotk.text.spans import Link, Span
from geotk.text.words import Word

type Ids = NDArray[np.int64]
type Floats = NDArray[np.float64]

_FORMAT = "geotk-fast-align"
# fast_align's defaults, with its variational prior (-v).
_ITERATIONS, _TENSION, _NULL_SHARE, _ALPHA = 5, 4.0, 0.08, 0.01
_UNSEEN = 1e-9
_MAX_WORDS = 400
_BLOCK_CELLS = 2**22
_NULL, _UNKNOWN = 0, 1
_NEIGHBOURS = [(-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)]


class _Cells(NamedTuple):
    """For each generated word, a cell for the null word and for each word that may generate it."""

    keys: Ids
    priors: Floats
    starts: Ids


def _cells(pairs: Sequence[tuple[Ids, Ids]]) -> _Cells:
    keys, priors, widths = [], [], []
    for given, made in pairs:
        place, other = (np.arange(1, len(ids) + 1) / len(ids) for ids in (made, given))
        near = np.exp(-_TENSION * np.abs(place[:, None] - other))
        near *= (1 - _NULL_SHARE) / near.sum(axis=1, keepdims=True)
        priors.append(np.hstack([np.full((len(made), 1), _NULL_SHARE), near]).ravel())
        keys.append((np.concatenate([[_NULL], given]) << 32 | made[:, None]).ravel())
        widths += [len(given) + 1] * len(made)
    return _Cells(np.concatenate(keys), np.concatenate(priors), np.cumsum([0, *widths]))


def _blocks(pairs: Sequence[tuple[Ids, Ids]]) -> Iterator[_Cells]:
    start = size = 0
    for end, (given, made) in enumerate(pairs, 1):
        size += len(given) * len(made)
        if size > _BLOCK_CELLS or end == len(pairs):
            yield _cells(pairs[start:end])
            start, size = end, 0


@dataclass(frozen=True)
class _Direction:
    """P(made word | given word) for the sorted keys `given << 32 | made`."""

    keys: Ids
    probabilities: Floats

    @classmethod
    def train(cls, pairs: Sequence[tuple[Ids, Ids]]) -> _Direction:
        from scipy.special import digamma

        blocks = [
            (c.priors, c.starts, *np.unique(c.keys, return_inverse=True)) for c in _blocks(pairs)
        ]
        keys = np.unique(np.concatenate([own for _, _, own, _ in blocks]))
        entries = [(p, s, np.searchsorted(keys, own)[cells]) for p, s, own, cells in blocks]
        probabilities = np.ones(len(keys))
        for _ in range(_ITERATIONS):
            counts = np.full(len(keys), _ALPHA)
            for priors, starts, entry in entries:
                scores = priors * probabilities[entry]
                scores /= np.repeat(np.add.reduceat(scores, starts[:-1]), np.diff(starts))
                counts += np.bincount(entry, scores, len(keys))
            totals = np.bincount(keys >> 32, counts)[keys >> 32]
            probabilities = np.maximum(np.exp(digamma(counts) - digamma(totals)), 1e-30)
        return cls(keys, probabilities)

    def best(self, given: Ids, made: Ids) -> set[tuple[int, int]]:
        """Each made word with the given word likeliest to have made it, unless that is null."""
        cells = _cells([(given, made)])
        entry = np.minimum(np.searchsorted(self.keys, cells.keys), len(self.keys) - 1)
        known = np.where(self.keys[entry] == cells.keys, self.probabilities[entry], _UNSEEN)
        choices = (known * cells.priors).reshape(len(made), -1).argmax(axis=1).tolist()
        return {(choice - 1, position) for position, choice in enumerate(choices) if choice}


@dataclass(frozen=True)
class FastAligner:
    words: dict[str, int]
    forward: _Direction
    backward: _Direction
    name = "fast-align"

    @classmethod
    def train(cls, pairs: Sequence[WordPair]) -> FastAligner:
        parts = [part for pair in pairs for part in bounded(_in_units(pair), _MAX_WORDS)]
        forms = dict.fromkeys(word.form.lower() for part in parts for side in part for word in side)
        words = {form: number for number, form in enumerate(forms, _UNKNOWN + 1)}
        ids = [(_ids(words, source), _ids(words, target)) for source, target in parts]
        # A word spelt the same on both sides is taken as one more example of translating itself.
        shared = {i for source, target in ids for i in np.intersect1d(source, target).tolist()}
        ids += [(np.array([i]), np.array([i])) for i in sorted(shared | {_UNKNOWN})]
        return cls(words, _Direction.train(ids), _Direction.train([pair[::-1] for pair in ids]))

    def align(self, pairs: Sequence[WordPair]) -> list[list[Link]]:
        return [sorted(set(self._links(pair))) for pair in pairs]

    def _links(self, pair: WordPair) -> Iterator[Link]:
        for source, target in bounded(_in_units(pair), _MAX_WORDS):
            one, other = _ids(self.words, source), _ids(self.words, target)
            backward = {(i, j) for j, i in self.backward.best(other, one)}
            for i, j in grow_diag_final_and(self.forward.best(one, other), backward):
                yield Link(Span(*source[i][:2]), Span(*target[j][:2]))

    def save(self, path: Path) -> None:
        if not self.words:
            raise GeotkError(
                f"there were no sentence pairs to learn from, so {path} was not written"
            )
        directions = {"forward": vars(self.forward), "backward": vars(self.backward)}
        write_archive(path, _FORMAT, {"words": list(self.words), **directions})

    @classmethod
    def load(cls, path: Path) -> FastAligner:
        with reading_archive(path, _FORMAT) as content:
            words = {form: number for number, form in enumerate(content["words"], _UNKNOWN + 1)}
            directions = [_Direction(**content[name]) for name in ("forward", "backward")]
            if any(not 0 < d.keys.size == len(d.keys) == len(d.probabilities) for d in directions):
                raise ValueError("its tables do not match")
            return cls(words, *directions)


def _in_units(pair: WordPair) -> WordPair:
    source, target = ([unit for word in side for unit in word.smallest_units()] for side in pair)
    return source, target


def _ids(words: dict[str, int], sentence: Sequence[Word]) -> Ids:
    return np.array([words.get(word.form.lower(), _UNKNOWN) for word in sentence], np.int64)


def grow_diag_final_and(
    one: set[tuple[int, int]], other: set[tuple[int, int]]
) -> set[tuple[int, int]]:
    """Koehn's symmetrisation: links of both directions, grown by their neighbours in either."""
    links = one & other
    rows, columns = {i for i, _ in links}, {j for _, j in links}

    def add(i: int, j: int) -> None:
        links.add((i, j))
        rows.add(i)
        columns.add(j)

    size = None
    while size != len(links):
        size = len(links)
        for i, j in sorted((one | other) - links):
            if (i not in rows or j not in columns) and any(
                (i + a, j + b) in links for a, b in _NEIGHBOURS
            ):
                add(i, j)
    for i, j in (*sorted(one), *sorted(other)):
        if i not in rows and j not in columns:
            add(i, j)
    return links
