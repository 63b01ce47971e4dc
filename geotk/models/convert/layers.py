"""Filling the parts that every transformer has from a checkpoint's weights."""

from typing import Any

import numpy as np

from geotk.models.convert.weights import Weights


def set_linear(spec: Any, weights: Weights, *names: str) -> None:
    spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
    if f"{names[0]}.bias" in weights:
        spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])


def set_norm(spec: Any, weights: Weights, name: str) -> None:
    spec.gamma = weights[f"{name}.weight"]
    if f"{name}.bias" in weights:
        spec.beta = weights[f"{name}.bias"]


def set_attention(spec: Any, weights: Weights, query: str, key: str, value: str, out: str) -> None:
    """CTranslate2 joins the projections that read the same input."""
    groups = [(query, key, value)] if len(spec.linear) == 2 else [(query,), (key, value)]
    for linear, names in zip(spec.linear, [*groups, (out,)], strict=True):
        set_linear(linear, weights, *names)
