"""How many of the ranked words to keep, for each language and for the pool of all users."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from geotk.errors import UsageError
from geotk.gazetteer.distance import NEAR_KM, distance_km
from geotk.text.language_codes import UNDETERMINED
from geotk.users.linear.classifiers import fit_naive_bayes
from geotk.users.matrices import Floats, Sparse
from geotk.users.numbering import Indices
from geotk.users.user_table import Labelled
from geotk.users.words.city_words import CityWords
from geotk.users.words.ranking import rank_words

POOLED = "pooled"
MIN_USERS = 50
MIN_CITY_WORDS = 50
_SHARES_TRIED = (1.0, 0.7, 0.4, 0.2, 0.1, 0.05, 0.02)
_VALIDATION_USERS = 1500  # Folds are run until this many users have been scored.


def languages(data: Labelled, min_users: int) -> Iterator[tuple[str, Labelled]]:
    """The users of each language that has enough for a model of its own, largest first."""
    langs, sizes = np.unique(data.table.langs, return_counts=True)
    for number in np.argsort(-sizes, kind="stable"):
        if sizes[number] >= min_users and langs[number] != UNDETERMINED:
            yield str(langs[number]), data.rows(np.flatnonzero(data.table.langs == langs[number]))


@dataclass(frozen=True)
class Selector:
    top: str = "auto"
    min_city_words: int = MIN_CITY_WORDS
    paper: bool = False

    @property
    def min_word_users(self) -> int:
        """One user's own word has a perfect ratio and says nothing, but the paper keeps it."""
        return 1 if self.paper else 2

    def __post_init__(self) -> None:
        try:
            percent = self.top.endswith("%")
            valid = self.top == "auto" or (
                0 < float(self.top[:-1]) <= 100
                if percent
                else self.top.isdecimal() and int(self.top) > 0
            )
        except ValueError:
            valid = False
        if not valid:
            raise UsageError(f"--top must be a number, a percentage or auto, not {self.top!r}")

    def count(self, data: Labelled) -> CityWords:
        return CityWords.of(data, 1 if data.preselected else self.min_word_users)

    def fixed(self, words: CityWords) -> Selector:
        """With `auto` replaced by the share that it chooses on these users."""
        return replace(self, top=f"{self._best_share(words):.0%}") if self.top == "auto" else self

    def select(self, words: CityWords) -> tuple[CityWords, Floats]:
        """The words to keep, best first, and their ratios."""
        top = self.fixed(words).top
        rows, ratios = rank_words(words, self.min_word_users)
        size = int(top) if top.isdecimal() else math.ceil(float(top[:-1]) / 100 * len(rows))
        return words.take(rows[:size]), ratios[:size]

    def _best_share(self, words: CityWords) -> float:
        """The share with which naive Bayes does best on held-out users; of equals, the largest."""
        merits = np.zeros(len(_SHARES_TRIED))
        for fold, held in words.folds(_VALIDATION_USERS):
            fold = fold.take(rank_words(fold, self.min_word_users).rows)
            ranked, unseen = len(fold), held.table.words.counts[:, fold.columns]
            for trial, share in enumerate(_SHARES_TRIED):
                fold = fold.take(slice(math.ceil(share * ranked)))
                merits[trial] += self._merit(fold, unseen[:, : len(fold)], held.labels)
        return _SHARES_TRIED[int(merits.argmax())]

    def _merit(self, words: CityWords, unseen: Sparse, homes: Indices) -> int:
        """A point for each user in the right city, and one for each near it."""
        if not len(words) or not len(cities := words.rich_cities(self.min_city_words)):
            return 0
        found = cities[fit_naive_bayes(words, cities).scores(unseen).argmax(axis=1)]
        lat, lon = np.array([(city.lat, city.lon) for city in words.data.cities]).T
        km = distance_km(lat[found], lon[found], lat[homes], lon[homes])
        return int(np.sum(found == homes) + np.sum(km <= NEAR_KM))
