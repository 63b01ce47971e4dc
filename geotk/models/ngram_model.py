"""langid's and py3langid's own automata and weights, stepped for a whole batch in NumPy."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from geotk.models import store
from geotk.models.host import Host

_SEPARATOR = b"\xff"  # In no UTF-8 text, so in no n-gram: it resets the automaton.
_ROW = 96
_LEAD = 8  # More than the longest n-gram, which is all that a state remembers.
_ARRAYS = ("moves", "rows", "features", "weights", "bias", "labels")


@dataclass(frozen=True)
class NgramModel:
    moves: NDArray[np.int32]
    rows: NDArray[np.int32]  # Where each state's 256 moves begin.
    features: NDArray[np.int32]  # Each state's row of weights, or -1.
    weights: NDArray[Any]
    bias: NDArray[Any]
    labels: NDArray[np.str_]

    def counts(self, texts: Sequence[bytes]) -> Any:
        """A sparse matrix of texts by features, with an entry for every occurrence."""
        features = self.features.take(self._states(_SEPARATOR.join(texts)))
        found = np.flatnonzero(features >= 0)
        ends = np.cumsum([0] + [len(text) + 1 for text in texts])
        pointers = np.searchsorted(found, ends).astype(np.int32)
        ones = np.ones(len(found), self.weights.dtype)
        return csr_array((ones, features[found], pointers), (len(texts), len(self.weights)))

    def _states(self, data: bytes) -> NDArray[np.int32]:
        """The state after each byte. The bytes are folded into rows that all step together."""
        padded = _SEPARATOR * _LEAD + data + _SEPARATOR * _ROW
        windows = np.lib.stride_tricks.sliding_window_view(
            np.frombuffer(padded, np.uint8), _LEAD + _ROW
        )
        columns = np.ascontiguousarray(windows[::_ROW].T)
        states = np.zeros((len(columns) + 1, columns.shape[1]), np.int32)
        for step, column in enumerate(columns):
            states[step + 1] = self.moves.take(self.rows.take(states[step]) + column)
        return states[_LEAD + 1 :].T.ravel()[: len(data)]


def folder(host: Host) -> Path:
    """Unpacking the packages' models takes seconds, so their arrays are kept ready to map."""

    def build(target: Path) -> None:
        for name, model in (("langid", _from_langid()), ("py3langid", _from_py3langid())):
            for array in _ARRAYS:
                np.save(target / f"{name}-{array}.npy", getattr(model, array))

    return store.ensure(host, store.LANGUAGE_ID, build)


@cache
def load_model(host: Host, name: str) -> NgramModel:
    stored = folder(host)
    paths = [stored / f"{name}-{array}.npy" for array in _ARRAYS]
    with store.loading(stored):
        return NgramModel(*(np.asarray(np.load(path, mmap_mode="r")) for path in paths))


def _from_langid() -> NgramModel:
    from langid.langid import LanguageIdentifier, model

    stock = LanguageIdentifier.from_modelstring(model)
    states = np.arange(len(stock.tk_nextmove) // 256, dtype=np.int32)
    weights = np.zeros((len(states), len(stock.nb_classes)))
    for state, features in stock.tk_output.items():
        weights[state] = stock.nb_ptc[list(features)].sum(axis=0, dtype=np.float64)
    return NgramModel(
        np.array(stock.tk_nextmove, np.int32),
        states * 256,
        np.where(weights.any(axis=1), states, -1),
        weights,
        stock.nb_pc.astype(np.float64),
        np.array(stock.nb_classes),
    )


def _from_py3langid() -> NgramModel:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    stock = LanguageIdentifier.from_model_file(MODEL_FILE)
    return NgramModel(
        np.array(stock.tk_nextmove, np.int32),
        np.array(stock.tk_row, np.int32) * 256,
        np.array(stock.tk_output, np.int32),
        stock.nb_ptc.astype(np.float32),
        stock.nb_pc.astype(np.float32),
        np.array(stock.nb_classes),
    )
