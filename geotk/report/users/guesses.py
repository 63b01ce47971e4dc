"""Users counted by their language, home and prediction, for each run."""

from collections import Counter
from typing import NamedTuple

from geotk.evaluate import users
from geotk.evaluate.settings import Scoring
from geotk.evaluate.users import Located
from geotk.gazetteer.city import City, Level, city_of
from geotk.records import Record
from geotk.report.runs import numbered

_SCORING = Scoring()


class Guess(NamedTuple):
    predicted: City | None
    level: Level
    scored: Located | None  # None with no home, or if the model was trained on the user.
    in_training: bool


type Guesses = Counter[Guess]


def guess_of(record: Record) -> Guess:
    if isinstance(user := users.read(record, _SCORING), Located):
        return Guess(user.predicted, user.level, user._replace(user="", confidence=0), False)
    level = (record["predicted"] or {}).get("level")
    return Guess(
        city_of(record, "predicted"),
        level if level in ("region", "country") else "city",
        None,
        bool(record.get("in_training")),
    )


def by_user(records: list[Record]) -> list[tuple[str | None, Guess]]:
    """Equal guesses are one object, which travels from a worker once."""
    known: dict[Guess, Guess] = {}
    keys = (record.get("user") and f"{record['user']} {record.get('lang')}" for record in records)
    guesses = (known.setdefault(guess, guess) for guess in map(guess_of, records))
    return list(zip(keys, guesses, strict=True))


class Rounds:
    """One input may hold several runs, one after another. Then its users come round again."""

    def __init__(self) -> None:
        self._seen: Counter[str | None] = Counter()
        self._rounds: list[Guesses] = []

    def add(self, guesses: list[tuple[str | None, Guess]]) -> None:
        for user, guess in guesses:
            if (number := self._seen[user]) == len(self._rounds):
                self._rounds.append(Counter())
            self._rounds[number][guess] += 1
            self._seen[user] += bool(user)

    def runs(self, name: str) -> dict[str, Guesses]:
        """A round with under half the users is of those whom one run repeats."""
        runs: list[Guesses] = []
        for guesses in self._rounds:
            if runs and 2 * guesses.total() < self._rounds[0].total():
                runs[0] = runs[0] + guesses
            else:
                runs.append(guesses)
        return numbered(name, runs)
