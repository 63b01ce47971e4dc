"""The prepared examples as padded batches."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

Batch = dict[str, torch.Tensor]


class Examples:
    """Columns with a value for each piece, and `lengths`, `convention` and `group` by sentence."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            columns = dict(stored)
        self.groups = columns.pop("group_names").tolist()
        self.lengths = columns["lengths"].astype(np.int64)
        columns["starts"] = np.cumsum(self.lengths) - self.lengths
        self.columns = {
            name: torch.from_numpy(values.astype(np.int64)) for name, values in columns.items()
        }

    def plan(self, pieces: int, rng: np.random.Generator, chosen: np.ndarray) -> list[np.ndarray]:
        """Sentences of like length in batches of about so many pieces, in random order."""
        order = chosen[np.argsort(self.lengths[chosen] * rng.uniform(1, 1.15, len(chosen)))]
        numbers = np.cumsum(self.lengths[order]) // pieces
        batches = np.split(order, np.flatnonzero(np.diff(numbers)) + 1)
        return [batches[i] for i in rng.permutation(len(batches))]

    def batches(self, plan: list[np.ndarray]) -> Iterator[Batch]:
        for rows in plan:
            steps = torch.arange(int(self.lengths[rows].max()))
            rows = torch.from_numpy(rows)
            mask = steps < self.columns["lengths"][rows, None]
            at = (self.columns["starts"][rows, None] + steps) * mask
            yield {"mask": mask, "at": at} | {
                name: values[rows if len(values) == len(self.lengths) else at]
                for name, values in self.columns.items()
            }
