"""The fitted model that gives each candidate, and "not in the gazetteer", its probability.

The first of its small networks reads a candidate alone. Each later one also reads what the other
names say for it, as the network before judged them. scripts/train_resolver.py fits them.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from geotk.places.resolve.evidence import Evidence, Indices
from geotk.places.resolve.namesakes import Matrix

WEIGHTS = Path(__file__).with_name("ranker.npz")


class Network(NamedTuple):
    """A linear model, corrected by one hidden layer."""

    linear: Matrix
    bias: Matrix
    hidden: Matrix
    hidden_bias: Matrix
    output: Matrix

    def scores(self, features: Matrix) -> Matrix:
        """The log of each candidate's odds against "not in the gazetteer"."""
        active = np.maximum(features @ self.hidden + self.hidden_bias, 0)
        return np.asarray(features @ self.linear + active @ self.output + self.bias)


def probabilities(scores: Matrix, starts: Indices, owners: Indices) -> Matrix:
    """Of each name's candidates. What they leave of 1 is that the place is not listed."""
    odds = np.exp(np.minimum(scores, 80))
    return np.asarray(odds / (1 + np.add.reduceat(odds, starts))[owners])


def beliefs(networks: Sequence[Network], evidence: Evidence) -> Matrix:
    believed = None
    for network in networks:
        features = evidence.own_features if believed is None else evidence.features(believed)
        scores = network.scores(features) + evidence.leanings
        believed = probabilities(scores, evidence.starts, evidence.owners)
    return np.asarray(believed)


@cache
def load_networks() -> list[Network]:
    with np.load(WEIGHTS) as arrays:
        return [
            Network(*(arrays[f"{part}_{stage}"].astype(np.float64) for part in Network._fields))
            for stage in range(len(arrays) // len(Network._fields))
        ]
