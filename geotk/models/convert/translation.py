"""Marian and T5 checkpoints as CTranslate2 translators."""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from geotk.models.convert.layers import set_attention, set_linear, set_norm
from geotk.models.convert.weights import Weights, read_weights

type Config = dict[str, Any]

_ACTIVATIONS = {
    "relu": specs.Activation.RELU,
    "gelu": specs.Activation.GELU,
    "gelu_new": specs.Activation.GELUTanh,
    "silu": specs.Activation.SWISH,
    "swish": specs.Activation.SWISH,
}


def convert_translator(source: Path, target: Path, quantization: str = "int8") -> Config:
    """Write the model to the new folder `target`, and return the checkpoint's configuration."""
    config: Config = json.loads((source / "config.json").read_bytes())
    if (family := config.get("model_type")) not in _FAMILIES:
        raise ValueError(f"it is a {family} model, and only Marian and T5 models are supported")
    model, vocabulary = _FAMILIES[family](source, config, read_weights(source))
    model.register_source_vocabulary(vocabulary)
    model.register_target_vocabulary(vocabulary)
    model.validate()
    model.optimize(quantization=quantization)
    target.mkdir(parents=True)
    model.save(str(target))
    return config


def _tied(weights: Weights, *names: str) -> NDArray[np.float32]:
    """Tied weights may be saved under only one of their names."""
    return weights[next((name for name in names if name in weights), names[0])]


def _marian(source: Path, config: Config, weights: Weights) -> tuple[Any, list[str]]:
    if not config.get("share_encoder_decoder_embeddings", True):
        raise ValueError("Marian models with a vocabulary for each side are not supported")
    ids = json.loads((source / "vocab.json").read_bytes())
    vocabulary = sorted(ids, key=ids.get)
    if vocabulary[-1] == "<pad>":  # It stands for the zero vector that decoding starts from.
        vocabulary.pop()
    kept = slice(len(vocabulary))
    model = specs.TransformerSpec.from_config(
        (config["encoder_layers"], config["decoder_layers"]),
        config["encoder_attention_heads"],
        pre_norm=False,
        activation=_ACTIVATIONS[config.get("activation_function", "gelu")],
    )
    model.config.decoder_start_token = "</s>"
    model.decoder.start_from_zero_embedding = True
    shared = _tied(
        weights,
        "model.shared.weight",
        "model.encoder.embed_tokens.weight",
        "model.decoder.embed_tokens.weight",
    )
    model.encoder.embeddings[0].weight = model.decoder.embeddings.weight = shared[kept]
    model.decoder.projection.weight = weights.get("lm_head.weight", shared)[kept]
    if (bias := weights.get("final_logits_bias")) is not None and bias.any():
        model.decoder.projection.bias = bias.ravel()[kept]
    width = config["d_model"]
    for side, stack in (("encoder", model.encoder), ("decoder", model.decoder)):
        stack.scale_embeddings = math.sqrt(width) if config.get("scale_embedding") else 1.0
        stack.position_encodings.encodings = _sinusoids(config["max_position_embeddings"], width)
        for number, layer in enumerate(stack.layer):
            _set_marian_layer(layer, weights, f"model.{side}.layers.{number}")
    return model, vocabulary


def _sinusoids(positions: int, width: int) -> NDArray[np.float32]:
    angles = np.outer(np.arange(positions), 10_000 ** (-np.arange(0, width, 2) / width))
    return np.hstack([np.sin(angles), np.cos(angles)]).astype(np.float32)


def _set_marian_layer(layer: Any, weights: Weights, prefix: str) -> None:
    attentions = {f"{prefix}.self_attn": layer.self_attention}
    if hasattr(layer, "attention"):
        attentions[f"{prefix}.encoder_attn"] = layer.attention
    for name, spec in attentions.items():
        set_attention(spec, weights, *(f"{name}.{part}_proj" for part in ("q", "k", "v", "out")))
        set_norm(spec.layer_norm, weights, f"{name}_layer_norm")
    set_linear(layer.ffn.linear_0, weights, f"{prefix}.fc1")
    set_linear(layer.ffn.linear_1, weights, f"{prefix}.fc2")
    set_norm(layer.ffn.layer_norm, weights, f"{prefix}.final_layer_norm")


def _t5(source: Path, config: Config, weights: Weights) -> tuple[Any, list[str]]:
    projection = config.get("feed_forward_proj", "relu")
    activation = "gelu_new" if projection == "gated-gelu" else projection.removeprefix("gated-")
    model = specs.TransformerSpec.from_config(
        (config["num_layers"], config.get("num_decoder_layers") or config["num_layers"]),
        config["num_heads"],
        pre_norm=True,
        activation=_ACTIVATIONS[activation],
        ffn_glu=projection.startswith("gated-"),
        relative_attention_bias=True,
        rms_norm=True,
    )
    model.config.bos_token = model.config.decoder_start_token = "<pad>"
    shared = _tied(
        weights, "shared.weight", "encoder.embed_tokens.weight", "decoder.embed_tokens.weight"
    )
    model.encoder.embeddings[0].weight = model.decoder.embeddings.weight = shared
    model.decoder.projection.weight = weights.get("lm_head.weight", shared)
    if config.get("scale_decoder_outputs", config.get("tie_word_embeddings", True)):
        model.decoder.scale_outputs = config["d_model"] ** -0.5
    max_distance = np.int32(config.get("relative_attention_max_distance", 128))
    for side, stack in (("encoder", model.encoder), ("decoder", model.decoder)):
        stack.scale_embeddings = False
        set_norm(stack.layer_norm, weights, f"{side}.final_layer_norm")
        bias = weights[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        for number, layer in enumerate(stack.layer):
            layer.self_attention.relative_attention_bias = bias
            layer.self_attention.relative_attention_max_distance = max_distance
            _set_t5_layer(layer, weights, f"{side}.block.{number}.layer")
    return model, _t5_vocabulary(source, len(shared))


def _set_t5_layer(layer: Any, weights: Weights, prefix: str) -> None:
    attentions = [("SelfAttention", layer.self_attention)]
    if hasattr(layer, "attention"):
        attentions.append(("EncDecAttention", layer.attention))
    for step, (name, spec) in enumerate(attentions):
        spec.queries_scale = 1.0
        set_attention(spec, weights, *(f"{prefix}.{step}.{name}.{part}" for part in "qkvo"))
        set_norm(spec.layer_norm, weights, f"{prefix}.{step}.layer_norm")
    last = f"{prefix}.{len(attentions)}"
    if hasattr(layer.ffn, "linear_0_noact"):
        set_linear(layer.ffn.linear_0, weights, f"{last}.DenseReluDense.wi_0")
        set_linear(layer.ffn.linear_0_noact, weights, f"{last}.DenseReluDense.wi_1")
    else:
        set_linear(layer.ffn.linear_0, weights, f"{last}.DenseReluDense.wi")
    set_linear(layer.ffn.linear_1, weights, f"{last}.DenseReluDense.wo")
    set_norm(layer.ffn.layer_norm, weights, f"{last}.layer_norm")


def _t5_vocabulary(source: Path, size: int) -> list[str]:
    """The SentencePiece model's pieces, any added in fine-tuning, and names for the spare rows."""
    pieces = SentencePieceProcessor(model_file=str(source / "spiece.model"))
    tokens = {number: pieces.id_to_piece(number) for number in range(len(pieces))}
    if (tokenizer := source / "tokenizer.json").exists():
        added = json.loads(tokenizer.read_bytes())["added_tokens"]
        tokens |= {token["id"]: token["content"] for token in added}
    return [tokens.get(number, f"<unused_{number}>") for number in range(size)]


_FAMILIES = {"marian": _marian, "t5": _t5}
