"""SentencePiece's unigram segmentation, over a mapped trie.

Its own library takes over half a second to load a vocabulary of 250,000 pieces, in every process.
"""

import unicodedata
from collections.abc import Sequence
from functools import cache
from math import inf
from pathlib import Path
from typing import NamedTuple

import numpy as np
from marisa_trie import Trie

UNKNOWN = 0
SPACE = "▁"
_UNKNOWN_SCORE = -30.0
_LONGEST_PIECE = 16
_SPACES = frozenset(" \u200b\u200c\u200d\u200e\u200f")


class Piece(NamedTuple):
    id: int
    start: int
    end: int


def save_splitter(pieces: Sequence[str], scores: Sequence[float], folder: Path) -> None:
    trie = Trie(pieces)
    trie.save(str(folder / "pieces.trie"))
    ids = np.argsort(list(map(trie.key_id, pieces)))
    np.save(folder / "piece_ids", ids)
    np.save(folder / "piece_scores", np.asarray(scores, np.float32)[ids])


class Splitter:
    def __init__(self, folder: Path) -> None:
        self._prefixes = Trie().mmap(str(folder / "pieces.trie")).iter_prefixes_with_ids
        self._ids, self._scores = (
            np.load(folder / f"piece_{name}.npy").data for name in ("ids", "scores")
        )

    def split(self, word: str) -> list[Piece]:
        """The likeliest pieces, less those that are only a space."""
        forms = list(map(_normalised, word))
        letters = SPACE + "".join(forms)
        owners = [0, *(at for at, form in enumerate(forms) for _ in form), len(word)]
        totals, steps = [0.0] + [-inf] * len(letters), [(0, UNKNOWN)] * (len(letters) + 1)
        for start in range(len(letters)):
            before = totals[start]
            if before + _UNKNOWN_SCORE > totals[start + 1]:
                totals[start + 1], steps[start + 1] = before + _UNKNOWN_SCORE, (start, UNKNOWN)
            for piece, key in self._prefixes(letters[start : start + _LONGEST_PIECE]):
                end, total = start + len(piece), before + self._scores[key]
                if total > totals[end]:
                    totals[end], steps[end] = total, (start, self._ids[key])
        pieces, end = [], len(letters)
        while end:
            start, number = steps[end]
            while number == UNKNOWN and start and steps[start][1] == UNKNOWN:
                start -= 1
            if letters[start:end] != SPACE:
                pieces.append(Piece(number, owners[start], owners[end]))
            end = start
        return pieces[::-1]


@cache
def _normalised(char: str) -> str:
    return SPACE if char in _SPACES else unicodedata.normalize("NFKC", char).replace(" ", SPACE)
