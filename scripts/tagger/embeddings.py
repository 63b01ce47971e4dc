"""The pretrained piece vectors, product-quantised so that they fit in the package."""

import numpy as np

GROUPS, CENTRES = 76, 256
_SAMPLE, _ROUNDS = 30_000, 10


def quantise(vectors: np.ndarray) -> dict[str, np.ndarray]:
    """A vector is `mean + concatenate(centres[group, codes[group]]) @ basis`."""
    rng = np.random.default_rng(0)
    mean = vectors.mean(axis=0)
    sample = vectors[rng.choice(len(vectors), _SAMPLE, replace=False)] - mean
    basis = _balanced_basis(sample)
    samples, whole = (np.hsplit(rows @ basis.T, GROUPS) for rows in (sample, vectors - mean))
    centres = [_centres(np.ascontiguousarray(part), rng) for part in samples]
    codes = [_nearest(part, own) for part, own in zip(whole, centres, strict=True)]
    return {
        "mean": mean,
        "basis": basis.astype(np.float16),
        "centres": np.stack(centres).astype(np.float16),
        "codes": np.stack(codes, axis=1).astype(np.uint8),
    }


def _balanced_basis(sample: np.ndarray) -> np.ndarray:
    """The principal directions, dealt out to and fro so that the groups vary alike."""
    directions = np.linalg.eigh(sample.T @ sample)[1].T[::-1]
    size = len(directions) // GROUPS
    dealt = np.arange(size * GROUPS).reshape(size, GROUPS)
    dealt[1::2] = dealt[1::2, ::-1].copy()
    return directions[dealt.T.ravel()]


def _centres(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    centres = points[rng.choice(len(points), CENTRES, replace=False)]
    for _ in range(_ROUNDS):
        owners = _nearest(points, centres)
        sums = np.stack([np.bincount(owners, column, CENTRES) for column in points.T], axis=1)
        sizes = np.bincount(owners, minlength=CENTRES)[:, None]
        centres = np.where(sizes > 0, sums / sizes.clip(1), centres).astype(np.float32)
    return centres


def _nearest(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    weights = np.vstack([centres.T, -(centres**2).sum(axis=1) / 2])
    points = np.hstack([points, np.ones_like(points[:, :1])])
    blocks = np.array_split(points, len(points) // 500)
    return np.concatenate([(block @ weights).argmax(axis=1) for block in blocks])
