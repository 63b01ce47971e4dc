"""How much each term raises the odds of each group of cities, by empirical Bayes.

A term's users are taken to be spread over the groups like everyone, or more tightly by a degree
that is not known. The data on all terms tell how common each degree is; a term's own few users
then tell how far to trust their spread. That takes the place of a hard choice of words.
"""

import numpy as np
from scipy import sparse

from geotk.users.linear.classifiers import softmax
from geotk.users.matrices import Floats, Sparse, row_blocks, row_numbers, scale_rows, with_values

_CONCENTRATIONS = np.array([0.3, 2, 12, 80, 500, 1e5])
_EM_STEPS = 20
_EM_TERMS = 5000
_LEAST_WEIGHT = 0.02


def term_odds(joint: Sparse, shares: Floats) -> Sparse:
    """Log odds by term and group, from the `joint` users and each group's share of all users."""
    users = joint.sum(axis=1)
    several = np.flatnonzero(users > 1)
    likelihoods = np.vstack([_likelihoods(block, shares) for _, block in row_blocks(joint)])
    sample = likelihoods[:: len(several) // _EM_TERMS + 1]
    mix = np.full(len(_CONCENTRATIONS), 1 / len(_CONCENTRATIONS))
    for _ in range(_EM_STEPS):
        mix = (_posterior(sample, mix).sum(axis=0) + 1) / (len(sample) + len(mix))
    own = np.full(len(users), mix @ (1 / (1 + _CONCENTRATIONS)))
    counts = users[several, None]
    own[several] = (_posterior(likelihoods, mix) * counts / (counts + _CONCENTRATIONS)).sum(axis=1)
    lifts = own / (1 - own) / np.maximum(users, 1)
    parts = []
    for rows, block in row_blocks(joint):
        weights = np.log1p(scale_rows(block, lifts[rows]).data / shares[block.indices])
        weights[weights < _LEAST_WEIGHT] = 0
        parts.append(with_values(block.copy(), weights.astype(np.float32)))
        parts[-1].eliminate_zeros()
    return sparse.vstack(parts, format="csr")


def _likelihoods(joint: Sparse, shares: Floats) -> Floats:
    """For each term that has several users, how well each degree explains their spread."""
    from scipy.special import gammaln

    joint = joint[joint.sum(axis=1) > 1]
    users, distinct = joint.sum(axis=1), np.diff(joint.indptr)
    repeated = np.flatnonzero(joint.data > 1)  # A count of 1 is as likely under every degree.
    counts, groups = joint.data[repeated], joint.indices[repeated]
    owners = row_numbers(joint)[repeated]
    fit = np.zeros((len(users), len(_CONCENTRATIONS)))
    for column, alpha in enumerate(_CONCENTRATIONS):
        extra = gammaln(counts + (alpha * shares)[groups]) - gammaln(1 + alpha * shares)[groups]
        whole = gammaln(alpha) - gammaln(users + alpha) + distinct * np.log(alpha)
        fit[:, column] = whole + np.bincount(owners, extra, len(users))
    return softmax(fit)


def _posterior(likelihoods: Floats, mix: Floats) -> Floats:
    joint = likelihoods * mix
    return np.asarray(joint / joint.sum(axis=1, keepdims=True))
