"""How many of a group of users live in each area, from each user's chances.

A model's probabilities assume its own mix of places. Saerens, Latinne and Decaestecker's EM finds
the group's own, but run to its end it also magnifies every small bias of the model. So each area
moves only as far as its sum of probabilities differs from the model's mix by more than chance and
such a bias explain, and a group like the training users keeps its sums.
"""

from collections.abc import Sequence
from math import ceil, floor, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from geotk.gazetteer.city import City
from geotk.storage.spool import Spool
from geotk.users.chances import Chance

type Floats = NDArray[np.float64]
type Indices = NDArray[np.intp]

_EM_STEPS = 30
_MODEL_BIAS = 0.1  # By about this share, a model's sums miss its own mix on users like its own.
_HALF_FREEDOM = 0.3  # An area with this surprise, a squared z-score, gets half the group's freedom.
_LEAST_SHARE = 1e-9
_LEAST_LISTED = 0.05
_Z_95 = 1.96


class Estimate(NamedTuple):
    users: float
    low: int
    high: int


class Likelihoods(NamedTuple):
    """For each user, how much likelier the evidence makes each area than the model's mix does."""

    user: Indices
    area: Indices
    ratio: Floats
    rest: Floats  # A ratio for each user, of all the areas that are not listed for them.


class Evidence(NamedTuple):
    """One batch of users, with its own numbering of areas."""

    areas: list[Chance]
    likelihoods: Likelihoods
    without_evidence: int

    @classmethod
    def of(cls, users: Sequence[list[Chance] | None]) -> Evidence:
        informed = [chances for chances in users if chances is not None]
        listed = [chance for chances in informed for chance in chances]
        areas = {chance.area.id: chance for chance in listed}
        numbers = {area: number for number, area in enumerate(areas)}
        user = np.repeat(np.arange(len(informed)), list(map(len, informed))).astype(np.intp)
        probability, prior = np.array([chance[1:] for chance in listed]).reshape(-1, 2).T
        left, prior_left = (
            np.maximum(1 - np.bincount(user, shares, len(informed)), _LEAST_SHARE)
            for shares in (probability, prior)
        )
        area = np.array([numbers[chance.area.id] for chance in listed], np.intp)
        likelihoods = Likelihoods(user, area, probability / prior, left / prior_left)
        return cls(list(areas.values()), likelihoods, len(users) - len(informed))


class Audience:
    """Users wait on disk, so memory does not grow with their number."""

    def __init__(self) -> None:
        self.without_evidence = 0
        self._size = 0
        self._numbers: dict[str, int] = {}
        self._areas: list[Chance] = []
        self._batches: Spool[Likelihoods] = Spool()

    def add(self, evidence: Evidence) -> None:
        for chance in evidence.areas:
            if self._numbers.setdefault(chance.area.id, len(self._areas)) == len(self._areas):
                self._areas.append(chance)
        numbers = np.array([self._numbers[chance.area.id] for chance in evidence.areas], np.intp)
        likelihoods = evidence.likelihoods
        self._batches.append(likelihoods._replace(area=numbers[likelihoods.area]))
        self._size += len(likelihoods.rest)
        self.without_evidence += evidence.without_evidence

    def estimates(self) -> tuple[list[tuple[City, Estimate]], Estimate]:
        """The areas with the most users first, and then all the others as one."""
        if not self._size:
            return [], Estimate(0, 0, 0)
        prior = np.array([chance.prior for chance in self._areas])
        prior = np.append(prior, max(1 - prior.sum(), _LEAST_SHARE))
        prior /= prior.sum()
        summed, doubt = counts, variance = self._totals(prior)
        freedom = _freedom(summed, doubt, prior, self._size)
        for _ in range(_EM_STEPS):
            mix = prior * (np.maximum(counts, _LEAST_SHARE) / (self._size * prior)) ** freedom
            counts, variance = self._totals(mix / mix.sum())
        # Users who write alike err together, which about doubles the variance. A correction may
        # be wrong by its own size, and a bias grows with the users in doubt.
        variance = 2 * variance + (counts - summed) ** 2 + (2 * _MODEL_BIAS * variance) ** 2
        largest_first = np.argsort(-counts[:-1], kind="stable")
        listed = [at for at in largest_first if counts[at] >= _LEAST_LISTED]
        counts, variance = (
            np.append(column[listed], np.delete(column, listed).sum())
            for column in (counts, variance)
        )
        # Rounding the running total keeps the sum whole.
        users = np.diff(counts.cumsum().round(2), prepend=0).round(2)
        *found, rest = map(self._estimate, users.tolist(), variance, strict=True)
        return list(zip([self._areas[at].area for at in listed], found, strict=True)), rest

    def _totals(self, mix: Floats) -> tuple[Floats, Floats]:
        """Under a mix, each area's expected number of users and its variance."""
        counts, squares = np.zeros((2, len(mix)))
        for users in self._batches:
            listed, scales = _posteriors(users, mix)
            for total, power in ((counts, 1), (squares, 2)):
                total += np.bincount(users.area, listed**power, len(mix))
                total += mix**power * _unlisted(users, scales**power, len(mix))
        return counts, counts - squares

    def _estimate(self, users: float, variance: float) -> Estimate:
        """The interval is symmetric in the square root, as counts' errors nearly are."""
        root = sqrt(users + 3 / 8)
        margin = _Z_95 * sqrt(max(variance, 0)) / (2 * root)
        low, high = (round(max(root + side * margin, 0) ** 2 - 3 / 8, 2) for side in (-1, 1))
        return Estimate(users, max(floor(low), 0), min(ceil(high), self._size))


def _posteriors(users: Likelihoods, mix: Floats) -> tuple[Floats, Floats]:
    """Under a mix: the probability of each listed area, and each user's scale for the others."""
    size = len(users.rest)
    listed = mix[users.area] * users.ratio
    mix_left = np.maximum(1 - np.bincount(users.user, mix[users.area], size), 0)
    total = np.maximum(np.bincount(users.user, listed, size) + users.rest * mix_left, 1e-300)
    return listed / total[users.user], users.rest / total


def _unlisted(users: Likelihoods, scales: Floats, areas: int) -> Floats:
    """For each area, the sum of the scales of the users who do not list it."""
    return np.maximum(scales.sum() - np.bincount(users.area, scales[users.user], areas), 0)


def _freedom(summed: Floats, variance: Floats, prior: Floats, users: int) -> Floats:
    """From 0 to 1, how far each area may follow EM: James and Stein's shrinkage."""
    expected = users * prior
    scatter = np.maximum(summed - variance - 2 * prior * summed + users * prior**2, _LEAST_SHARE)
    # Where users' probabilities hardly leave the mix, they cannot be far off it either.
    bias = _MODEL_BIAS * np.minimum(expected, np.sqrt(users * scatter))
    surprise = (summed - expected) ** 2 / (scatter + bias**2)
    overall = np.average(surprise, weights=np.maximum(summed, expected))
    return np.asarray((1 - 1 / max(overall, 1)) * surprise / (_HALF_FREEDOM + surprise))
