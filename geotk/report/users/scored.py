"""A run's scores, and those of always guessing the commonest home."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property

import numpy as np

from geotk.evaluate.users import Located, Results
from geotk.gazetteer.city import City, Level
from geotk.records import Record


class Scored:
    def __init__(self, users: Counter[Located], level: Level) -> None:
        self.users = users
        self.level = level

    @cached_property
    def results(self) -> Results:
        return self._results(lambda user: user.predicted)

    @cached_property
    def majority(self) -> City:
        """The commonest home. A region or country is located at its commonest city."""
        cities: Counter[City] = Counter()
        areas: Counter[str] = Counter()
        for user, count in self.users.items():
            home = user.home.at(self.level)
            cities[home] += count
            areas[home.id] += count
        return max(cities, key=lambda city: (areas[city.id], cities[city]))

    @cached_property
    def baseline(self) -> Results:
        return self._results(lambda _: self.majority)

    def _results(self, guess: Callable[[Located], City | None]) -> Results:
        kinds = [user._replace(predicted=guess(user), level=self.level) for user in self.users]
        rows = np.repeat(np.arange(len(kinds)), list(self.users.values()))
        return Results.of(kinds).sample(rows)

    def by_language(self) -> dict[str, Scored]:
        groups: dict[str, Counter[Located]] = {}
        for user, count in self.users.items():
            groups.setdefault(user.lang, Counter())[user] = count
        largest_first = sorted(groups, key=lambda lang: -groups[lang].total())
        return {lang: Scored(groups[lang], self.level) for lang in largest_first}

    def confusions(self) -> Counter[tuple[City, City]]:
        """How many users of each home were placed in each other one."""
        gold, found, cities = self.results.gold, self.results.found, self.results.cities
        wrong = (gold != found) & (found >= 0)
        pairs = Counter(zip(gold[wrong].tolist(), found[wrong].tolist(), strict=True))
        return Counter({(cities[home], cities[other]): n for (home, other), n in pairs.items()})


def measures(results: Results) -> Record:
    macro = {f"macro_{name}": value for name, value in results.averaged("macro").items()}
    return {name: float(value) for name, value in (results.distances() | macro).items()}
