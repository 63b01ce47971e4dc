"""Sparse counts of terms by user, built a batch at a time."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Sparse = Any  # A scipy.sparse.csr_array; SciPy ships no types.
Indices = NDArray[np.intp]


class Numbering(dict[str, int]):
    """Numbers each new key in turn."""

    def __missing__(self, key: str) -> int:
        self[key] = number = len(self)
        return number


@dataclass(frozen=True)
class Terms:
    vocabulary: list[str]
    counts: Sparse

    @classmethod
    def of(cls, rows: Sequence[Mapping[str, float]]) -> "Terms":
        numbering = Numbering()
        columns = np.fromiter(map(numbering.__getitem__, chain.from_iterable(rows)), np.int32)
        values = np.fromiter(chain.from_iterable(row.values() for row in rows), np.float32)
        pointers = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        return cls(
            list(numbering),
            sparse.csr_array((values, columns, pointers), (len(rows), len(numbering))),
        )

    def rows(self, indices: Indices) -> "Terms":
        return Terms(self.vocabulary, self.counts[indices])

    def over(self, columns: Mapping[str, int]) -> Sparse:
        """The counts in another vocabulary's columns, without the terms that it lacks."""
        target = np.array([columns.get(term, -1) for term in self.vocabulary], np.intp)
        return self.counts @ membership(target, len(columns))


class TermsBuilder:
    """Stacks batches as they come, so that only one vocabulary is ever held."""

    def __init__(self) -> None:
        self._numbering = Numbering()
        self._blocks: list[tuple[NDArray[Any], ...]] = []

    def add(self, terms: Terms) -> None:
        columns = np.fromiter(map(self._numbering.__getitem__, terms.vocabulary), np.int32)
        counts = terms.counts
        self._blocks.append((counts.data, columns[counts.indices], np.diff(counts.indptr)))

    def build(self) -> Terms:
        if not self._blocks:
            return Terms.of([])
        values, columns, sizes = map(np.concatenate, zip(*self._blocks, strict=True))
        self._blocks.clear()
        pointers = np.concatenate([[0], np.cumsum(sizes)])
        pointers = pointers.astype(np.int32 if pointers[-1] < 2**31 else np.int64)
        shape = (len(sizes), len(self._numbering))
        return Terms(list(self._numbering), sparse.csr_array((values, columns, pointers), shape))


def membership(labels: NDArray[Any], count: int) -> Sparse:
    """A matrix with a 1 in each row at its label, or nothing where the label is -1."""
    known = labels >= 0
    pointers = np.concatenate([[0], np.cumsum(known)]).astype(np.int32)
    ones = np.ones(pointers[-1], np.float32)
    return sparse.csr_array((ones, labels[known].astype(np.int32), pointers), (len(labels), count))


def presence(counts: Sparse) -> Sparse:
    return with_values(counts, np.ones(counts.nnz, np.float32))


def with_values(matrix: Sparse, values: NDArray[Any]) -> Sparse:
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def row_numbers(matrix: Sparse) -> Indices:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def scale_rows(matrix: Sparse, factors: NDArray[Any]) -> Sparse:
    return with_values(
        matrix, (matrix.data * np.repeat(factors, np.diff(matrix.indptr))).astype(np.float32)
    )


def numbered(keys: Iterable[str]) -> dict[str, int]:
    return {key: number for number, key in enumerate(keys)}


def hashes(names: Iterable[str]) -> NDArray[np.uint64]:
    """How user names and handles stand in a model file."""
    digests = (
        hashlib.blake2b(name.encode("utf-8", "surrogatepass"), digest_size=8).digest()
        for name in names
    )
    return np.frombuffer(b"".join(digests), "<u8")


def positions(ordered: NDArray[np.uint64], wanted: NDArray[np.uint64]) -> Indices:
    """Where each wanted value stands in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    found = np.minimum(np.searchsorted(ordered, wanted), len(ordered) - 1)
    return np.where(ordered[found] == wanted, found, -1)
