"""How much each term raises the odds of each group of cities, by empirical Bayes.

A term's users are taken to be spread over the groups like everyone, or more tightly by a degree
that is not known. The data on all terms tell how common each degree is; a term's own few users
then tell how far to trust their spread. That takes the place of a hard choice of words.
"""

import numpy as np
from scipy.special import gammaln

from geotk.users.linear import Floats, softmax
from geotk.users.terms import Sparse, row_numbers, with_values

_CONCENTRATIONS = np.array([0.3, 2, 12, 80, 500, 1e5])
_EM_STEPS = 20
_EM_TERMS = 5000
_LEAST_WEIGHT = 0.02


def term_odds(joint: Sparse, shares: Floats) -> Sparse:
    """Log odds by term and group, from the `joint` users and each group's share of all users."""
    users, rows, base = joint.sum(axis=1), row_numbers(joint), shares[joint.indices]
    repeated = np.flatnonzero(joint.data > 1)  # A count of 1 is as likely under every degree.
    counts, bases, owners = joint.data[repeated], base[repeated], rows[repeated]
    several = np.flatnonzero(users > 1)
    distinct = np.diff(joint.indptr)[several]
    fit = np.zeros((len(several), len(_CONCENTRATIONS)))
    for column, alpha in enumerate(_CONCENTRATIONS):
        extra = gammaln(counts + alpha * bases) - gammaln(1 + alpha * bases)
        whole = gammaln(alpha) - gammaln(users[several] + alpha) + distinct * np.log(alpha)
        fit[:, column] = whole + np.bincount(owners, extra, len(users))[several]
    likelihoods = softmax(fit)
    sample = likelihoods[:: len(several) // _EM_TERMS + 1]
    mix = np.full(len(_CONCENTRATIONS), 1 / len(_CONCENTRATIONS))
    for _ in range(_EM_STEPS):
        mix = (_posterior(sample, mix).sum(axis=0) + 1) / (len(sample) + len(mix))
    beliefs = np.tile(mix, (len(users), 1))
    beliefs[several] = _posterior(likelihoods, mix)
    own = (beliefs * users[:, None] / (users[:, None] + _CONCENTRATIONS)).sum(axis=1)
    lift = (own / (1 - own) / np.maximum(users, 1))[rows] * joint.data / base
    weights = np.log1p(lift).astype(np.float32)
    odds = with_values(joint.copy(), np.where(weights < _LEAST_WEIGHT, 0, weights))
    odds.eliminate_zeros()
    return odds


def _posterior(likelihoods: Floats, mix: Floats) -> Floats:
    joint = likelihoods * mix
    return np.asarray(joint / joint.sum(axis=1, keepdims=True))
