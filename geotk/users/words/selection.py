"""How many of the ranked words to keep, for each language and for the pool of all users."""

import math
from collections.abc import Iterator, Sequence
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
_PAPER_CITY_WORDS = 50
_CITY_WORDS_TRIED: tuple[int, ...] = (0, 5, 15, _PAPER_CITY_WORDS)
_TOPS_TRIED: tuple[str, ...] = ("100%", "70%", "40%", "20%", "10%", "5%", "2%")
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
    min_city_words: int | None = None  # None leaves it to the data, or to the paper.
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
        """With what was left to the data set to where naive Bayes does best on held-out users.

        Of equals, the one that keeps the most words and cities is taken.
        """
        tops = _TOPS_TRIED if self.top == "auto" else (self.top,)
        if words.data.preselected:
            tops = ("100%",)
        limits: Sequence[int] = (_PAPER_CITY_WORDS,) if self.paper else _CITY_WORDS_TRIED
        if self.min_city_words is not None:
            limits = (self.min_city_words,)
        merits = np.zeros((len(tops), len(limits)))
        for fold, held in words.folds(_VALIDATION_USERS if merits.size > 1 else 0):
            fold = fold.take(rank_words(fold, self.min_word_users).rows)
            ranked, unseen = len(fold), held.table.words.counts[:, fold.columns]
            for trial, top in enumerate(tops):
                fold = fold.take(slice(_size(top, ranked)))
                merits[trial] += _merits(fold, unseen[:, : len(fold)], held.labels, limits)
        best_top, best_limit = divmod(int(merits.argmax()), len(limits))
        return replace(self, top=tops[best_top], min_city_words=limits[best_limit])

    def select(self, words: CityWords) -> tuple[CityWords, Floats]:
        """The words to keep, best first, and their ratios."""
        top = self.fixed(words).top if self.top == "auto" else self.top
        rows, ratios = rank_words(words, self.min_word_users)
        size = _size(top, len(rows))
        return words.take(rows[:size]), ratios[:size]


def _size(top: str, ranked: int) -> int:
    return int(top) if top.isdecimal() else math.ceil(float(top[:-1]) / 100 * ranked)


def _merits(words: CityWords, unseen: Sparse, homes: Indices, limits: Sequence[int]) -> Floats:
    """Under each limit, a point for each user in the right city, and one for each near it."""
    merits = np.zeros(len(limits))
    if not len(words):
        return merits
    cities = words.rich_cities(0)
    scores = fit_naive_bayes(words, cities).scores(unseen)
    lat, lon = np.array([(city.lat, city.lon) for city in words.data.cities]).T
    for trial, limit in enumerate(limits):
        if (is_rich := np.isin(cities, words.rich_cities(limit))).any():
            found = cities[is_rich][scores[:, is_rich].argmax(axis=1)]
            km = distance_km(lat[found], lon[found], lat[homes], lon[homes])
            merits[trial] = np.sum(found == homes) + np.sum(km <= NEAR_KM)
    return merits
