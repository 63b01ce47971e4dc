"""How the signals add up to a city's score: a small network, fitted on held-out users.

The hidden units let one signal's weight depend on the others: words that point at a small city
need more support than words that point at a large one.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from geotk.users.matrices import Floats
from geotk.users.numbering import Indices

# Where the linear weights start, and stay when the training data say nothing about a signal.
_STARTING_WEIGHTS = {
    "prior.city": 1.0,
    "words.city": 0.3,
    "words.area": 0.3,
    "words.zone": 0.3,
    "names.city": 0.3,
    "names.near": 0.3,
    "names.share": 2.0,
    "profile.near": 0.3,
    "profile.share": 6.0,
    "contacts.share": 2.0,
    "shared.city": 0.3,
    "spread.city": 0.3,
    "spread.near": 0.3,
}
_HIDDEN_UNITS = 12
_STIFFNESS = 3.0  # The pull towards the starting weights, in users' worth of evidence.
_STEPS = 100
_LIKELY_CITIES, _SAMPLED_CITIES = 40, 25


@dataclass(frozen=True)
class Weights:
    """score = x @ linear + tanh(x @ hidden + bias) @ output, for the signals x in `names`."""

    names: list[str]
    linear: Floats
    hidden: Floats
    bias: Floats
    output: Floats

    @classmethod
    def starting(cls, names: list[str]) -> Weights:
        linear = np.array([_STARTING_WEIGHTS.get(name, 0) for name in names], np.float32)
        nothing = np.zeros(0, np.float32)
        return cls(names, linear, np.zeros((len(names), 0), np.float32), nothing, nothing)

    def scores(self, signals: dict[str, Floats]) -> Floats:
        stacked = np.stack([signals[name] for name in self.names], dtype=np.float32)
        flat = stacked.reshape(len(stacked), -1)
        units = np.tanh(self.hidden.T @ flat + self.bias[:, None])
        return np.asarray(self.linear @ flat + self.output @ units).reshape(stacked.shape[1:])


class Choices(NamedTuple):
    """Signals by users by cities. Each user's home is first; a sampled city stands for several."""

    names: list[str]
    scores: Floats
    log_multiples: Floats


def choices(signals: dict[str, Floats], homes: Indices) -> Choices:
    """Keep the likely cities and a sample of the rest, so that more cities cost no more.

    The sample is drawn without regard to the home, or the fit would learn to spot it by that.
    """
    order = np.argsort(-Weights.starting(list(signals)).scores(signals), axis=1, kind="stable")
    total = order.shape[1]
    ranks, multiples = np.arange(total), np.ones(total)
    if total > _LIKELY_CITIES + 2 * _SAMPLED_CITIES:
        edges = np.geomspace(_LIKELY_CITIES, total, _SAMPLED_CITIES + 1).round().astype(int)
        edges = np.unique(np.concatenate([ranks[:_LIKELY_CITIES], edges]))
        ranks, multiples = edges[:-1], np.diff(edges).astype(float)
    # The home takes the place of the city that stands for its stretch of the ranking.
    stretch = np.searchsorted(ranks, (order == homes[:, None]).argmax(axis=1), side="right") - 1
    kept, users = order[:, ranks], np.arange(len(homes))
    weights = np.tile(np.log(multiples, dtype=np.float32), (len(homes), 1))
    kept[users, stretch], kept[:, 0] = kept[:, 0].copy(), homes
    weights[users, stretch], weights[:, 0] = weights[:, 0].copy(), weights[users, stretch]
    scores = [np.take_along_axis(signal, kept, axis=1) for signal in signals.values()]
    return Choices(list(signals), np.stack(scores, dtype=np.float32), weights)


def fit_weights(batches: list[Choices]) -> Weights:
    """Conditional logit by L-BFGS, on signals scaled to unit variance."""
    from scipy.optimize import minimize

    names = batches[0].names
    offsets = np.concatenate([batch.log_multiples for batch in batches])
    flat = np.concatenate([batch.scores for batch in batches], axis=1).reshape(len(names), -1)
    means, scales = flat.mean(axis=1), np.maximum(flat.std(axis=1), 0.05)
    flat = np.vstack([(flat - means[:, None]) / scales[:, None], np.ones_like(flat[:1])])
    shape = (1 + _HIDDEN_UNITS, len(flat))
    anchor = np.zeros(shape[0] * shape[1] + _HIDDEN_UNITS)
    anchor[: len(names)] = Weights.starting(names).linear * scales

    def unpack(values: Floats) -> tuple[Floats, Floats]:
        layers = values[:-_HIDDEN_UNITS].reshape(shape).astype(np.float32)
        return layers, values[-_HIDDEN_UNITS:].astype(np.float32)

    def loss(values: Floats) -> tuple[float, Floats]:
        layers, output = unpack(values)
        sums = layers @ flat
        units = np.tanh(sums[1:])
        logits = (sums[0] + output @ units).reshape(offsets.shape) + offsets
        logits -= logits.max(axis=1, keepdims=True)
        odds = np.exp(logits)
        totals = odds.sum(axis=1, keepdims=True)
        errors = odds / totals
        errors[:, 0] -= 1
        sums[0] = errors.ravel()
        sums[1:] = (1 - units * units) * output[:, None] * sums[0]
        slope = np.concatenate([(sums @ flat.T).ravel(), units @ sums[0]])
        value = np.sum(np.log(totals[:, 0]) - logits[:, 0], dtype=np.float64)
        value += _STIFFNESS * np.sum((values - anchor) ** 2)
        return float(value) / len(odds), (slope + 2 * _STIFFNESS * (values - anchor)) / len(odds)

    noise = np.random.default_rng(0).normal(0, 0.1, len(anchor))
    noise[: shape[1]] = 0
    noise[:-_HIDDEN_UNITS].reshape(shape)[:, :-1] *= flat[:-1].any(axis=1)
    fitted = minimize(
        loss, anchor + noise, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS}
    )
    layers, output = unpack(fitted.x)
    unscaled = layers[:, :-1] / scales
    return Weights(
        names, unscaled[0], unscaled[1:].T, layers[1:, -1] - unscaled[1:] @ means, output
    )
