"""Bringing each user's rows together, however many there are and however they are mixed."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geotk.storage.spool import Spool

type Columns = dict[str, NDArray[Any]]

MAX_HELD_ROWS = 500_000  # About 150 MB of posts.
_SPOOLED_ROWS = 2_000
_YIELDED_ROWS = 100_000


def rows_of(columns: Columns, rows: NDArray[Any] | slice) -> Columns:
    return {name: column[rows] for name, column in columns.items()}


def _sorted(parts: list[Columns]) -> Columns:
    order = np.argsort(np.concatenate([part["user"] for part in parts]), kind="stable")
    return {name: np.concatenate([part[name] for part in parts])[order] for name in parts[0]}


class _Run:
    """Rows sorted by user, which are read back a range of users at a time."""

    def __init__(self, blocks: Iterator[Columns]) -> None:
        self._blocks = blocks
        self._block = next(blocks, None)

    def before(self, user: int) -> Iterator[Columns]:
        while self._block is not None and self._block["user"][-1] < user:
            yield self._block
            self._block = next(self._blocks, None)
        if self._block is not None:
            cut = self._block["user"].searchsorted(user)
            yield rows_of(self._block, slice(cut))
            self._block = rows_of(self._block, slice(cut, None))


def grouped(batches: Iterable[Columns], max_held: int = MAX_HELD_ROWS) -> Iterator[Columns]:
    """Blocks of whole users, in the order of their numbers; a user's rows keep their order."""
    spool: Spool[Columns] = Spool()
    runs: list[_Run] = []
    held: list[Columns] = []
    sizes = np.zeros(0, np.int64)

    def sort_held() -> Columns:
        nonlocal sizes
        run = _sorted(held)
        held.clear()
        before, sizes = sizes, np.bincount(run["user"], minlength=len(sizes))
        sizes[: len(before)] += before
        return run

    count = 0
    for batch in batches:
        held.append(batch)
        count += len(batch["user"])
        if count > max_held:
            run, first = sort_held(), len(spool)
            for start in range(0, count, _SPOOLED_ROWS):
                spool.append(rows_of(run, slice(start, start + _SPOOLED_ROWS)))
            runs.append(_Run(map(spool.__getitem__, range(first, len(spool)))))
            count = 0
            del run
    if count:
        runs.append(_Run(iter([sort_held()])))
    blocks = np.cumsum(sizes) // _YIELDED_ROWS
    for end in (np.flatnonzero(np.diff(blocks, append=-1)) + 1).tolist():
        yield _sorted([part for run in runs for part in run.before(end)])
