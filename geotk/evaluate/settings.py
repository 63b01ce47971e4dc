"""What `evaluate` is asked to measure."""

from dataclasses import dataclass, field
from typing import Literal

from geotk import __version__

Averaging = Literal["micro", "weighted", "macro"]


@dataclass(frozen=True)
class Scoring:
    by: str | None = None
    averagings: tuple[Averaging, ...] = ()
    match: Literal["exact", "overlap"] = "exact"
    to: Literal["city", "user"] = "city"
    within: tuple[float, ...] = ()
    bootstrap: int = 0
    include_training: bool = False
    per_city: bool = False
    also_by_language: bool = False
    # For each language, its training users in each city.
    training: dict[str, dict[str, int]] | None = field(default=None, repr=False)


def signature(**settings: object) -> str:
    return "|".join(
        f"{name}:{value}" for name, value in (settings | {"geotk": __version__}).items()
    )
