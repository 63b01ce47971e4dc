"""The operations on sparse matrices that SciPy lacks, or does slowly."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from geotk.users.numbering import Indices

Sparse = Any  # A scipy.sparse.csr_array; SciPy ships no types.
type Floats = NDArray[np.floating[Any]]

BLOCK_ENTRIES = 2**22  # Worked on at once, which bounds the memory of temporary arrays.
_DENSE_CELLS = 2**21
_SORTING_COST = 20
_SPARSE_COST = 10  # A sparse multiplication takes about this many dense ones' time.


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


def scale_columns(matrix: Sparse, factors: NDArray[Any]) -> Sparse:
    return with_values(matrix, (matrix.data * factors[matrix.indices]).astype(np.float32))


def pruned(matrix: Sparse, least: float) -> Sparse:
    """Without the entries that are under `least`."""
    is_kept = matrix.data >= least
    pointers = np.cumulative_sum(is_kept, dtype=np.int32, include_initial=True)[matrix.indptr]
    return sparse.csr_array((matrix.data[is_kept], matrix.indices[is_kept], pointers), matrix.shape)


def shares_of(matrix: Sparse) -> Sparse:
    """With each row that has anything in it summing to 1."""
    return scale_rows(matrix, 1 / matrix.sum(axis=1).clip(1e-30))


def row_blocks(matrix: Sparse, entries: int | None = None) -> Iterator[tuple[slice, Sparse]]:
    """Runs of rows with about this many entries each; at least one, even if it is empty."""
    entries = entries or BLOCK_ENTRIES
    cuts = np.unique(matrix.indptr.searchsorted(np.arange(entries, matrix.nnz, entries)))
    for start, stop in pairwise([0, *cuts, matrix.shape[0]]):
        yield slice(start, stop), matrix[start:stop] if len(cuts) else matrix


def distinct(numbers: NDArray[Any]) -> tuple[Indices, Indices]:
    """`np.unique` with its inverse, for numbers from 0 up; with no sorting, if they are dense."""
    top = int(numbers.max(initial=0)) + 1
    if top > _SORTING_COST * len(numbers):
        return np.unique(numbers, return_inverse=True)
    is_used = np.zeros(top, bool)
    is_used[numbers] = True
    return np.flatnonzero(is_used), np.cumsum(is_used, dtype=np.int32).take(numbers) - 1


def used_columns(matrix: Sparse) -> tuple[Indices, Sparse]:
    """The columns that have entries, and the matrix of those alone."""
    used, columns = distinct(matrix.indices)
    parts = (matrix.data, columns.astype(np.int32, copy=False), matrix.indptr)
    return used, sparse.csr_array(parts, (matrix.shape[0], len(used)))


def dense_product(left: Sparse, right: Sparse) -> Floats:
    """A few rows times a large table, in time that follows the rows and not the table.

    Common words have a weight in most cities, so their rows are multiplied as dense ones.
    """
    # In double precision, so that which rows are dense in this batch changes no result.
    dtype, (used, left) = left.dtype, used_columns(_doubled(left))
    wanted = np.bincount(left.indices, minlength=len(used))
    filled = right.indptr[used + 1] - right.indptr[used]
    common = _SPARSE_COST * filled * (wanted - 1) > right.shape[1] * (wanted + 2)
    product = (left[:, ~common] @ right[used[~common]]).toarray()
    columns, step = np.flatnonzero(common), max(_DENSE_CELLS // right.shape[1], 1)
    for start in range(0, len(columns), step):
        some = columns[start : start + step]
        product += left[:, some] @ _doubled(right[used[some]]).toarray()
    return np.asarray(product, dtype)


def _doubled(matrix: Sparse) -> Sparse:
    """SciPy's own `astype` also sorts the entries, which takes longer than the product."""
    return with_values(matrix, matrix.data.astype(np.float64))
