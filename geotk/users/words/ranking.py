"""Location-indicative words: words ranked by their information gain ratio about the city."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from geotk.users.matrices import row_blocks, row_numbers
from geotk.users.numbering import Indices
from geotk.users.words.city_words import CityWords


class Ranking(NamedTuple):
    """Rows of the city words, best first, with each one's ratio."""

    rows: Indices
    ratios: NDArray[np.float64]


def rank_words(words: CityWords, min_users: int) -> Ranking:
    """Only the cities that use a word enter its sums, so the cost follows the sparse counts."""
    total = len(words.data.labels)
    n_log_n = np.arange(total + 1) * np.log(np.arange(total + 1).clip(1))
    split = n_log_n[total] - n_log_n[words.users] - n_log_n[total - words.users]
    gain = split.copy()
    for rows, block in row_blocks(words.tallies):
        users, sizes = block.data.imag.astype(np.int32), words.sizes[block.indices]
        cells = n_log_n[users] + n_log_n[sizes - users] - n_log_n[sizes]
        gain[rows] += np.bincount(row_numbers(block), cells, block.shape[0])
    ratios = np.round(np.divide(gain, split, out=np.zeros(len(gain)), where=split > 1e-9), 10)
    order = np.lexsort((-words.users, -ratios))
    order = order[words.users[order] >= max(min_users, 1)]
    return Ranking(order, ratios[order])
