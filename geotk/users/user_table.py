"""Users as arrays: what the classifiers see of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geotk.errors import RecordError
from geotk.gazetteer.city import City, city_of
from geotk.gazetteer.lookup import load_gazetteer
from geotk.models.host import Host
from geotk.models.language_id import languages_of
from geotk.records import Record, optional_text, strings_of, user_of, wrong_type
from geotk.text import tokens
from geotk.text.language_codes import language_code
from geotk.users.homes.holdout import share_of
from geotk.users.matrices import Floats
from geotk.users.numbering import Indices
from geotk.users.place_names import place_names
from geotk.users.terms import Terms, TermsBuilder

_TERMS = ("words", "mentions", "names")
_LANGUAGE_SAMPLE = 50
_FOLDS = 5


@dataclass(frozen=True)
class UserTable:
    users: NDArray[np.object_]
    handles: NDArray[np.object_]
    locations: NDArray[np.object_]
    langs: NDArray[np.str_]
    words: Terms
    mentions: Terms
    names: Terms  # Gazetteer names in the text.

    def __len__(self) -> int:
        return len(self.users)

    def rows(self, indices: Indices) -> UserTable:
        parts = vars(self).items()
        return UserTable(**{k: v.rows(indices) if k in _TERMS else v[indices] for k, v in parts})

    def without_profiles(self) -> UserTable:
        return replace(self, locations=np.full(len(self), None))

    def compacted(self) -> UserTable:
        return replace(self, **{name: getattr(self, name).compacted() for name in _TERMS})


@dataclass(frozen=True)
class Labelled:
    """Users with their home cities, numbered in the order of the cities' ids."""

    table: UserTable
    cities: list[City]
    labels: Indices
    lots: Floats  # For each user a number in [0, 1), by their name, to draw samples with.
    preselected: bool = False  # The words are those that select-liw chose.

    def rows(self, indices: Indices) -> Labelled:
        table = self.table.rows(indices)
        return replace(self, table=table, labels=self.labels[indices], lots=self.lots[indices])

    def with_homes(self) -> Labelled:
        return self if (self.labels >= 0).all() else self.rows(np.flatnonzero(self.labels >= 0))

    def homes(self) -> dict[str, Indices]:
        return homes_of(self.table.langs, self.labels, len(self.cities))

    def repeats(self) -> Indices:
        """The rows of users who have an earlier one, as `home-city --per-language` writes them."""
        firsts = np.unique(self.lots, return_index=True)[1]
        return np.delete(np.arange(len(self.lots)), firsts)

    def distinct_writers(self, terms: Terms) -> Indices:
        """At least how many different people wrote each of the table's terms."""
        return terms.writers() - terms.rows(self.repeats()).writers()

    def folds(self, scored: int) -> Iterator[tuple[Indices, Indices]]:
        """Training and validation rows, until `scored` users have been validated."""
        for fold in range(_FOLDS):
            is_held = (self.lots * _FOLDS).astype(int) == fold
            if is_held.sum() > scored:
                is_held &= self.lots < np.partition(self.lots[is_held], scored)[scored]
            if is_held.any() and not is_held.all():
                yield np.flatnonzero(~is_held), np.flatnonzero(is_held)
                scored -= int(is_held.sum())


@dataclass(frozen=True)
class Batch:
    table: UserTable
    homes: list[City | None]
    lots: Floats
    preselected: bool


@dataclass(frozen=True)
class Tabulator:
    """Turns user records into a table. It never reads `city`, `lat` or `lon` as evidence."""

    host: Host
    paper: bool = False
    prefer_liw: bool = False
    everything: bool = False  # Mentions and place names too, for `blend`.

    def check(self, record: Record) -> None:
        user_of(record)
        optional_text(record, "handle")
        optional_text(record, "location")
        if record.get("texts") is None and record.get("liw") is None:
            raise RecordError('no "texts" field; posts must go through `geotk home-city` first')
        if record.get("texts") is not None:
            strings_of(record, "texts")
        if (liw := record.get("liw")) is not None and not (
            isinstance(liw, dict)
            and all(type(n) in (int, float) and 0 < n < 1e9 for n in liw.values())
        ):
            raise wrong_type("liw", "an object of words and their counts", liw)

    def check_labelled(self, record: Record) -> None:
        self.check(record)
        if "city" not in record:
            raise RecordError('no "city" field; training needs the users that home-city writes')
        city_of(record)

    def table(self, records: list[Record]) -> UserTable:
        texts = [
            tokens.plain_text(record.get("texts") or (), keep_check_ins=self.paper)
            if self.everything or not self._uses_liw(record)
            else ""
            for record in records
        ]
        pieces = list(map(str.split, texts))
        words = self._words(records, pieces)
        mentions = names = Terms.of([()] * len(records))
        if self.everything:
            mentions = Terms.of([dict(Counter(tokens.mentions(text))) for text in texts])
            names = Terms.of(list(map(place_names(load_gazetteer(self.host)).among, pieces)))
        return UserTable(
            np.array(list(map(user_of, records)), object),
            np.array(list(map(handle_of, records)), object),
            np.array([record.get("location") for record in records], object),
            np.array(_languages(self.host, records), str),
            words,
            mentions,
            names,
        )

    def _words(self, records: list[Record], pieces: list[list[str]]) -> Terms:
        chosen: list[Record] = [
            record["liw"] if self._uses_liw(record) else {} for record in records
        ]
        unchosen = [() if self._uses_liw(r) else p for r, p in zip(records, pieces, strict=True)]
        words = Terms.of(unchosen).expanded(tokens.word_finder(self.paper, self.everything))
        if not any(chosen):
            return words
        both = TermsBuilder()
        both.add(words)
        both.add(Terms.of(chosen))
        stacked = both.build()
        return Terms(
            stacked.vocabulary, stacked.counts[: len(records)] + stacked.counts[len(records) :]
        )

    def batch(self, records: list[Record]) -> Batch:
        homes = [city_of(record) for record in records]
        table = self.table(records)
        lots = np.array([share_of(user, "fold") for user in table.users])
        return Batch(table, homes, lots, all(map(self._uses_liw, records)))

    def _uses_liw(self, record: Record) -> bool:
        return record.get("liw") is not None and (self.prefer_liw or record.get("texts") is None)


def homes_of(langs: NDArray[np.str_], labels: Indices, cities: int) -> dict[str, Indices]:
    """For each language, its users in each city."""
    names, own = np.unique(langs, return_inverse=True)
    counts = np.bincount(own * cities + labels, minlength=len(names) * cities)
    return dict(zip(names.tolist(), counts.reshape(-1, cities), strict=True))


def handle_of(record: Record) -> str:
    return (record.get("handle") or user_of(record)).strip().lstrip("@").lower()


def _languages(host: Host, records: list[Record]) -> list[str]:
    def sample(record: Record) -> str:
        return " ".join((record.get("texts") or [*(record.get("liw") or ())])[:_LANGUAGE_SAMPLE])

    return languages_of(
        host, [r if language_code(r.get("lang")) else {"text": sample(r)} for r in records]
    )


def _empty_batch() -> Batch:
    nobody, nothing = np.zeros(0, object), Terms.of([])
    table = UserTable(nobody, nobody, nobody, np.zeros(0, str), nothing, nothing, nothing)
    return Batch(table, [], np.zeros(0), preselected=True)


def stack(batches: Iterable[Batch]) -> Labelled:
    """One table from many. A user with no home city has the label -1."""
    builders = {name: TermsBuilder() for name in _TERMS}
    columns: dict[str, list[NDArray[Any]]] = defaultdict(list)
    cities: dict[str, City] = {}
    homes: list[str | None] = []
    preselected = True
    for batch in chain([_empty_batch()], batches):
        for name, part in vars(batch.table).items():
            builders[name].add(part) if name in _TERMS else columns[name].append(part)
        columns["lots"].append(batch.lots)
        homes += [city and cities.setdefault(city.id, city).id for city in batch.homes]
        preselected &= batch.preselected
    fields: dict[str, Any] = {name: np.concatenate(parts) for name, parts in columns.items()}
    fields.update({name: builder.build() for name, builder in builders.items()})
    lots = fields.pop("lots")
    numbers: dict[str | None, int] = {key: number for number, key in enumerate(sorted(cities))}
    labels = np.array([numbers.get(home, -1) for home in homes], np.intp)
    ordered = [cities[key] for key in sorted(cities)]
    return Labelled(UserTable(**fields), ordered, labels, lots, preselected)
