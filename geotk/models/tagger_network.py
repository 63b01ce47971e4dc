"""The place tagger's network: shipped compressed, and unpacked once for CTranslate2.

scripts/tagger/ trains it.
"""

import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geotk.models import store
from geotk.models.batching import by_length
from geotk.models.host import Host
from geotk.models.splitter import Splitter, save_splitter

WEIGHTS = Path(__file__).parent / "data" / "tagger.npz"
MAX_PIECES = 191
TYPES = ("O", "LOC", "PER", "ORG", "MISC")
# For each piece, the scores of: outside, begin or inside a place; its entity type; and how many
# of its characters lie before and after the name.
OUTPUTS = {"tags": 3, "types": len(TYPES), "trim_start": 6, "trim_end": 6}

_FIRST_PIECE = 1  # SentencePiece's <s>, which no text is split into.
_HEADS, _EPSILON = 12, 1e-5
_BATCH_PIECES = {"cpu": 400, "cuda": 16_000}


def folder(host: Host) -> Path:
    """It is named after the weights, so that an upgrade unpacks its own."""
    return store.ensure(host, f"{store.TAGGER}/{WEIGHTS.stat().st_size}", partial(_unpack, host))


def load_splitter(host: Host) -> Splitter:
    with store.loading((unpacked := folder(host)).parent):
        return Splitter(unpacked)


class Network:
    def __init__(self, host: Host) -> None:
        import ctranslate2

        self._threads, self._batch_pieces = host.threads, _BATCH_PIECES[host.device]
        with store.loading((unpacked := folder(host)).parent):
            self._encoder = ctranslate2.Encoder(str(unpacked), **host.runtime())
            self._head = np.load(unpacked / "head.npy")

    def scores(
        self, ids: list[int], evidence: list[int], windows: Sequence[tuple[int, int]]
    ) -> NDArray[np.float32]:
        """A row of OUTPUTS for each piece in the windows, which are each read on their own."""
        found = np.zeros((len(ids), self._head.shape[1]), np.float32)

        def read(batch: list[int]) -> None:
            parts = [slice(*windows[number]) for number in batch]
            output = self._encoder.forward_batch(
                [[_FIRST_PIECE, *ids[part]] for part in parts],
                token_type_ids=[[0, *evidence[part]] for part in parts],
            )
            for part, states in zip(parts, last_states(output), strict=True):
                found[part] = states[1:] @ self._head[1:] + self._head[0]

        batches = list(by_length([stop - start for start, stop in windows], self._batch_pieces, 0))
        with ThreadPoolExecutor(self._threads) as pool:
            list((pool.map if len(batches) > 1 else map)(read, batches))
        return found


def last_states(output: Any) -> NDArray[np.float32]:
    """A CTranslate2 encoder's result, wherever it was computed."""
    states = output.last_hidden_state
    if states.device != "cpu":
        from ctranslate2 import DataType, Device

        states = states.to(DataType.float32).to_device(Device.cpu)
    return np.array(states)


def _unpack(host: Host, target: Path) -> None:
    from geotk.models.convert.bert import save_encoder

    for outdated in (host.home / store.TAGGER).glob("[0-9]*"):
        shutil.rmtree(outdated, ignore_errors=True)
    with np.load(WEIGHTS) as stored:
        shipped = dict(stored)
    save_splitter(shipped["pieces"].tobytes().decode().split("\n"), shipped["scores"], target)
    # Matrices are stored as whole numbers, with a step for each row.
    weights = {
        name.removeprefix("network/"): values.astype(np.float32) * shipped.get(f"{name}.step", 1)
        for name, values in shipped.items()
        if name.startswith("network/") and not name.endswith(".step")
    }
    evidence = _evidence_vectors(weights["evidence"], shipped["digits"])
    pieces = _piece_vectors(shipped)
    pieces[_FIRST_PIECE] = weights["first"] - evidence[0]
    weights |= {
        "embeddings.word_embeddings.weight": pieces,
        "embeddings.position_embeddings.weight": weights["positions"],
        "embeddings.token_type_embeddings.weight": evidence,
    }
    layers = sum(name.endswith("query.bias") for name in weights)
    save_encoder(weights, target, layers, _HEADS, _EPSILON)
    np.save(target / "head.npy", np.vstack([weights["head.bias"], weights["head.weight"].T]))


def _piece_vectors(shipped: dict[str, Any]) -> NDArray[np.float32]:
    """Each group of a vector's coordinates is stored as the number of its nearest centre."""
    centres = shipped["centres"].astype(np.float32)
    coordinates = centres[np.arange(len(centres)), shipped["codes"]]
    vectors = coordinates.reshape(len(coordinates), -1) @ shipped["basis"].astype(np.float32)
    vectors += shipped["mean"]
    return np.asarray(vectors)


def _evidence_vectors(by_digit: NDArray[np.float32], digits: NDArray[np.int64]) -> Any:
    """For every value that evidence can have, the sum of its digits' vectors."""
    values = np.unravel_index(np.arange(digits.prod()), tuple(digits), order="F")
    return sum(
        by_digit[first + value]
        for first, value in zip(digits.cumsum() - digits, values, strict=True)
    )
