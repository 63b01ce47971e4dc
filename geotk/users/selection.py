"""How many of the ranked words to keep, for each language and for the pool of all users."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from geotk.errors import GeotkError, UsageError
from geotk.geo.distance import NEAR_KM, distance_km
from geotk.records import Record
from geotk.text.language_codes import UNDETERMINED
from geotk.users.grouping import Spool
from geotk.users.holdout import share_of
from geotk.users.linear import fit_naive_bayes
from geotk.users.ranking import Ranking, rank_words
from geotk.users.table import Batch, Labelled, Tabulator, stack
from geotk.users.terms import Indices, Sparse, membership, presence

POOLED = "pooled"
MIN_USERS = 50
MIN_CITY_WORDS = 50
_SHARES_TRIED = (0.02, 0.05, 0.1, 0.2, 0.4, 0.7, 1.0)
_FOLDS = 5
_VALIDATION_USERS = 1500  # Folds are run until this many users have been scored.


def languages(data: Labelled, min_users: int) -> Iterator[tuple[str, Labelled]]:
    """The users of each language that has enough for a model of its own, largest first."""
    langs, sizes = np.unique(data.table.langs, return_counts=True)
    for number in np.argsort(-sizes, kind="stable"):
        if sizes[number] >= min_users and langs[number] != UNDETERMINED:
            yield str(langs[number]), data.rows(np.flatnonzero(data.table.langs == langs[number]))


def folds(data: Labelled, scored: int = _VALIDATION_USERS) -> Iterator[tuple[Indices, Indices]]:
    """Training and validation rows, by a hash of the user, until `scored` users are validated."""
    fold_of = np.array([int(share_of(user, "fold") * _FOLDS) for user in data.table.users])
    for fold in range(_FOLDS):
        training, validation = np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)
        if scored > 0 and len(training) and len(validation):
            yield training, validation[:scored]
            scored -= len(validation)


def in_rich_cities(counts: Sparse, labels: Indices, min_words: int) -> Indices:
    """The users of the cities in which at least `min_words` of the words were used."""
    used = membership(labels, labels.max(initial=0) + 1).T.tocsr() @ presence(counts)
    return np.flatnonzero(np.diff(used.indptr)[labels] >= min_words)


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

    def fixed(self, data: Labelled) -> "Selector":
        """With `auto` replaced by the share that it chooses on these users."""
        return replace(self, top=f"{self._best_share(data):.0%}") if self.top == "auto" else self

    def select(self, data: Labelled) -> Ranking:
        ranking, top = rank_words(data, self.min_word_users), self.fixed(data).top
        size = (
            int(top) if top.isdecimal() else math.ceil(float(top[:-1]) / 100 * len(ranking.columns))
        )
        return Ranking(*(array[:size] for array in vars(ranking).values()))

    def _best_share(self, data: Labelled) -> float:
        """The share with which naive Bayes does best on held-out users; of equals, the largest."""
        lat, lon = np.array([(city.lat, city.lon) for city in data.cities]).T
        merit = np.zeros(len(_SHARES_TRIED))
        for training, validation in folds(data):
            fold, homes = data.rows(training), data.labels[validation]
            ranked = rank_words(fold, self.min_word_users).columns
            known, unseen = (
                fold.table.words.counts[:, ranked],
                data.table.words.counts[validation][:, ranked],
            )
            for trial, share in enumerate(_SHARES_TRIED):
                size = int(np.ceil(share * len(ranked)))
                rows = in_rich_cities(known[:, :size], fold.labels, self.min_city_words)
                if size and len(rows):
                    model = fit_naive_bayes(known[rows, :size], fold.labels[rows])
                    found = model.cities[model.scores(unseen[:, :size]).argmax(axis=1)]
                    km = distance_km(lat[found], lon[found], lat[homes], lon[homes])
                    merit[trial] += np.sum(found == homes) + np.sum(km <= NEAR_KM)
        return _SHARES_TRIED[len(merit) - 1 - int(merit[::-1].argmax())]

    def by_language(self, data: Labelled, min_users: int) -> dict[str, Ranking]:
        """With a pooled ranking too, if some users are of no language that has its own."""
        labelled = data.rows(np.flatnonzero(data.labels >= 0))
        rankings = {lang: self.select(own) for lang, own in languages(labelled, min_users)}
        if not np.isin(data.table.langs, list(rankings)).all():
            rankings[POOLED] = self.select(labelled)
        return rankings


@dataclass(frozen=True)
class WordSelection:
    """The `select-liw` command's work."""

    selector: Selector
    min_users: int
    as_ranking: bool

    @property
    def tabulator(self) -> Tabulator:
        return Tabulator(self.selector.paper)

    def read(self, records: list[Record]) -> tuple[Batch, list[Record]]:
        return self.tabulator.batch(records), [] if self.as_ranking else records

    def outcomes(self, partials: Iterable[tuple[Batch, list[Record]]]) -> Iterator[Record]:
        spool: Spool[Record] = Spool()

        def batches() -> Iterator[Batch]:
            for batch, records in partials:
                spool.extend(records)
                yield batch

        data = stack(batches())
        if not len(data.labels):
            return
        if not data.cities:
            raise GeotkError("no user has a home city, so no word can be said to indicate one")
        rankings = self.selector.by_language(data, self.min_users)
        if self.as_ranking:
            yield from _ranking_records(data, rankings)
        else:
            for record, words in zip(spool.drain(), _selected_words(data, rankings), strict=True):
                yield record | {"liw": words}


def _selected_words(data: Labelled, rankings: dict[str, Ranking]) -> Iterator[dict[str, int]]:
    """Each user's counts of the words selected for their language."""
    words, counts = np.array(data.table.words.vocabulary, object), data.table.words.counts
    masks = {lang: np.isin(np.arange(len(words)), r.columns) for lang, r in rankings.items()}
    for row, lang in enumerate(data.table.langs.tolist()):
        entries = slice(*counts.indptr[row : row + 2])
        kept = masks[lang if lang in masks else POOLED][counts.indices[entries]]
        found = words[counts.indices[entries][kept]].tolist()
        yield dict(zip(found, counts.data[entries][kept].astype(int).tolist(), strict=True))


def _ranking_records(data: Labelled, rankings: dict[str, Ranking]) -> Iterator[Record]:
    for lang, ranking in rankings.items():
        for column, ratio, users, city in zip(
            *(a.tolist() for a in vars(ranking).values()), strict=True
        ):
            word, name = data.table.words.vocabulary[column], data.cities[city].name
            yield {"lang": lang, "word": word, "igr": round(ratio, 6), "users": users, "city": name}
