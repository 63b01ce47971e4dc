"""The trained head on mBERT, a two-way LSTM, run in NumPy."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from geotk.models.batching import by_length
from geotk.models.encoder import Vectors
from geotk.places.recognize.direct.head_inputs import Units

WEIGHTS = Path(__file__).with_suffix(".npz")


class Head:
    """scripts/tagger/train_head.py has the same network in PyTorch, and writes its weights."""

    def __init__(self, path: Path = WEIGHTS) -> None:
        with np.load(path) as stored:
            self._weights = {name: stored[name].astype(np.float32) for name in stored.files}

    def tag(self, sentences: Sequence[Units]) -> list[Vectors]:
        """For each sentence, each unit's probabilities of OUTSIDE, BEGIN and INSIDE."""
        results: dict[int, Vectors] = {}
        for batch in by_length([len(units.spans) for units in sentences], 4096):
            inputs = [self._inputs(sentences[i]) for i in batch]
            ahead = self._lstm(inputs, "ahead")
            behind = self._lstm([rows[::-1] for rows in inputs], "behind")
            for i, own, before, after in zip(batch, inputs, ahead, behind, strict=True):
                odds = np.exp(self._linear(np.hstack([own, before, after[::-1]]), "tags"))
                results[i] = odds / odds.sum(axis=1, keepdims=True)
        return [results[i] for i in range(len(sentences))]

    def _linear(self, rows: Vectors, name: str) -> Vectors:
        weights = self._weights
        return np.asarray(rows @ weights[f"{name}.weight"].T + weights[f"{name}.bias"])

    def _inputs(self, units: Units) -> Vectors:
        parts = self._linear(units.vectors, "words"), self._linear(units.evidence, "evidence")
        return np.asarray(np.maximum(np.hstack(parts), 0))

    def _lstm(self, sentences: list[Vectors], name: str) -> list[Vectors]:
        weights = self._weights
        recurrent = weights[f"{name}.weight_hh_l0"].T
        bias = weights[f"{name}.bias_ih_l0"] + weights[f"{name}.bias_hh_l0"]
        size = len(recurrent)
        gates = np.zeros((max(map(len, sentences)), len(sentences), 4 * size), np.float32)
        for column, rows in enumerate(sentences):
            gates[: len(rows), column] = rows @ weights[f"{name}.weight_ih_l0"].T + bias
        states = np.zeros((len(gates) + 1, len(sentences), size), np.float32)
        cell = states[0]
        for step, gate in enumerate(gates):
            admit, keep, value, emit = np.split(gate + states[step] @ recurrent, 4, axis=1)
            cell = _sigmoid(keep) * cell + _sigmoid(admit) * np.tanh(value)
            states[step + 1] = _sigmoid(emit) * np.tanh(cell)
        return [states[1 : len(rows) + 1, column] for column, rows in enumerate(sentences)]


def _sigmoid(values: Vectors) -> Vectors:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * values))
