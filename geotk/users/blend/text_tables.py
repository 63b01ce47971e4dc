"""What `blend` learns from text: the odds that words and character n-grams give each area."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from geotk.users.blend.term_odds import degree_mix, term_odds
from geotk.users.matrices import (
    Floats,
    Sparse,
    dense_product,
    membership,
    presence,
    pruned,
    row_blocks,
    scale_rows,
    used_columns,
    with_values,
)
from geotk.users.numbering import Indices
from geotk.users.terms import Blocks, Terms
from geotk.users.user_table import Labelled
from geotk.users.words.selection import POOLED

Tables = dict[str, dict[str, "TermTable"]]  # By family of terms, then by language.

_GRAM_CHARS = 4
_GRAM_BUCKETS = 2**18
# N-grams help where users are too few for words to recur, so a sample of a large set is enough.
_GRAM_USERS, _GRAM_USERS_OF_LANGUAGE = 60_000, 2_000
_GRAM_WORDS = 150  # Users who write more than this on average have enough words that recur.
_GRAM_BLOCK_WORDS = 2**20
_MAX_WORDS = 500_000
_RARE_USERS, _RARITY_POWER = 60, -0.8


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
class TermTable:
    """Log odds by term and by group of cities, with the groups of each level side by side.

    Only the terms that have odds get a row, so that a language costs no more than its text.
    """

    terms: Indices
    odds: Sparse
    is_common: NDArray[np.uint8]  # Whether enough users wrote the term for it to be published.

    @classmethod
    def of(cls, terms: Indices, levels: list[Sparse], is_common: NDArray[np.bool_]) -> TermTable:
        odds = sparse.hstack(levels, format="csr")
        # Three digits are plenty, and the zeros after them take no room in the file.
        odds = with_values(odds, odds.data.astype(np.float16).astype(np.float32))
        return cls(terms, odds, is_common.astype(np.uint8)).where(np.diff(odds.indptr) > 0)

    def where(self, is_kept: NDArray[np.bool_]) -> TermTable:
        return TermTable(self.terms[is_kept], self.odds[is_kept], self.is_common[is_kept])

    def scores(self, counts: Sparse) -> Floats:
        return dense_product(counts[:, self.terms], self.odds)


@dataclass(frozen=True)
class _Tally:
    """How many users of one language wrote each term in each training city."""

    terms: Indices
    joint: Sparse
    groupings: list[Sparse]

    @cached_property
    def _shares(self) -> list[Floats]:
        # A city's share is of terms used, so that talkative cities do not win every word.
        shares = self.joint.sum(axis=0, dtype=float) + 1 / self.joint.shape[1]
        return [shares / shares.sum() @ grouping for grouping in self.groupings]

    @cached_property
    def _mixes(self) -> list[Floats]:
        return list(map(degree_mix, self._by_level(self.joint), self._shares, strict=True))

    def _by_level(self, joint: Sparse) -> Iterator[Sparse]:
        yield joint
        yield from (joint @ grouping for grouping in self.groupings[1:])

    def odds(self, joint: Sparse) -> list[Sparse]:
        return list(map(term_odds, self._by_level(joint), self._shares, self._mixes, strict=True))

    def votes(self, joint: Sparse) -> list[Sparse]:
        """Those who share a rare word vote for their own cities; the rarer, the louder."""
        users = joint.sum(axis=1)
        votes = scale_rows(joint, (users <= _RARE_USERS) * (1 + users) ** _RARITY_POWER)
        return list(self._by_level(pruned(votes, 1e-9)))

    def users_but(self, others: _Tally) -> Floats:
        users = self.joint.sum(axis=1)
        users[self.terms.searchsorted(others.terms)] -= others.joint.sum(axis=1)
        return np.asarray(users)

    def without(self, held: _Tally) -> Sparse:
        """The counts without some users, for the terms of those users alone."""
        return self.joint[self.terms.searchsorted(held.terms)] - held.joint


@dataclass(frozen=True)
class TextTallies:
    """The training users' terms, counted once for the final tables and those of every fold."""

    data: Labelled
    writers: Indices  # Of each word of the users' table.
    levels: list[Indices]
    own_langs: list[str]

    def tables(self, least_users: int) -> Tables:
        repeats, tables = self._count(self.data.repeats()), Tables()
        for family, (kind, weigh) in self._families.items():
            tables[family] = {}
            for lang, tally in self._all[kind].items():
                is_common = tally.users_but(repeats[kind][lang]) >= least_users
                tables[family][lang] = TermTable.of(
                    tally.terms, weigh(tally, tally.joint), is_common
                )
        return tables

    def tables_without(self, rows: Indices) -> Tables:
        """As if some users were not there, and only with the terms that those users need."""
        counted, tables = self._count(rows), Tables()
        for family, (kind, weigh) in self._families.items():
            tables[family] = {}
            for lang, held in counted[kind].items():
                tally = self._all[kind][lang]
                odds = sparse.hstack(weigh(tally, tally.without(held)), format="csr")
                tables[family][lang] = TermTable(held.terms, odds, np.zeros(0, np.uint8))
        return tables

    @cached_property
    def words(self) -> Indices:
        """The columns of the users' table that are learnt."""
        commonest = np.argsort(-self.writers, kind="stable")[:_MAX_WORDS]
        return np.sort(commonest[self.writers[commonest] > 0])

    @property
    def _has_grams(self) -> bool:
        return bool(self.writers.sum() < _GRAM_WORDS * len(self.data.labels))

    @property
    def _families(self) -> dict[str, tuple[str, Callable[[_Tally, Sparse], list[Sparse]]]]:
        """For each family of tables, the terms that it reads and what it makes of their counts."""
        families = {"words": ("words", _Tally.odds), "rare": ("words", _Tally.votes)}
        return families | ({"grams": ("grams", _Tally.odds)} if self._has_grams else {})

    @cached_property
    def _all(self) -> dict[str, dict[str, _Tally]]:
        return self._count(np.arange(len(self.data.labels)))

    @cached_property
    def _is_sampled(self) -> NDArray[np.bool_]:
        _, langs, sizes = np.unique(self.data.table.langs, return_inverse=True, return_counts=True)
        shares = np.maximum(_GRAM_USERS / sizes.sum(), _GRAM_USERS_OF_LANGUAGE / sizes)
        return np.asarray(self.data.lots < shares[langs])

    @cached_property
    def _groupings(self) -> list[Sparse]:
        """For each level, the groups of the first level by its own."""
        cities = np.unique(self.levels[0], return_index=True)[1]
        return [membership(level[cities], int(level.max()) + 1) for level in self.levels]

    def _count(self, rows: Indices) -> dict[str, dict[str, _Tally]]:
        terms, sampled = self.data.table.words, rows[self._is_sampled[rows]]
        words = (
            (rows[at], presence(block[:, self.words])) for at, block in terms.rows(rows).blocks()
        )
        grams = (
            (sampled[at[part]], grams_of(Terms(terms.vocabulary, some)))
            for at, block in terms.rows(sampled).blocks()
            for part, some in row_blocks(block, _GRAM_BLOCK_WORDS)
        )
        kinds = {"words": words, "grams": grams} if self._has_grams else {"words": words}
        return {kind: self._by_language(blocks) for kind, blocks in kinds.items()}

    def _by_language(self, blocks: Blocks) -> dict[str, _Tally]:
        """In one pass. The rows of `total` are the cities, once for each language."""
        cities, langs = self._groupings[0].shape[0], self.data.table.langs
        starts = {lang: cities * number for number, lang in enumerate(self.own_langs, 1)}
        height = cities * (len(starts) + 1)
        total: Sparse = 0
        for rows, block in blocks:
            offsets = np.array([starts.get(lang, 0) for lang in langs[rows].tolist()], int)
            labels = offsets + self.levels[0][self.data.labels[rows]]
            total += membership(labels, height).T.tocsr() @ block
        pooled = membership(np.arange(height) % cities, cities).T.tocsr() @ total
        parts = {POOLED: pooled} | {lang: total[at : at + cities] for lang, at in starts.items()}
        used = {lang: used_columns(part) for lang, part in parts.items()}
        return {
            lang: _Tally(terms, joint.T.tocsr(), self._groupings)
            for lang, (terms, joint) in used.items()
        }
