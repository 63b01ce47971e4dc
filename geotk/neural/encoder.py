"""Contextual vectors for the subword pieces of any number of sentences of any length."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from typing import Any

import ctranslate2
import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray
from tokenizers import Tokenizer

from geotk import home
from geotk.neural.batching import by_length
from geotk.neural.store import EncoderModel
from geotk.text.spans import Span
from geotk.text.words import Word

Vectors = NDArray[np.floating[Any]]

WINDOW = 510  # BERT's 512 positions, less [CLS] and [SEP].
WINDOW_CONTEXT = 32
BATCH_TOKENS = 512


@dataclass(frozen=True)
class Pieces:
    """A sentence's subwords: their ids, the word each is from, and their offsets in that word."""

    ids: list[int]
    words: list[int]
    offsets: list[tuple[int, int]]

    def units(self, words: Sequence[Word]) -> dict[Span, int]:
        """Each unit's span and first piece. A unit is a word, or a piece of a divisible one."""
        units: dict[Span, int] = {}
        for position, (word, offsets) in enumerate(zip(self.words, self.offsets, strict=True)):
            units.setdefault(words[word].unit(*offsets), position)
        return units


class Encoder:
    def __init__(self, model: EncoderModel) -> None:
        self.name = model.name
        self.folder = model.folder()
        with home.loading(model.name), ThreadPoolExecutor(1) as pool:
            # One thread for each batch scales better than all threads on one, and never spins.
            network = pool.submit(
                ctranslate2.Encoder,
                str(self.folder),
                compute_type="int8",
                inter_threads=home.cores(),
                intra_threads=1,
            )
            self._tokenizer: Any = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
            self._network = network.result()
        self._first, self._last, self._unknown = map(self.rank, ("[CLS]", "[SEP]", "[UNK]"))

    def rank(self, piece: str) -> int | None:
        """A piece's position in the vocabulary, where frequent words come first."""
        position: int | None = self._tokenizer.token_to_id(piece)
        return position

    def split(self, words: Sequence[str]) -> Pieces:
        """Words in a script that the encoder does not know are read in Latin letters."""
        found = self._tokenizer.encode(words, is_pretokenized=True)
        owners = zip(found.word_ids, found.ids, strict=True)
        unknown = {word for word, piece in owners if piece == self._unknown}
        respelt = {i: anyascii(words[i]) for i in unknown if len(words[i]) > 1}
        if not respelt:
            return Pieces(found.ids, found.word_ids, found.offsets)
        found = self._tokenizer.encode(
            [respelt.get(i, word) for i, word in enumerate(words)], is_pretokenized=True
        )
        offsets = [
            (0, len(words[word])) if word in respelt else offset
            for word, offset in zip(found.word_ids, found.offsets, strict=True)
        ]
        return Pieces(found.ids, found.word_ids, offsets)

    def encode(self, sentences: Sequence[Sequence[int]]) -> list[Vectors]:
        """One row for each piece. A sentence past the encoder's window is read in overlaps."""
        plans = [list(_windows(tuple(ids))) for ids in sentences]
        distinct = list(dict.fromkeys(window for plan in plans for window, _ in plan))
        batches = [
            [distinct[i] for i in batch]
            for batch in by_length([len(window) + 2 for window in distinct], BATCH_TOKENS)
        ]
        vectors: dict[tuple[int, ...], Vectors] = {}
        with ThreadPoolExecutor(home.cores()) as pool:
            for batch, states in zip(batches, pool.map(self._forward, batches), strict=True):
                vectors.update(zip(batch, states, strict=True))
        return [np.concatenate([vectors[window][kept] for window, kept in plan]) for plan in plans]

    def _forward(self, batch: list[tuple[int, ...]]) -> list[Vectors]:
        output = self._network.forward_batch([[self._first, *ids, self._last] for ids in batch])
        states = np.array(output.last_hidden_state)
        return [row[1 : len(ids) + 1] for ids, row in zip(batch, states, strict=True)]


def _windows(ids: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], slice]]:
    """Windows that cover the pieces, each with the rows to keep from it."""
    if len(ids) <= WINDOW:
        yield ids, slice(None)
        return
    step = WINDOW - 2 * WINDOW_CONTEXT
    for start in range(0, len(ids), step):
        lead = min(start, WINDOW_CONTEXT)
        yield ids[start - lead : start + step + WINDOW_CONTEXT], slice(lead, lead + step)


@cache
def load_encoder(model: EncoderModel) -> Encoder:
    return Encoder(model)
