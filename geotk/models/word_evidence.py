"""What a text's words say of its language, by their frequency in everyday writing.

Character n-grams learnt from formal text do poorly on a few informal words. The table is made by
scripts/build_word_evidence.py.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

type Floats = NDArray[np.float32]

TABLE = Path(__file__).with_name("word_evidence.npz")
STEPS_PER_NAT = 3
_SPACE = ord(" ")
_FIRST_KANA, _LAST_HAN = 0x3041, 0x9FFF

# Languages that go by another's list. Malay and Indonesian are left to the n-grams.
_LIST_OF = {"tl": "fil", "no": "nb", "bs": "sh", "hr": "sh", "sr": "sh", "ms": "id"}
# The numbers below are round ones that did well on development posts; see docs/benchmarks.md.
_WORD_WEIGHT = 0.6
# A language with no list trails the best list by this much, so that words seldom rule it out.
_UNLISTED_LAG = 1.0
# How many nats ahead of its rivals a list must be.
_KANJI_LEAD, _ROMANISED_LEAD, _ENGLISH_LEAD = 1.0, 5.0, 10.0
_CHANCE_NATS = 3.0  # Words of an unlisted language get less than this from a list, on average.
_NATS_PER_BYTE = 0.9  # A text of one listed language gets more than this from its list.


def terms(texts: Sequence[bytes]) -> tuple[NDArray[np.uint32], NDArray[np.intp]]:
    """The hashes of the terms in texts as `own_words` gives them, and where each text's begin.

    A term is a word, or in Chinese and Japanese a character. Its hash is the sum of those of its
    pairs of letters, which can be had for all texts at once.
    """
    joined = b"\n".join([*texts, b""]).decode()
    for mark in "'’¿¡":
        joined = joined.replace(mark, " ")
    codes = np.frombuffer(joined.encode("utf-32-le"), "<u4")
    is_unspaced = (codes >= _FIRST_KANA) & (codes <= _LAST_HAN)
    is_inner = (codes[:-1] > _SPACE) & ~is_unspaced[:-1] & ~is_unspaced[1:]
    pairs = (codes[:-1] * is_inner << 16) + codes[1:]
    for _ in range(2):
        pairs *= np.uint32(0x9E3779B1)
        pairs ^= pairs >> 15
    is_letter = codes[1:] > _SPACE
    starts = np.flatnonzero(is_letter & ~is_inner)
    hashes = np.add.reduceat(pairs * is_letter, starts, dtype=np.uint32)
    ends = np.searchsorted(starts, np.flatnonzero(codes[1:] == ord("\n")))
    return hashes, np.concatenate([[0], ends])


@dataclass(frozen=True)
class WordTable:
    lists: list[str]  # The languages, as wordfreq names them, and zh-Hant and hi-Latn.
    keys: NDArray[np.uint32]
    nats: Floats  # How much likelier each term is in each list than an unlisted one.

    def evidence(self, texts: Sequence[bytes]) -> tuple[dict[str, Floats], Floats]:
        """For each list, the sum over each text's terms; and the number of terms, at least 1."""
        hashes, starts = terms(texts)
        # Searching in order is several times faster, so each hash is sorted with its position.
        ordered = np.sort(hashes.astype(np.uint64) << 32 | np.arange(len(hashes), dtype=np.uint64))
        rows = np.empty(len(hashes), np.intp)
        rows[ordered.astype(np.uint32)] = self.keys[:-1].searchsorted((ordered >> 32).astype("u4"))
        is_listed = (self.keys.take(rows) == hashes).astype(np.float32)
        counts = csr_array((is_listed, rows, starts), (len(texts), len(self.keys)))
        sums = np.ascontiguousarray((counts @ self.nats).T)
        n_terms = np.maximum(np.diff(starts), 1).astype(np.float32)
        return dict(zip(self.lists, sums, strict=True)), n_terms


@cache
def _table() -> WordTable:
    with np.load(TABLE) as stored:
        lists, keys = stored["lists"].tolist(), np.cumsum(stored["key_gaps"], dtype=np.uint32)
        nats = np.zeros((len(keys), len(lists)), np.float32)
        rows = np.repeat(np.arange(len(keys)), stored["sizes"])
        nats[rows, stored["columns"]] = stored["steps"] / np.float32(STEPS_PER_NAT)
    return WordTable(lists, keys, nats)


class Verdict(NamedTuple):
    """What the words say of each text."""

    gains: dict[str, Floats]  # Each listed language's log odds against one with no list.
    kanji: Floats  # The log odds that what looks Chinese is Japanese.
    romanised: Floats  # The log odds that it is Hindi in Latin letters.
    is_plain_english: NDArray[np.bool_]  # So surely that n-grams need not be asked.


def weigh_words(texts: Sequence[bytes]) -> Verdict:
    nats, n_terms = _table().evidence(texts)
    romanised = nats.pop("hi-Latn")
    chinese = np.maximum(nats["zh"], nats.pop("zh-Hant"))
    kanji = nats["ja"] - chinese - _KANJI_LEAD
    nats["ja"] = nats["zh"] = np.maximum(nats["ja"], chinese)  # `kanji` tells these two apart.
    best_foreign = np.max([nats[name] for name in nats if name != "en"], axis=0)
    best = np.maximum(nats["en"], best_foreign)
    weight = _WORD_WEIGHT / np.sqrt(n_terms)
    unlisted = np.maximum(best * weight - _UNLISTED_LAG, 0)
    gains = {name: own * weight - unlisted for name, own in nats.items()}
    is_mostly_english = nats["en"] > _NATS_PER_BYTE * np.fromiter(map(len, texts), np.float32)
    return Verdict(
        gains | {lang: gains[name] for lang, name in _LIST_OF.items()},
        kanji,
        romanised - np.maximum(best, _CHANCE_NATS * n_terms) - _ROMANISED_LEAD,
        is_mostly_english & (nats["en"] > np.maximum(best_foreign, romanised) + _ENGLISH_LEAD),
    )
