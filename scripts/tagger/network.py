"""A BERT encoder with a tagging head, as geotk.models.tagger_network runs it."""

from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

CONVENTIONS = 8
_LINEAR = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
}
_NORMS = {"mix_norm": "attention.output.LayerNorm", "narrow_norm": "output.LayerNorm"}


def load(path: Path) -> dict[str, torch.Tensor]:
    """Matrices are stored as whole numbers, with a step for each row."""
    with np.load(path) as stored:
        weights = {name: torch.from_numpy(stored[name]) for name in stored}
    for name in [name for name in weights if f"{name}.step" in weights]:
        weights[name] = weights[name].float() * weights.pop(f"{name}.step").float()
    return weights


class Layer(nn.Module):
    def __init__(self, weights: dict[str, torch.Tensor], prefix: str) -> None:
        super().__init__()
        for own, name in (_LINEAR | _NORMS).items():
            weight, bias = (weights[f"{prefix}.{name}.{part}"] for part in ("weight", "bias"))
            part = nn.Linear(*weight.shape[::-1]) if own in _LINEAR else nn.LayerNorm(len(bias))
            part.load_state_dict({"weight": weight, "bias": bias})
            self.add_module(own, part)

    def forward(self, states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        heads = (
            part(states).unflatten(2, (12, -1)).transpose(1, 2)
            for part in (self.query, self.key, self.value)
        )
        mixed = functional.scaled_dot_product_attention(*heads, mask).transpose(1, 2).flatten(2)
        states = self.mix_norm(states + self.mix(mixed))
        change = self.narrow(functional.gelu(self.widen(states)))
        return self.narrow_norm(states + change)


class Network(nn.Module):
    """The pieces' vectors stay as they are, so that unseen languages keep their place."""

    def __init__(
        self, weights: dict[str, torch.Tensor], layers: int, digits: list[int], outputs: int
    ) -> None:
        super().__init__()
        self.register_buffer("pieces", weights["pieces"].float(), persistent=False)
        width = self.pieces.shape[1]
        self.first = nn.Parameter(weights["first"].float().clone())
        self.positions = nn.Parameter(weights["positions"].float().clone())
        values = np.unravel_index(np.arange(np.prod(digits)), digits, order="F")
        one_hot = [functional.one_hot(torch.tensor(value)) for value in values]
        self.register_buffer("digits", torch.cat(one_hot, dim=1).float(), persistent=False)
        self.new_evidence = nn.Parameter(torch.zeros(sum(digits), width))
        self.new_conventions = nn.Parameter(torch.zeros(CONVENTIONS, width))
        self.norm = nn.LayerNorm(width)
        self.norm.load_state_dict(
            {part: weights[f"embeddings.LayerNorm.{part}"] for part in ("weight", "bias")}
        )
        self.layers = nn.ModuleList(Layer(weights, f"encoder.layer.{n}") for n in range(layers))
        self.new_head = nn.Linear(width, outputs)
        self.scale = 20 * float(self.pieces.std())  # So that new vectors learn fast enough.

    def evidence_table(self) -> torch.Tensor:
        return self.digits @ self.new_evidence * self.scale

    def forward(
        self, ids: torch.Tensor, evidence: torch.Tensor, mask: torch.Tensor, conventions=0
    ) -> torch.Tensor:
        rows = self.pieces[ids] + functional.embedding(evidence, self.evidence_table())
        rows = rows + self.new_conventions[conventions].unsqueeze(-2) * self.scale
        rows = torch.cat([self.first.expand(len(rows), 1, -1), rows], dim=1)
        states = self.norm(rows + self.positions[: rows.shape[1]])
        mask = functional.pad(mask, (1, 0), value=True)[:, None, None]
        for layer in self.layers:
            states = layer(states, mask)
        return self.new_head(states[:, 1:])

    @torch.no_grad()
    def shipped(self, coarseness: float) -> dict[str, np.ndarray]:
        """The weights under BERT's names, with matrices as whole numbers of a step for each row."""
        convention = self.new_conventions[0] * self.scale
        found = {
            "first": self.first - convention,
            "positions": self.positions + convention,
            "evidence": self.new_evidence * self.scale,
            "embeddings.LayerNorm.weight": self.norm.weight,
            "embeddings.LayerNorm.bias": self.norm.bias,
            "head.weight": self.new_head.weight,
            "head.bias": self.new_head.bias,
        }
        for number, layer in enumerate(self.layers):
            for own, name in (_LINEAR | _NORMS).items():
                part, name = getattr(layer, own), f"encoder.layer.{number}.{name}"
                found |= {f"{name}.weight": part.weight, f"{name}.bias": part.bias}
                if own in _LINEAR:
                    step = (coarseness * part.weight.std(1, keepdim=True)).clamp(min=1e-4).half()
                    found[f"{name}.weight"] = (part.weight / step).round().clamp(-127, 127).char()
                    found[f"{name}.weight.step"] = step
        return {
            name: (value.half() if value.is_floating_point() else value).numpy()
            for name, value in found.items()
        }
