"""Names as numbers: in turn within a run, and as hashes in a model file."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np
from numpy.typing import NDArray

type Indices = NDArray[np.intp]
type Hashes = NDArray[np.uint64]


class Numbering:
    """Numbers each new key in turn."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)

    def __len__(self) -> int:
        return len(self._numbers)

    def numbers(self, keys: Iterable[str]) -> NDArray[np.int32]:
        return np.fromiter(map(self._numbers.__getitem__, keys), np.int32)

    def take_keys(self) -> list[str]:
        """The keys in order. The table is freed, as it can be larger than they are."""
        keys = list(self._numbers)
        self._numbers.clear()
        return keys


def numbered(keys: Iterable[str]) -> dict[str, int]:
    return dict(zip(keys, count()))


def hashes(names: Iterable[str]) -> Hashes:
    """How user names and handles stand in a model file."""
    digests = (
        hashlib.blake2b(name.encode("utf-8", "surrogatepass"), digest_size=8).digest()
        for name in names
    )
    return np.fromiter(digests, "S8").view("<u8")


def positions(ordered: Hashes, wanted: Hashes) -> Indices:
    """Where each wanted value stands in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    found = np.minimum(np.searchsorted(ordered, wanted), len(ordered) - 1)
    return np.where(ordered[found] == wanted, found, -1)
