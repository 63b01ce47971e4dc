"""What `blend` learns from text: the odds that words and character n-grams give each area."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from geotk.users.blend.term_odds import term_odds
from geotk.users.matrices import Floats, Sparse, membership, presence, row_blocks
from geotk.users.numbering import Indices
from geotk.users.terms import Terms, by_city
from geotk.users.user_table import Labelled

_GRAM_CHARS = 4
_GRAM_BUCKETS = 2**18
# N-grams help where users are too few for words to recur, so a sample of a large set is enough.
_GRAM_USERS, _GRAM_USERS_OF_LANGUAGE = 60_000, 2_000
_GRAM_BLOCK_WORDS = 2**20
_MAX_WORDS = 500_000


def shared_words(words: Terms) -> Indices:
    """The columns worth learning. A word that one user alone has written could identify them."""
    width = len(words.vocabulary)
    users = np.zeros(width, int)
    for _, block in words.blocks():
        users += np.bincount(block.indices, minlength=width)
    commonest = np.argsort(-users, kind="stable")[:_MAX_WORDS]
    return np.sort(commonest[users[commonest] > 1])


def grams_of(words: Terms) -> Sparse:
    """Users by their hashed character n-grams, which tell of dialect spellings and hashtags."""
    words = words.compacted()
    padded = [f" {word} " for word in words.vocabulary]
    codes = np.frombuffer("".join(padded).encode("utf-32-le", "surrogatepass"), "<u4")
    owners = np.repeat(np.arange(len(padded), dtype=np.int32), list(map(len, padded)))
    starts = np.flatnonzero(owners[: 1 - _GRAM_CHARS] == owners[_GRAM_CHARS - 1 :])
    mixed = np.zeros(len(starts), np.uint64)
    for offset in range(_GRAM_CHARS):
        mixed = (mixed + codes[starts + offset]) * np.uint64(0x9E3779B97F4A7C15)
    buckets = (mixed >> np.uint64(40)).astype(np.int32) % _GRAM_BUCKETS
    entries = (np.ones(len(starts), np.float32), (owners[starts], buckets))
    return presence(words.counts @ sparse.csr_array(entries, (len(padded), _GRAM_BUCKETS)))


@dataclass(frozen=True)
class TextTables:
    data: Labelled
    words: Indices
    levels: list[Indices]
    prior: Floats

    @cached_property
    def _is_sampled(self) -> NDArray[np.bool_]:
        _, langs, sizes = np.unique(self.data.table.langs, return_inverse=True, return_counts=True)
        shares = np.maximum(_GRAM_USERS / sizes.sum(), _GRAM_USERS_OF_LANGUAGE / sizes)
        return np.asarray(self.data.lots < shares[langs])

    def of(self, rows: Indices) -> list[Sparse]:
        """From these users: the odds of words at each level, then those of n-grams."""
        terms, labels, cities = self.data.table.words, self.data.labels, len(self.prior)
        blocks = ((at, presence(block)) for at, block in terms.rows(rows).blocks())
        tables = self._by_level(by_city(blocks, labels[rows], cities)[self.words])
        rows = rows[self._is_sampled[rows]]
        grams = (
            (at[part], grams_of(Terms(terms.vocabulary, some)))
            for at, block in terms.rows(rows).blocks()
            for part, some in row_blocks(block, _GRAM_BLOCK_WORDS)
        )
        return tables + self._by_level(by_city(grams, labels[rows], cities))

    def _by_level(self, joint: Sparse) -> list[Sparse]:
        # A city's share is of terms used, so that talkative cities do not win every word.
        shares = joint.sum(axis=0) + self.prior
        shares /= shares.sum()
        groupings = (membership(level, int(level.max()) + 1) for level in self.levels[1:])
        return [term_odds(joint, shares), *(term_odds(joint @ g, shares @ g) for g in groupings)]
