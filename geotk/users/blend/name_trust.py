"""How often those who write a place's name live there: "nola" earns much, and "mobile" little.

A name's writers are a mixture of locals, in a share that is its trust, and of users at large.
What the name is like gives a first guess at that share, and its own writers then correct it.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from geotk.users.blend.atlas import Atlas, Spread
from geotk.users.blend.priors import Priors
from geotk.users.matrices import Floats, Sparse, row_numbers, scale_columns, shares_of
from geotk.users.place_names import STARTING_TRAITS, PlaceNames
from geotk.users.words.selection import POOLED

_STIFFNESS = 1.0  # The pull towards the starting weights.
_GUESS_LOCALS = 0.75  # The first guess counts as this many local writers.
_MOST_TRUST = 0.95
_STEPS = 15
# Then come the weights of the name's number of writers, and of its country's share of the users.
_STARTING_WEIGHTS = np.array([*STARTING_TRAITS, 0, 0.3])


@dataclass(frozen=True)
class Names:
    """A table's place names, and where each may lie."""

    keys: list[str]
    traits: Floats
    spread: Spread

    @classmethod
    def of(cls, keys: list[str], place_names: PlaceNames, atlas: Atlas) -> Names:
        found = list(map(place_names.read, keys))
        traits = np.reshape([name.traits for name in found], (len(keys), len(STARTING_TRAITS)))
        return cls(keys, traits, atlas.spread([name.meanings for name in found]))

    def cities(self, priors: Priors) -> tuple[Sparse, Floats]:
        """Names by cities, and the log of how much the users' countries favour each name."""
        leaning = scale_columns(self.spread.over(priors.pooled), priors.country_lifts() ** 0.5)
        return shares_of(leaning), np.log(leaning.sum(axis=1).clip(0.01))


@dataclass(frozen=True)
class NameTrust:
    weights: Floats
    common: dict[str, float]
    rare: dict[str, float]  # Of names that too few users wrote for them to be published.

    @classmethod
    def starting(cls, rare: dict[str, float]) -> NameTrust:
        return cls(_STARTING_WEIGHTS, {}, rare)

    @classmethod
    def fit(
        cls, names: Names, writers: Sparse, priors: Priors, is_common: NDArray[np.bool_]
    ) -> NameTrust:
        """`writers` counts each name's users in each city."""
        cities, favour = names.cities(priors)
        near = scale_columns(cities, 1 / priors.at_scales(POOLED)[1]) @ priors.geography.kernels[0]
        keys, users = row_numbers(writers), writers.sum(axis=1).astype(float)
        lifts = near[keys, writers.indices] if len(keys) else np.zeros(0)

        def locals_of(trust: Floats) -> Floats:
            local = trust[keys] * lifts
            return np.bincount(keys, writers.data * local / (local + 1 - trust[keys]), len(users))

        # For each of its writers, a name has one other writer fewer than for a new user.
        inputs, weights = _inputs(names, (users - 1).clip(0), favour), _STARTING_WEIGHTS
        for _ in range(_STEPS):  # EM, with a step of Newton's method in each.
            guess = _logistic(inputs @ weights)
            slope = inputs.T @ (locals_of(guess) - users * guess)
            slope -= _STIFFNESS * (weights - _STARTING_WEIGHTS)
            curve = (inputs.T * users * guess * (1 - guess)) @ inputs
            step = np.linalg.solve(curve + _STIFFNESS * np.eye(len(weights)), slope)
            weights = weights + step / max(np.abs(step).max(), 1)
        trust = guess = _logistic(_inputs(names, users, favour) @ weights)
        for _ in range(_STEPS):
            surplus = (locals_of(trust) + _GUESS_LOCALS) / (users * guess + _GUESS_LOCALS)
            trust = np.minimum(guess * surplus, _MOST_TRUST)
        common, rare = (
            {names.keys[key]: round(float(trust[key]), 4) for key in np.flatnonzero(chosen)}
            for chosen in ((users > 0) & is_common, (users > 0) & ~is_common)
        )
        return cls(weights, common, rare)

    def of(self, names: Names, favour: Floats) -> Floats:
        guesses = _logistic(_inputs(names, np.zeros(len(favour)), favour) @ self.weights)
        known = zip(names.keys, guesses.tolist(), strict=True)
        return np.array([self.common.get(key, self.rare.get(key, guess)) for key, guess in known])

    def public(self) -> NameTrust:
        return replace(self, rare={})


def _inputs(names: Names, writers: Floats, favour: Floats) -> Floats:
    return np.column_stack([names.traits, np.log1p(writers), favour])


def _logistic(scores: Floats) -> Floats:
    return np.asarray(_MOST_TRUST / (1 + np.exp(-scores.clip(-30, 30))))
