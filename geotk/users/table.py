"""Users as arrays: what the classifiers see of them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geotk.errors import RecordError
from geotk.geo.city import City, city_of
from geotk.records import Record, optional_text, strings_of, user_of, wrong_type
from geotk.text import tokens
from geotk.text.language import languages_of
from geotk.text.language_codes import language_code
from geotk.users.place_names import names_in
from geotk.users.terms import Indices, Terms, TermsBuilder

_TERMS = ("words", "mentions", "names")
_LANGUAGE_SAMPLE = 50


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

    def rows(self, indices: Indices) -> "UserTable":
        parts = vars(self).items()
        return UserTable(**{k: v.rows(indices) if k in _TERMS else v[indices] for k, v in parts})


@dataclass(frozen=True)
class Labelled:
    """Users with their home cities, numbered in the order of the cities' ids."""

    table: UserTable
    cities: list[City]
    labels: Indices
    preselected: bool = False  # The words are those that select-liw chose.

    def rows(self, indices: Indices) -> "Labelled":
        return Labelled(
            self.table.rows(indices), self.cities, self.labels[indices], self.preselected
        )


@dataclass(frozen=True)
class Batch:
    table: UserTable
    homes: list[City | None]
    preselected: bool


@dataclass(frozen=True)
class Tabulator:
    """Turns user records into a table. It never reads `city`, `lat` or `lon` as evidence."""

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
        words, mentions, names = [], [], []
        for record in records:
            text, found = "", []
            if self.everything or not self._uses_liw(record):
                text = tokens.plain_text(record.get("texts") or (), keep_check_ins=self.paper)
                found = tokens.tokens(text)
            words.append(
                record["liw"]
                if self._uses_liw(record)
                else tokens.count_words(found, self.paper, self.everything)
            )
            mentions.append(Counter(tokens.mentions(text)) if self.everything else {})
            names.append(names_in(found) if self.everything else {})
        return UserTable(
            np.array([str(record["user"]) for record in records], object),
            np.array(list(map(handle_of, records)), object),
            np.array([record.get("location") for record in records], object),
            np.array(_languages(records), str),
            *map(Terms.of, (words, mentions, names)),
        )

    def batch(self, records: list[Record]) -> Batch:
        homes = [city_of(record) for record in records]
        return Batch(self.table(records), homes, all(map(self._uses_liw, records)))

    def _uses_liw(self, record: Record) -> bool:
        return record.get("liw") is not None and (self.prefer_liw or record.get("texts") is None)


def handle_of(record: Record) -> str:
    return str(record.get("handle") or record["user"]).lstrip("@").lower()


def _languages(records: list[Record]) -> list[str]:
    def sample(record: Record) -> str:
        return " ".join((record.get("texts") or [*(record.get("liw") or ())])[:_LANGUAGE_SAMPLE])

    return languages_of(
        [r if language_code(r.get("lang")) else {"text": sample(r)} for r in records]
    )


def stack(batches: Iterable[Batch]) -> Labelled:
    """One table from many. A user with no home city has the label -1."""
    builders = {name: TermsBuilder() for name in _TERMS}
    empty = vars(Tabulator().table([]))
    columns = {name: [array] for name, array in empty.items() if name not in _TERMS}
    cities: dict[str, City] = {}
    homes: list[str | None] = []
    preselected = True
    for batch in batches:
        for name, part in vars(batch.table).items():
            builders[name].add(part) if name in _TERMS else columns[name].append(part)
        homes += [city and cities.setdefault(city.id, city).id for city in batch.homes]
        preselected &= batch.preselected
    fields: dict[str, Any] = {name: np.concatenate(parts) for name, parts in columns.items()}
    fields.update({name: builder.build() for name, builder in builders.items()})
    table = UserTable(**fields)
    numbers: dict[str | None, int] = {key: number for number, key in enumerate(sorted(cities))}
    labels = np.array([numbers.get(home, -1) for home in homes], np.intp)
    return Labelled(table, [cities[key] for key in sorted(cities)], labels, preselected)
