"""How many of a group of users live in each area, from each user's chances.

A model's probabilities assume its own mix of places. The group's mix is unknown, so it is drawn
from its posterior by Gibbs sampling, under a Dirichlet prior around the model's mix whose strength
is inferred too. A group like the training users keeps the sum of its probabilities; an unlike one
tends to the mix that Saerens, Latinne and Decaestecker's EM would find.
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

_SAMPLED_USERS = 10_000  # The mix is inferred from so many; all users are then counted under it.
_BURN_IN, _DRAWS, _THINNING = 100, 60, 5
_STRENGTHS = np.logspace(-0.5, 4, 19)  # How many users the model's own mix may count for.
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

    def of_users(self, kept: NDArray[np.bool_]) -> Likelihoods:
        rows = kept[self.user]
        numbers = np.cumsum(kept)[self.user[rows]] - 1
        return Likelihoods(numbers, self.area[rows], self.ratio[rows], self.rest[kept])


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
        prior = np.array([chance.prior for chance in self._areas])
        prior = np.append(prior, max(1 - prior.sum(), _LEAST_SHARE))
        mixes = _likely_mixes(self._sample(), prior / prior.sum())
        counts, variance = np.zeros_like(mixes), np.zeros(len(prior))
        for batch in self._batches:
            counts += [_expected(batch, mix) for mix in mixes]
            variance += _variance(batch, mixes.mean(axis=0))
        means = counts.mean(axis=0)
        listed = [at for at in np.argsort(-means[:-1], kind="stable") if means[at] >= _LEAST_LISTED]
        others = np.delete(counts, listed, axis=1).sum(axis=1)
        counts = np.column_stack([counts[:, listed], others])
        variance = np.append(variance[listed], np.delete(variance, listed).sum())
        # Rounding the running total keeps the sum whole.
        users = np.diff(counts.mean(axis=0).cumsum().round(2), prepend=0).round(2)
        variance += counts.var(axis=0)
        *found, rest = map(self._estimate, users.tolist(), variance, strict=True)
        return list(zip([self._areas[at].area for at in listed], found, strict=True)), rest

    def _sample(self) -> Likelihoods:
        share, rng = _SAMPLED_USERS / max(self._size, 1), np.random.default_rng(0)
        parts, users = [], 0
        for batch in self._batches:
            part = batch.of_users(rng.random(len(batch.rest)) < share)
            parts.append(part._replace(user=part.user + users))
            users += len(part.rest)
        return Likelihoods(*map(np.concatenate, zip(*parts, strict=True)))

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


def _expected(users: Likelihoods, mix: Floats) -> Floats:
    listed, scales = _posteriors(users, mix)
    return np.bincount(users.area, listed, len(mix)) + mix * _unlisted(users, scales, len(mix))


def _variance(users: Likelihoods, mix: Floats) -> Floats:
    """Of each area's count if the mix were known: the sum of p (1 - p)."""
    listed, scales = _posteriors(users, mix)
    squares = np.bincount(users.area, listed**2, len(mix))
    return _expected(users, mix) - squares - mix**2 * _unlisted(users, scales**2, len(mix))


def _likely_mixes(users: Likelihoods, prior: Floats) -> Floats:
    rng = np.random.default_rng(0)
    mix, mixes = prior, []
    for step in range(_BURN_IN + _DRAWS * _THINNING):
        counts = _drawn_counts(users, mix, rng)
        strength = _drawn_strength(counts, prior, rng)
        mix = np.maximum(rng.dirichlet(counts + strength * prior), _LEAST_SHARE * prior)
        if step >= _BURN_IN and step % _THINNING == 0:
            mixes.append(mix)
    return np.array(mixes)


def _drawn_counts(users: Likelihoods, mix: Floats, rng: np.random.Generator) -> Floats:
    """Give each user a home at random, by their probabilities, and count them."""
    listed, scales = _posteriors(users, mix)
    size = len(users.rest)
    totals = np.bincount(users.user, listed, size)
    throws = rng.random(size)
    hits = throws < totals
    rows = np.searchsorted(np.cumsum(listed), (np.cumsum(totals) - totals + throws)[hits])
    counts = np.bincount(users.area[np.minimum(rows, len(listed) - 1)], minlength=len(mix))
    # Those who fall among their unlisted areas are few, and are shared out together.
    shares = mix * _unlisted(users, scales * ~hits / np.maximum(1 - totals, 1e-12), len(mix))
    shares += _LEAST_SHARE * mix
    return np.asarray(counts + rng.multinomial(size - hits.sum(), shares / shares.sum()), float)


def _drawn_strength(counts: Floats, prior: Floats, rng: np.random.Generator) -> float:
    """By the Dirichlet-multinomial likelihood of the counts."""
    from scipy.special import gammaln

    seen = counts > 0
    expected = np.outer(_STRENGTHS, prior[seen])
    scores = (gammaln(expected + counts[seen]) - gammaln(expected)).sum(axis=1)
    scores += gammaln(_STRENGTHS) - gammaln(_STRENGTHS + counts.sum())
    return float(_STRENGTHS[np.argmax(scores + rng.gumbel(size=len(scores)))])
