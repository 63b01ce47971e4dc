"""Scores for predicted home cities."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from geotk.errors import RecordError
from geotk.evaluate.measures import MAX_ERROR_KM, calibration_error, intervals, ratio
from geotk.evaluate.settings import Averaging, Scoring, signature
from geotk.gazetteer.city import City, Level, city_of
from geotk.gazetteer.distance import NEAR_KM, distance_km, unit_vectors
from geotk.records import Dropped, Record, number_of, point_of, strings_of, user_of
from geotk.text.language_codes import UNDETERMINED, language_code

AVERAGINGS: tuple[Averaging, ...] = ("micro", "weighted", "macro")
_WITH_INTERVALS = ("acc", "acc_161", "median_km", "mean_km", "precision", "recall", "f1")


class Located(NamedTuple):
    user: str
    lang: str
    home: City
    point: tuple[float, float]
    predicted: City | None
    confidence: float
    level: Level
    used: tuple[str, ...] = ()


def read(record: Record, scoring: Scoring) -> Located | Dropped:
    home, predicted = city_of(record), city_of(record, "predicted")
    if home is None:
        return Dropped("user with no city")
    if record.get("in_training") and not scoring.include_training:
        return Dropped("in_training user; --include-training scores them")
    point = point_of(record) if scoring.to == "user" else (home.lat, home.lon)
    if point is None:
        raise RecordError('--to user needs the user\'s own "lat" and "lon"')
    extra = record["predicted"] or {}
    confidence = number_of(extra, "confidence")
    level: Level = extra["level"] if extra.get("level") in ("region", "country") else "city"
    lang = language_code(record.get("lang")) or UNDETERMINED
    sure = math.nan if confidence is None else confidence
    used = tuple(strings_of(record, "used")) if isinstance(record.get("used"), list) else ()
    user = "" if record.get("user") is None else user_of(record)
    return Located(user, lang, home, point, predicted, sure, level, used)


@dataclass(frozen=True)
class Results:
    """One group's users as arrays. Cities are numbered; a null prediction is -1."""

    cities: list[City]
    gold: NDArray[np.intp]
    found: NDArray[np.intp]
    km: NDArray[np.float64]

    @classmethod
    def of(cls, users: Sequence[Located]) -> Results:
        usual = _levels(users)[0]
        homes = [user.home.at(user.level if user.predicted else usual) for user in users]
        cities = {city.id: city for city in (*(u.predicted for u in users), *homes) if city}
        numbers = {key: number for number, key in enumerate(cities)}
        found = np.array([numbers[u.predicted.id] if u.predicted else -1 for u in users])
        points = np.array([(*u.point, *(u.predicted or u.home)[-2:]) for u in users])
        km = np.where(found < 0, MAX_ERROR_KM, distance_km(*points.T))
        return cls([*cities.values()], np.array([numbers[city.id] for city in homes]), found, km)

    def sample(self, rows: NDArray[np.intp]) -> Results:
        return Results(self.cities, self.gold[rows], self.found[rows], self.km[rows])

    def distances(self) -> Record:
        return {
            "acc": np.mean(self.gold == self.found),
            "acc_161": np.mean(self.km <= NEAR_KM),
            "median_km": np.median(self.km),
            "mean_km": np.mean(self.km),
        }

    def counts(self) -> NDArray[np.intp]:
        """For each city: its right answers, its predictions and its users."""
        parts = (self.gold[self.gold == self.found], self.found[self.found >= 0], self.gold)
        return np.array([np.bincount(part, minlength=len(self.cities)) for part in parts])

    def averaged(
        self, averaging: Averaging, frequencies: NDArray[np.float64] | None = None
    ) -> Record:
        counts = self.counts()
        weights = (counts.sum(axis=0) > 0).astype(float)
        if averaging == "micro":
            counts, weights = counts.sum(axis=1, keepdims=True), np.ones(1)
        elif averaging == "weighted":
            weights *= counts[2] if frequencies is None else frequencies
        return {name: ratio(v @ weights, weights.sum()) for name, v in _by_city(counts).items()}


def _levels(users: Sequence[Located]) -> list[Level]:
    """Those of the predictions, the commonest first."""
    counts = Counter(user.level for user in users if user.predicted)
    return [level for level, _ in counts.most_common()] or ["city"]


def _by_city(counts: NDArray[np.intp]) -> dict[str, NDArray[np.float64]]:
    right, predicted, users = counts
    return {
        "precision": right / np.maximum(predicted, 1),
        "recall": right / np.maximum(users, 1),
        "f1": 2 * right / np.maximum(predicted + users, 1),
    }


def neighbour_km(cities: Sequence[City]) -> NDArray[np.float64]:
    """Each of two or more cities' distance to the nearest of the others."""
    lat, lon = np.array([city[-2:] for city in cities]).T
    vectors = unit_vectors(lat, lon)
    blocks = np.array_split(vectors, -(-len(cities) // 500))
    nearest = np.concatenate([np.argpartition(-(b @ vectors.T), 1, axis=1)[:, 1] for b in blocks])
    return distance_km(lat, lon, lat[nearest], lon[nearest])


def score(users: Sequence[Located], scoring: Scoring) -> Iterator[Record]:
    results = Results.of(users)
    by_city = all(user.level == "city" for user in users)
    training = _training_homes(users, scoring) if by_city else None
    frequencies = _frequencies(results, training)
    common = results.distances() | _context(users, results, scoring)
    baseline = _baseline(users, results, scoring.training if by_city else None)
    used = {name for user in users for name in user.used}
    for averaging in scoring.averagings or AVERAGINGS:

        def measure(rows: NDArray[np.intp], averaging: Averaging = averaging) -> Record:
            sample = results.sample(rows)
            return sample.distances() | sample.averaged(averaging, frequencies)

        line = {"n": len(users), **common, "averaging": averaging}
        line |= results.averaged(averaging, frequencies)
        weights = _frequencies(baseline, training)
        guessed = baseline.distances() | baseline.averaged(averaging, weights)
        line |= {f"baseline_{name}": value for name, value in guessed.items()}
        if scoring.bootstrap:
            line["intervals"] = intervals(len(users), measure, _WITH_INTERVALS, scoring.bootstrap)
        line["signature"] = signature(
            task="users",
            level="+".join(sorted(_levels(users))),
            **{name: "yes" if name in used else "no" for name in ("profiles", "mentions")},
            to=scoring.to,
            averaging=averaging,
            frequencies="training" if training else "test",
            training_users="included" if scoring.include_training else "excluded",
            bootstrap=scoring.bootstrap,
        )
        yield line


def _frequencies(results: Results, training: Counter[str] | None) -> NDArray[np.float64] | None:
    return np.array([training[city.id] for city in results.cities], float) if training else None


def _training_homes(users: Sequence[Located], scoring: Scoring) -> Counter[str] | None:
    """The training users, by city, of the group's languages; of all languages if those had none."""
    if not scoring.training:
        return None
    langs = {user.lang for user in users} & scoring.training.keys()
    chosen = langs if scoring.by == "lang" and langs else scoring.training
    return sum((Counter(scoring.training[lang]) for lang in chosen), Counter())


def _context(users: Sequence[Located], results: Results, scoring: Scoring) -> Record:
    answered = results.found >= 0
    homes = [results.cities[number] for number in np.unique(results.gold)]
    fitted = float(np.median(neighbour_km(homes))) if len(homes) > 1 else None
    line: Record = {f"acc_{km:g}": np.mean(results.km <= km) for km in scoring.within} | {
        "fitted_km": fitted,
        "acc_fitted": fitted and np.mean(results.km <= fitted),
        "acc_country": np.mean(
            [bool(u.predicted and u.predicted.country == u.home.country) for u in users]
        ),
        "n_cities": len(homes),
        "coverage": np.mean(answered),
        "calibration_error": calibration_error(
            [u.confidence for u in users], results.gold == results.found
        ),
    }
    if answered.any() and not answered.all():
        line["answered"] = results.sample(np.flatnonzero(answered)).distances()
    return line


def _baseline(
    users: Sequence[Located], results: Results, training: dict[str, dict[str, int]] | None
) -> Results:
    """Guessing each language's commonest training city or, with no model, the commonest here."""
    level = _levels(users)[0]
    homes = [user.home.at(level) for user in users]
    commonest = Counter(home.id for home in homes).most_common(1)[0][0]
    other: City | None = next(home for home in homes if home.id == commonest)
    guesses: dict[str, City | None] = {}
    if training:
        # A city that no user here has as a home or an answer cannot be placed, and is a miss.
        known = {city.id: city for city in results.cities}
        pooled: Counter[str] = sum(map(Counter, training.values()), Counter())
        guesses = {lang: known.get(max(own, key=own.__getitem__)) for lang, own in training.items()}
        other = known.get(max(pooled, key=pooled.__getitem__))
    guessed = (
        user._replace(predicted=guesses.get(user.lang, other), level=level) for user in users
    )
    return Results.of(list(guessed))


def score_cities(users: Sequence[Located], scoring: Scoring) -> Iterator[Record]:
    stamp = {"signature": signature(task="users", to=scoring.to)}
    return (line | stamp for line in city_lines(Results.of(users)))


def city_lines(results: Results) -> Iterator[Record]:
    counts = results.counts()
    scores = _by_city(counts)
    errors = np.split(
        results.km[np.argsort(results.gold, kind="stable")], np.cumsum(counts[2])[:-1]
    )
    for number in np.argsort(-counts[2], kind="stable"):
        km = errors[number]
        yield {
            "city": results.cities[number]._asdict(),
            "n": len(km),
            "n_predicted": int(counts[1, number]),
            **{name: values[number] for name, values in scores.items()},
            "acc_161": np.mean(km <= NEAR_KM) if len(km) else None,
            "median_km": np.median(km) if len(km) else None,
        }
