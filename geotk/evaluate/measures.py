"""Measures that more than one task uses."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

MAX_ERROR_KM = 20_039  # Half the equator: what a missing answer counts as.
_CALIBRATION_BINS = 10


def ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0


def f1(precision: float, recall: float) -> float:
    return ratio(2 * precision * recall, precision + recall)


def calibration_error(confidences: ArrayLike, right: ArrayLike) -> float | None:
    """Expected calibration error: the mean gap between confidence and accuracy over ten bins."""
    sure = np.asarray(confidences, float)
    known = ~np.isnan(sure)
    if not known.any():
        return None
    bins = np.clip(sure[known] * _CALIBRATION_BINS, 0, _CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, (sure - np.asarray(right))[known])).sum() / known.sum())


def intervals(
    size: int,
    measure: Callable[[NDArray[np.intp]], dict[str, Any]],
    names: Sequence[str],
    samples: int,
) -> dict[str, list[float] | None]:
    """95% bootstrap intervals of the named measures, the same on every run."""
    random = np.random.default_rng(0)
    results = [measure(random.integers(size, size=size)) for _ in range(samples)]
    values = {name: [r[name] for r in results if r[name] is not None] for name in names}
    return {
        name: np.percentile(v, [2.5, 97.5]).tolist() if v else None for name, v in values.items()
    }


def rounded(value: Any, digits: int = 6) -> Any:
    if isinstance(value, dict):
        return {k: rounded(v, 2 if k.endswith("_km") else digits) for k, v in value.items()}
    if isinstance(value, list):
        return [rounded(item, digits) for item in value]
    return round(float(value), digits) if isinstance(value, float | np.floating) else value
