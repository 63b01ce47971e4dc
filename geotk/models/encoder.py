"""Contextual vectors for the subword pieces of any number of sentences of any length."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geotk.models import store
from geotk.models.batching import by_length
from geotk.models.host import Host
from geotk.models.pretrained import EncoderModel
from geotk.models.tagger_network import last_states
from geotk.models.vocabulary import load_vocabulary

type Vectors = NDArray[np.floating[Any]]

WINDOW = 510  # BERT's 512 positions, less [CLS] and [SEP].
WINDOW_CONTEXT = 32
BATCH_TOKENS = {"cpu": 512, "cuda": 8192}


class Encoder:
    def __init__(self, host: Host, model: EncoderModel) -> None:
        import ctranslate2

        self.folder = model.folder(host)
        self._batch_tokens = BATCH_TOKENS[host.device]
        self._threads = host.threads
        with store.loading(self.folder), ThreadPoolExecutor(1) as pool:
            network = pool.submit(ctranslate2.Encoder, str(self.folder), **host.runtime())
            self.vocabulary = load_vocabulary(host, model)
            self._network = network.result()
        self._first, self._last = map(self.vocabulary.rank, ("[CLS]", "[SEP]"))

    def encode(self, sentences: Sequence[Sequence[int]]) -> list[Vectors]:
        """One row for each piece. A sentence past the encoder's window is read in overlaps."""
        plans = [list(_windows(tuple(ids))) for ids in sentences]
        distinct = list(dict.fromkeys(window for plan in plans for window, _ in plan))
        vectors: dict[tuple[int, ...], Vectors] = {}
        batches = [
            [distinct[i] for i in batch]
            for batch in by_length([len(window) + 2 for window in distinct], self._batch_tokens, 0)
        ]
        with ThreadPoolExecutor(self._threads) as pool:
            for batch, states in zip(batches, pool.map(self._forward, batches), strict=True):
                vectors.update(zip(batch, states, strict=True))
        return [np.concatenate([vectors[window][kept] for window, kept in plan]) for plan in plans]

    def _forward(self, batch: list[tuple[int, ...]]) -> list[Vectors]:
        output = self._network.forward_batch([[self._first, *ids, self._last] for ids in batch])
        states = last_states(output)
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


load_encoder = cache(Encoder)
