"""The weight of each signal, fitted by conditional logit on held-out users."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from geotk.users.linear import Floats
from geotk.users.terms import Indices

# Where the weights start, and stay when the training data say nothing about a signal.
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
_STIFFNESS = 1.0  # As if a few users had vouched for the starting weights.
_LIKELY_CITIES, _SAMPLED_CITIES = 60, 40


class Choices(NamedTuple):
    """Users by cities by signals. Each user's home is first; a sampled city stands for several."""

    names: list[str]
    scores: Floats
    log_multiples: Floats


def starting_weights(names: Iterable[str]) -> dict[str, float]:
    return {name: _STARTING_WEIGHTS.get(name, 0.0) for name in names}


def choices(signals: dict[str, Floats], homes: Indices) -> Choices:
    """Keep the likely cities and a sample of the rest, so that more cities cost no more."""
    rough = sum(weight * signals[name] for name, weight in starting_weights(signals).items())
    rough = np.array(rough, np.float32)
    rough[np.arange(len(homes)), homes] = np.inf
    order = np.argsort(-rough, axis=1, kind="stable")
    total = order.shape[1]
    kept, multiples = np.arange(total), np.ones(total)
    if total > _LIKELY_CITIES + 3 * _SAMPLED_CITIES:
        edges = np.geomspace(_LIKELY_CITIES, total, _SAMPLED_CITIES + 1).round().astype(int)
        kept = np.concatenate([kept[:_LIKELY_CITIES], (edges[:-1] + edges[1:]) // 2])
        multiples = np.concatenate([multiples[:_LIKELY_CITIES], np.diff(edges)])
    scores = [np.take_along_axis(signal, order[:, kept], axis=1) for signal in signals.values()]
    return Choices(list(signals), np.stack(scores, axis=2, dtype=np.float32), np.log(multiples))


def fit_weights(batches: list[Choices]) -> dict[str, float]:
    from scipy.optimize import minimize

    names, log_multiples = batches[0].names, batches[0].log_multiples
    scores = np.concatenate([batch.scores for batch in batches])
    scores -= scores[:, :1].copy()
    flat = scores.reshape(-1, len(names))
    scales = np.maximum(scores.std(axis=(0, 1)), 0.1)
    start = np.array(list(starting_weights(names).values()))

    def loss(scaled: Floats) -> tuple[float, Floats]:
        weights = scaled / scales
        logits = (flat @ weights.astype(np.float32)).reshape(len(scores), -1) + log_multiples
        peaks = logits.max(axis=1, keepdims=True)
        odds = np.exp(logits - peaks)
        totals = odds.sum(axis=1, keepdims=True)
        value = np.sum(np.log(totals) + peaks) + _STIFFNESS * np.sum((weights - start) ** 2)
        slope = (odds / totals).astype(np.float32).ravel() @ flat + 2 * _STIFFNESS * (
            weights - start
        )
        return float(value) / len(scores), slope / scales / len(scores)

    fitted = minimize(loss, start * scales, jac=True, method="L-BFGS-B", options={"maxiter": 120})
    return dict(zip(names, np.round(fitted.x / scales, 5).tolist(), strict=True))
