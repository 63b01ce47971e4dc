"""How often, and by how many users, each word was written in each city.

That is all that the ranking of words and naive Bayes need, and it grows far slower than the posts.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from geotk.users.matrices import Sparse, row_blocks, with_values
from geotk.users.numbering import Indices
from geotk.users.terms import by_city
from geotk.users.user_table import Labelled


def _tallies(data: Labelled) -> Sparse:
    """One complex matrix holds both numbers for the time and indices of one."""
    blocks = ((rows, with_values(b, b.data + 1j)) for rows, b in data.table.words.blocks())
    return by_city(blocks, data.labels, len(data.cities))


@dataclass(frozen=True)
class CityWords:
    data: Labelled
    columns: Indices  # Each row's word, as a column of the users' table.
    tallies: Sparse  # Words by cities. The real part counts uses, and the imaginary part users.

    @classmethod
    def of(cls, data: Labelled, min_users: int = 1) -> CityWords:
        """The words in alphabetical order, which settles ties the same way on every run."""
        words = cls(data, np.arange(len(data.table.words.vocabulary)), _tallies(data))
        kept = np.flatnonzero(words.users >= min_users).tolist()
        return words.take(np.array(sorted(kept, key=data.table.words.vocabulary.__getitem__), int))

    def __len__(self) -> int:
        return len(self.columns)

    @cached_property
    def users(self) -> Indices:
        return np.asarray((self.tallies @ np.ones(self.tallies.shape[1], np.float32)).imag, int)

    @cached_property
    def sizes(self) -> Indices:
        """Each city's users."""
        return np.bincount(self.data.labels, minlength=len(self.data.cities))

    def spellings(self) -> list[str]:
        return [self.data.table.words.vocabulary[column] for column in self.columns.tolist()]

    def take(self, rows: Indices | slice) -> CityWords:
        return replace(self, columns=self.columns[rows], tallies=self.tallies[rows])

    @cached_property
    def _words_used(self) -> Indices:
        blocks = (block for _, block in row_blocks(self.tallies))
        used = sum(np.bincount(b.indices, b.data.imag > 0, len(self.sizes)) for b in blocks)
        return np.asarray(used, int)

    def rich_cities(self, min_words: int) -> Indices:
        """The cities with users, in which at least `min_words` of the words were used."""
        return np.flatnonzero((self._words_used >= min_words) & (self.sizes > 0))

    def folds(self, scored: int) -> Iterator[tuple[CityWords, Labelled]]:
        """The tallies without some users, and those users."""
        for training, validation in self.data.folds(scored):
            held = self.data.rows(validation)
            yield self._without(held, self.data.rows(training)), held

    def _without(self, held: Labelled, rest: Labelled) -> CityWords:
        return CityWords(rest, self.columns, self.tallies - _tallies(held)[self.columns])
