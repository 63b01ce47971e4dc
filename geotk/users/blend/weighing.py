"""How the signals add up to a city's score: a small network, fitted on held-out users.

The hidden units let one signal's weight depend on the others: words that point at a small city
need more support than words that point at a large one.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from geotk.users.blend.signals import Readings
from geotk.users.linear.classifiers import softmax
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
    "profile.city": 0.5,
    "profile.near": 0.3,
    "profile.share": 5.0,
    "contacts.share": 2.0,
    "shared.city": 0.3,
    "spread.city": 0.3,
    "spread.near": 0.3,
}
_HIDDEN_UNITS = 12
_STIFFNESS = 1.0  # The pull towards the starting weights, in users' worth of evidence.
_STEPS, _STEP_USERS, _FIRST_RATE = 600, 64, 0.04
_LIKELY_CITIES, _SAMPLED_CITIES = 40, 20


class Shortlist(NamedTuple):
    """The likely cities, and a sample that stands for the rest: more cities then cost no more."""

    order: Indices  # For each user, all cities from the likeliest down, by the rough score.
    ranks: Indices  # The first rank of each stretch of that order.
    lengths: Indices

    @classmethod
    def of(cls, readings: Readings) -> Shortlist:
        order = np.argsort(-readings.rough(), axis=1)
        total = order.shape[1]
        edges = np.arange(total + 1)
        if total > _LIKELY_CITIES + 2 * _SAMPLED_CITIES:
            sampled = np.geomspace(_LIKELY_CITIES, total, _SAMPLED_CITIES + 1).round().astype(int)
            edges = np.union1d(edges[:_LIKELY_CITIES], sampled)
        return cls(order, edges[:-1], np.diff(edges))

    def cities(self) -> Indices:
        return np.asarray(self.order[:, self.ranks + self.lengths // 2])


def _stacked(readings: Readings, names: list[str], cities: Indices) -> Floats:
    """Signals by users by cities."""
    found, zeros = dict(readings.at(cities)), np.zeros(cities.shape, np.float32)
    return np.stack([found.get(name, zeros) for name in names], dtype=np.float32)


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

    def probabilities(self, readings: Readings) -> Floats:
        shortlist = Shortlist.of(readings)
        stacked = _stacked(readings, self.names, shortlist.cities())
        flat = stacked.reshape(len(stacked), -1).astype(float)
        scores = self.linear @ flat + self.output @ np.tanh(
            self.hidden.T @ flat + self.bias[:, None]
        )
        shares = softmax(scores.reshape(stacked.shape[1:]) + np.log(shortlist.lengths))
        ranked = np.repeat((shares / shortlist.lengths).astype(np.float32), shortlist.lengths, 1)
        by_city = np.empty_like(ranked)
        np.put_along_axis(by_city, shortlist.order, ranked, axis=1)
        return np.asarray(by_city)


class Choices(NamedTuple):
    """Held-out users' shortlists, and which entry of each is the home."""

    names: list[str]
    signals: Floats  # Users by cities by signals.
    lengths: Indices
    homes: Indices

    @classmethod
    def of(cls, readings: Readings, names: list[str], homes: Indices) -> Choices:
        """A home stands for its own stretch. Were it added, the fit would learn to spot that."""
        shortlist = Shortlist.of(readings)
        ranks = (shortlist.order == homes[:, None]).argmax(axis=1)
        stretches = np.searchsorted(shortlist.ranks, ranks, side="right") - 1
        cities = shortlist.cities()
        cities[np.arange(len(homes)), stretches] = homes
        signals = np.moveaxis(_stacked(readings, names, cities), 0, -1)
        return cls(names, signals, shortlist.lengths, stretches)


def fit_weights(batches: list[Choices]) -> Weights:
    """Conditional logit by Adam, on centred signals. Scaling up would overfit the rare ones."""
    names, offsets = batches[0].names, np.log(batches[0].lengths, dtype=np.float32)
    homes = np.concatenate([batch.homes for batch in batches])
    signals = np.ascontiguousarray(np.concatenate([batch.signals for batch in batches]))
    means = signals.mean(axis=(0, 1))
    signals = np.dstack([signals - means, np.ones_like(signals[..., :1])])
    # The first row holds the linear weights, the last input is 1, and the last column the outputs.
    anchor = np.zeros((1 + _HIDDEN_UNITS, len(names) + 2), np.float32)
    anchor[0, : len(names)] = Weights.starting(names).linear
    random = np.random.default_rng(0)
    values = anchor.copy()
    values[1:] = random.normal(0, 0.1, values[1:].shape) * np.append(signals.any(axis=(0, 1)), 1)
    momentum, energy = np.zeros_like(values), np.zeros_like(values)
    users = np.resize(random.permutation(len(homes)), (_STEPS, _STEP_USERS))
    for step, some in enumerate(users, 1):
        slope = _slope(values, signals[some], offsets, homes[some])
        slope += 2 * _STIFFNESS / len(homes) * (values - anchor)
        momentum += 0.1 * (slope - momentum)
        energy += 0.01 * (slope * slope - energy)
        rate = _FIRST_RATE * (1 - step / _STEPS) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        values -= rate * momentum / (np.sqrt(energy) + 1e-6)
    layers = values[:, :-2]
    return Weights(
        names, layers[0], layers[1:].T, values[1:, -2] - layers[1:] @ means, values[1:, -1]
    )


def _slope(values: Floats, signals: Floats, offsets: Floats, homes: Indices) -> Floats:
    """The gradient of the mean loss over some users."""
    flat, output = signals.reshape(-1, signals.shape[-1]), values[1:, -1]
    sums = values[:, :-1] @ flat.T
    units = np.tanh(sums[1:])
    errors = softmax((sums[0] + output @ units).reshape(len(homes), -1) + offsets)
    errors[np.arange(len(homes)), homes] -= 1
    sums[0] = errors.ravel() / len(homes)
    sums[1:] = (1 - units * units) * output[:, None] * sums[0]
    return np.column_stack([sums @ flat, np.append(np.float32(0), units @ sums[0])])
