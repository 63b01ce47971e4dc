"""Sparse counts of terms by user, built a batch at a time and kept on disk when they are many."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from geotk.storage.spool import Spool
from geotk.users import matrices
from geotk.users.matrices import Sparse, membership, used_columns
from geotk.users.numbering import Indices, Numbering

type Blocks = Iterator[tuple[Indices, Sparse]]  # Some rows' positions, and their counts.
type _Stored = tuple[NDArray[Any], ...]  # Values, columns and each row's number of entries.


def _matrix(stored: _Stored, width: int) -> Sparse:
    values, columns, sizes = stored
    pointers = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)
    return sparse.csr_array((values, columns, pointers), (len(sizes), width))


class Terms:
    def __init__(self, vocabulary: list[str], counts: Sparse) -> None:
        self.vocabulary = vocabulary
        self.counts = counts

    @classmethod
    def of(cls, rows: Sequence[Iterable[str]]) -> Terms:
        """Each row is a list of terms, which may repeat, or a mapping from term to count."""
        numbering = Numbering()
        columns = numbering.numbers(chain.from_iterable(rows))
        sizes = np.fromiter(map(len, rows), np.int32, len(rows))  # type: ignore[arg-type]
        values = np.ones(len(columns), np.float32)
        if dict in set(map(type, rows)):
            given = (r.values() if isinstance(r, dict) else (1 for _ in r) for r in rows)
            values = np.fromiter(chain.from_iterable(given), np.float32)
        counts = _matrix((values, columns, sizes), len(numbering))
        return cls(numbering.take_keys(), counts)

    def expanded(self, parts: Callable[[str], Sequence[str]]) -> Terms:
        """Counts of each term's parts, which are worked out once however often it is used."""
        table = Terms.of(list(map(parts, self.vocabulary)))
        return Terms(table.vocabulary, self.counts @ table.counts)

    def rows(self, indices: Indices) -> Terms:
        return Terms(self.vocabulary, self.counts[indices])

    def blocks(self) -> Blocks:
        yield np.arange(self.counts.shape[0]), self.counts

    def writers(self) -> Indices:
        """For each term, the number of rows that have it."""
        width = len(self.vocabulary)
        return np.asarray(sum(np.bincount(b.indices, minlength=width) for _, b in self.blocks()))

    def compacted(self) -> Terms:
        """With only the terms that these rows use."""
        used, counts = used_columns(self.counts)
        return Terms([self.vocabulary[column] for column in used.tolist()], counts)

    def over(self, columns: Mapping[str, int]) -> Sparse:
        """The counts in another vocabulary's columns, without the terms that it lacks."""
        own = self.compacted()
        target = np.fromiter(map(columns.get, own.vocabulary, repeat(-1)), np.int32)
        known = own.counts[:, target >= 0]
        parts = (known.data, target[target >= 0][known.indices], known.indptr)
        return sparse.csr_array(parts, (known.shape[0], len(columns)))


class _SpooledTerms(Terms):
    """Some rows of blocks on disk. Only `counts` brings them all into memory."""

    def __init__(
        self,
        vocabulary: list[str],
        spool: Spool[_Stored],
        starts: list[int],
        sizes: NDArray[Any],
        chosen: Indices,
    ) -> None:
        self.vocabulary = vocabulary
        self._spool, self._starts, self._sizes, self._chosen = spool, starts, sizes, chosen

    def rows(self, indices: Indices) -> Terms:
        chosen = self._chosen[indices]
        some = _SpooledTerms(self.vocabulary, self._spool, self._starts, self._sizes, chosen)
        is_small = self._sizes[chosen].sum() < matrices.BLOCK_ENTRIES
        return Terms(self.vocabulary, some.counts) if is_small else some

    def blocks(self) -> Blocks:
        holders = np.searchsorted(self._starts, self._chosen, side="right") - 1
        for number in np.flatnonzero(np.bincount(holders)).tolist() or [0]:
            rows = np.flatnonzero(holders == number)
            block = _matrix(self._spool[number], len(self.vocabulary))
            yield rows, block[self._chosen[rows] - self._starts[number]]

    @cached_property
    def counts(self) -> Sparse:
        rows, blocks = zip(*self.blocks(), strict=True)
        return sparse.vstack(blocks, format="csr")[np.argsort(np.concatenate(rows))]


class TermsBuilder:
    """Stacks batches as they come, so that one vocabulary and one block are ever held."""

    def __init__(self) -> None:
        self._numbering = Numbering()
        self._held: list[_Stored] = []
        self._entries = 0
        self._spool: Spool[_Stored] | None = None
        self._sizes: list[NDArray[Any]] = []

    def add(self, terms: Terms) -> None:
        columns, counts = self._numbering.numbers(terms.vocabulary), terms.counts
        self._held.append((counts.data, columns[counts.indices], np.diff(counts.indptr)))
        self._entries += counts.nnz
        if self._entries > matrices.BLOCK_ENTRIES:
            self._spill()

    def _joined(self) -> _Stored:
        held, self._held, self._entries = self._held, [], 0
        return tuple(map(np.concatenate, zip(*held, strict=True)))

    def _spill(self) -> Spool[_Stored]:
        self._spool = self._spool or Spool()
        if self._held:
            self._spool.append(block := self._joined())
            self._sizes.append(block[2])
        return self._spool

    def build(self) -> Terms:
        vocabulary = self._numbering.take_keys()
        if not self._spool:
            return Terms(vocabulary, _matrix(self._joined(), len(vocabulary)))
        spool, sizes = self._spill(), np.concatenate(self._sizes)
        starts = np.cumsum([0, *map(len, self._sizes)]).tolist()
        return _SpooledTerms(vocabulary, spool, starts, sizes, np.arange(len(sizes)))


def by_city(blocks: Blocks, labels: Indices, cities: int) -> Sparse:
    """Terms by cities: the sums over each city's users, merged a block at a time."""
    total = None
    for rows, block in blocks:
        part = (membership(labels[rows], cities).T.tocsr() @ block).T.tocsr()
        total = part if total is None else total + part
    return total
