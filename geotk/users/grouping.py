"""Holding more records than fit in memory, and grouping them by user."""

import heapq
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, Generic, TypeVar

Item = TypeVar("Item")
Row = TypeVar("Row", bound=tuple[Any, ...])

MAX_HELD_ROWS = 2_000_000  # About a gigabyte of posts.
_GROUPS_PER_BLOCK = 500


class Spool(Generic[Item]):
    """A list kept in an unnamed temporary file, which only this process can read or write."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._blocks = 0

    def extend(self, items: list[Item]) -> None:
        pickle.dump(items, self._file)
        self._blocks += 1

    def drain(self) -> Iterator[Item]:
        with self._file as file:
            file.seek(0)
            for _ in range(self._blocks):
                yield from pickle.load(file)


def grouped(batches: Iterable[list[Row]], max_held: int = MAX_HELD_ROWS) -> Iterator[list[Row]]:
    """Rows with the same first field, in the order that each was first seen."""
    order: dict[Any, int] = {}
    held: dict[int, list[Row]] = {}
    spools: list[Spool[tuple[int, list[Row]]]] = []
    count = 0
    for batch in batches:
        for row in batch:
            held.setdefault(order.setdefault(row[0], len(order)), []).append(row)
        count += len(batch)
        if count > max_held:
            spools.append(Spool())
            groups = sorted(held.items())
            for start in range(0, len(groups), _GROUPS_PER_BLOCK):
                spools[-1].extend(groups[start : start + _GROUPS_PER_BLOCK])
            held, count = {}, 0
            del groups
    runs = [*(spool.drain() for spool in spools), iter(sorted(held.items()))]
    for _, parts in groupby(heapq.merge(*runs, key=itemgetter(0)), key=itemgetter(0)):
        yield [row for _, rows in parts for row in rows]
