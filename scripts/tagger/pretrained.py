"""The pretrained models that training starts from, with their weights rounded."""

from functools import cache
from pathlib import Path

import numpy as np
from embeddings import quantise
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from sentencepiece import SentencePieceProcessor

from geotk.models.tagger_network import MAX_PIECES

MODELS = {
    "start": (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ),
    "english": ("dslim/bert-base-NER", "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc"),
}

_STEP, _PIECE_STEP = 0.14, 0.3  # In standard deviations.


@cache
def file(model: str, name: str) -> str:
    repository, revision = MODELS[model]
    return hf_hub_download(repository, name, revision=revision)


def _rounded(name: str, matrix: np.ndarray, coarseness: float) -> dict[str, np.ndarray]:
    step = np.maximum(coarseness * matrix.std(axis=1), abs(matrix).max(axis=1) / 127)[:, None]
    return {name: (matrix / step.clip(1e-9)).round().astype(np.int8), f"{name}.step": step}


def _encoder(model: str, first: int) -> tuple[dict, np.ndarray]:
    """The weights, and apart from them the pieces' vectors."""
    weights = {
        name.removeprefix("bert.").removeprefix("roberta."): array
        for name, array in load_file(file(model, "model.safetensors")).items()
    }
    pieces, positions, kinds = (
        weights[f"embeddings.{part}_embeddings.weight"]
        for part in ("word", "position", "token_type")
    )
    packed = {"first": pieces[first], "positions": positions + kinds[0]}
    for name, array in weights.items():
        if name.startswith(("encoder.", "embeddings.LayerNorm", "classifier.")):
            is_large = name.startswith("encoder.") and array.ndim == 2
            packed |= _rounded(name, array, _STEP) if is_large else {name: array}
    return packed, pieces


def _by_splitter_id(pieces: np.ndarray) -> np.ndarray:
    """XLM-R numbers its pieces one higher than its SentencePiece model does, and <unk> third."""
    return pieces[[3, *range(2, 250_001)]]


def vocabulary() -> tuple[list[str], list[float]]:
    """The pieces, and their scores."""
    model = SentencePieceProcessor(file("start", "sentencepiece.bpe.model"))
    numbers = list(range(len(model)))
    return model.id_to_piece(numbers), model.get_score(numbers)


def pack_start(path: Path) -> None:
    packed, pieces = _encoder("start", first=0)
    packed["positions"] = packed["positions"][: MAX_PIECES + 1]
    np.savez_compressed(path, **packed, **quantise(_by_splitter_id(pieces)))


def pack_english(path: Path) -> None:
    packed, pieces = _encoder("english", first=101)
    np.savez_compressed(path, **packed, **_rounded("pieces", pieces, _PIECE_STEP))
