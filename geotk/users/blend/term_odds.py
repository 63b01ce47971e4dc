"""How much each term raises the odds of each group of cities, by empirical Bayes.

A term's users are taken to be spread over the groups like everyone, or more tightly by a degree
that is not known. The data on all terms tell how common each degree is; a term's own few users
then tell how far to trust their spread. That takes the place of a hard choice of words.
"""

import numpy as np
from scipy import sparse

from geotk.users.matrices import Floats, Sparse, distinct, pruned, row_blocks, with_values

_CONCENTRATIONS = np.array([0.3, 2, 12, 80, 500, 1e5])[:, None]
_EM_STEPS = 20
_EM_TERMS = 3000
_LEAST_WEIGHT = 0.02


def degree_mix(joint: Sparse, shares: Floats) -> Floats:
    """How common each degree is, from the `joint` users and each group's share of all users."""
    several = np.flatnonzero(joint.sum(axis=1) > 1)
    sample = _likelihoods(joint[several[:: len(several) // _EM_TERMS + 1]], shares)
    mix = np.full(len(sample), 1 / len(sample))
    for _ in range(_EM_STEPS):
        mix = (mix * (sample @ (1 / (mix @ sample))) + 1) / sum(sample.shape)
    return mix


def term_odds(joint: Sparse, shares: Floats, mix: Floats) -> Sparse:
    """Log odds by term and group."""
    parts = []
    for _, block in row_blocks(joint):
        users = block.sum(axis=1).clip(1)
        several = np.flatnonzero(users > 1)
        own = np.full(len(users), mix @ (1 / (1 + _CONCENTRATIONS)))
        fit, counts = _likelihoods(block[several], shares), users[several]
        own[several] = mix @ (fit * counts / (counts + _CONCENTRATIONS)) / (mix @ fit)
        lifts = np.repeat((own / (1 - own) / users).astype(np.float32), np.diff(block.indptr))
        weights = np.log1p(lifts * block.data / shares.astype(np.float32)[block.indices])
        parts.append(pruned(with_values(block, weights), _LEAST_WEIGHT))
    return parts[0] if len(parts) == 1 else sparse.vstack(parts, format="csr")


def _likelihoods(joint: Sparse, shares: Floats) -> Floats:
    """Degrees by terms: how well each degree explains the spread of each term's users."""
    from scipy.special import gammaln

    # Few pairs of a count and a group occur, so the gamma function is taken once for each.
    pairs, pair_of = distinct((joint.data.astype(np.int64) - 1) * len(shares) + joint.indices)
    extra, groups = np.divmod(pairs, len(shares))
    expected = _CONCENTRATIONS * shares[groups]
    by_pair = gammaln(1 + extra + expected) - gammaln(1 + expected) + np.log(_CONCENTRATIONS)
    entries = (np.ones(joint.nnz), pair_of.astype(np.int32), joint.indptr)
    fit = sparse.csr_array(entries, (joint.shape[0], len(pairs))) @ by_pair.T
    totals, total_of = distinct(joint.sum(axis=1).astype(np.int64))
    by_total = gammaln(_CONCENTRATIONS) - gammaln(totals + _CONCENTRATIONS)
    fit = np.add(by_total[:, total_of], fit.T, order="C")
    return np.asarray(np.exp(fit - fit.max(axis=0)))
