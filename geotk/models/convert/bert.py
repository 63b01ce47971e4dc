"""A BERT checkpoint from Hugging Face, rewritten as a CTranslate2 int8 encoder."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from ctranslate2.specs.common_spec import EmbeddingsMerge

from geotk.models.convert.layers import set_attention, set_linear, set_norm
from geotk.models.convert.weights import Weights, read_weights


def convert_bert(source: Path, target: Path, layers: int) -> None:
    """Write the first `layers` layers, the tokeniser and any token classifier to `target`."""
    config = json.loads((source / "config.json").read_bytes())
    vocabulary = (source / "vocab.txt").read_text("utf-8").removesuffix("\n").split("\n")
    weights = {
        name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"): array
        for name, array in read_weights(source).items()
    }
    save_encoder(weights, target, layers, config["num_attention_heads"], config["layer_norm_eps"])
    (target / "tokenizer.json").write_text(json.dumps(_tokenizer(vocabulary)))
    if "classifier.weight" in weights:
        np.savez(
            target / "classifier.npz",
            weight=weights["classifier.weight"],
            bias=weights["classifier.bias"],
            labels=[config["id2label"][str(i)] for i in range(len(config["id2label"]))],
        )


def save_encoder(weights: Weights, target: Path, layers: int, heads: int, epsilon: float) -> None:
    model = specs.TransformerEncoderModelSpec(_encoder(weights, layers, heads))
    model.register_vocabulary(["<unk>"] * len(weights["embeddings.word_embeddings.weight"]))
    model.config.layer_norm_epsilon = epsilon
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(target))
    # Pieces are given by number, and reading a long list of their names would slow every start.
    (target / "vocabulary.json").write_text('["<unk>"]')


def _encoder(weights: Weights, layers: int, heads: int) -> Any:
    encoder = specs.TransformerEncoderSpec(
        layers,
        heads,
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    encoder.embeddings[1].weight = weights["embeddings.token_type_embeddings.weight"]
    encoder.position_encodings.encodings = weights["embeddings.position_embeddings.weight"]
    set_norm(encoder.layernorm_embedding, weights, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        prefix = f"encoder.layer.{number}"
        parts = ("self.query", "self.key", "self.value", "output.dense")
        set_attention(layer.self_attention, weights, *(f"{prefix}.attention.{p}" for p in parts))
        set_norm(layer.self_attention.layer_norm, weights, f"{prefix}.attention.output.LayerNorm")
        set_linear(layer.ffn.linear_0, weights, f"{prefix}.intermediate.dense")
        set_linear(layer.ffn.linear_1, weights, f"{prefix}.output.dense")
        set_norm(layer.ffn.layer_norm, weights, f"{prefix}.output.LayerNorm")
    return encoder


def _tokenizer(vocabulary: list[str]) -> dict[str, Any]:
    """In format 1.0. tokenizers 1.0 saves one that the release beside transformers cannot read."""
    return {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": True,
            "handle_chinese_chars": True,
            "strip_accents": False,
            "lowercase": False,
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            # BERT gives up on words of over 100 characters, which are ordinary phrases in Thai.
            "max_input_chars_per_word": 200,
            "vocab": {piece: index for index, piece in enumerate(vocabulary)},
        },
    }
