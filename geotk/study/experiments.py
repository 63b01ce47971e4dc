"""The experiments of Mourad, Scholer and Sanderson (2017) on one language of one collection."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from geotk.evaluate.users import AVERAGINGS, Results, neighbour_km
from geotk.gazetteer.distance import distance_km
from geotk.records import Outcome, Record
from geotk.text.language_codes import UNDETERMINED
from geotk.users.blend.network import Outsiders
from geotk.users.blend.training import fit_blend
from geotk.users.classifier import BATCH_CELLS, Training
from geotk.users.homes.holdout import Holdout
from geotk.users.linear.per_language import WordModel, fit_words, majority_model
from geotk.users.numbering import Indices
from geotk.users.user_table import Batch, Labelled, Tabulator, stack

MEASURES = ("acc", "acc_161", "median_km")
_SHARES = np.arange(1, 11) / 10
_MIN_TEST_USERS = 5


@dataclass(frozen=True)
class Design:
    training: Training
    holdout: Holdout
    samples: int = 10


@dataclass(frozen=True)
class Collection:
    """Users, a row for each of their languages, with their words counted once for all runs."""

    data: Labelled
    posts: Indices
    geotagged: Indices

    @classmethod
    def of(cls, outcomes: Iterable[Outcome], tabulator: Tabulator) -> Collection:
        users = (outcome for outcome in outcomes if isinstance(outcome, dict))
        counts: list[tuple[int, int]] = []

        def batches() -> Iterator[Batch]:
            while batch := list(islice(users, 2000)):
                counts.extend((user["n_posts"], user["n_geotagged"]) for user in batch)
                yield tabulator.batch(batch)

        data = stack(batches())
        return cls(data, *np.array(counts, np.intp).reshape(-1, 2).T)

    def rows(self, indices: Indices) -> Collection:
        return Collection(self.data.rows(indices), self.posts[indices], self.geotagged[indices])


@dataclass
class Language:
    """What was measured on a language; with `skipped`, only its description."""

    lang: str
    method: str
    description: Record
    cumulative_share: list[float]
    skipped: str | None = None
    scores: Record = field(default_factory=dict)
    majority: Record = field(default_factory=dict)
    features: Record = field(default_factory=dict)
    samples: list[Record] = field(default_factory=list)


def study_languages(collection: Collection, design: Design) -> Iterator[Language]:
    table = collection.data.table
    languages_of_user = Counter(table.users[table.langs != UNDETERMINED].tolist())
    for lang, _ in Counter(table.langs.tolist()).most_common():
        if lang != UNDETERMINED:
            rows = np.flatnonzero(table.langs == lang)
            own = collection.rows(rows)
            sizes = np.sort(_city_sizes(own.data.labels))[::-1]
            description = {
                "users": len(rows),
                "posts": int(own.posts.sum()),
                "cities": len(sizes),
                "countries": len({own.data.cities[city].country for city in set(own.data.labels)}),
                "multilingual_share": np.mean(
                    [languages_of_user[user] > 1 for user in own.data.table.users]
                ),
            }
            language = Language(
                lang, design.training.method, description, (np.cumsum(sizes) / len(rows)).tolist()
            )
            language.skipped = _experiment(language, own, design)
            yield language


def _experiment(language: Language, own: Collection, design: Design) -> str | None:
    """Fill in the language's results, or say why it has none."""
    data, settings = own.data, design.training
    is_test = np.array([design.holdout.draws(user) for user in data.table.users])
    is_test &= own.geotagged >= design.holdout.min_posts
    training, test = data.rows(np.flatnonzero(~is_test)), data.rows(np.flatnonzero(is_test))
    if len(training.labels) < settings.min_users:
        return f"{len(training.labels)} training users, under --min-users {settings.min_users}"
    if len(test.labels) < _MIN_TEST_USERS:
        return f"{len(test.labels)} test users with --min-posts {design.holdout.min_posts}"
    words = settings.selector.count(training)
    top = settings.selector.fixed(words)
    settings = replace(settings, selector=top)
    linear = replace(settings, method="nb") if settings.method == "blend" else settings
    if not (model := fit_words(words, linear)):
        return f"no city has --min-city-words {top.min_city_words} indicative words"
    found = (
        _guesses(model, test) if linear is settings else _blend_guesses(training, test, settings)
    )
    language.scores = _score(found, training, test)
    language.majority = _score(_guesses(majority_model(training), test), training, test)
    language.features = _features(own, test, is_test, model)
    random = np.random.default_rng(0)
    for share in _SHARES[:-1]:
        for _ in range(design.samples):
            size = max(round(share * len(training.labels)), 1)
            sample = training.rows(random.choice(len(training.labels), size, replace=False))
            if settings.method == "blend":
                found = _blend_guesses(sample, test, settings)
            elif fitted := fit_words(top.count(sample), settings):
                found = _guesses(fitted, test)
            else:
                continue
            language.samples.append({"share": share} | _score(found, sample, test))
    language.samples += [{"share": 1.0} | language.scores] * design.samples
    return None


def _guesses(model: WordModel, test: Labelled) -> Indices:
    scores = model.linear.scores(test.table.words.over(model.columns))
    return np.asarray(model.linear.cities[scores.argmax(axis=1)])


def _blend_guesses(training: Labelled, test: Labelled, settings: Training) -> Indices:
    blend = fit_blend(training, settings, Outsiders())
    count = len(test.labels)
    batches = np.array_split(np.arange(count), -(-count * len(test.cities) // BATCH_CELLS))
    tables = (test.table.rows(rows).compacted() for rows in batches)
    return np.concatenate([blend.score(table).by_city.argmax(axis=1) for table in tables])


def _score(found: Indices, training: Labelled, test: Labelled) -> Record:
    lat, lon = np.array([city[-2:] for city in test.cities]).T
    km = distance_km(lat[found], lon[found], lat[test.labels], lon[test.labels])
    results = Results(test.cities, test.labels, found, km)
    frequencies = np.bincount(training.labels, minlength=len(test.cities)).astype(float)
    averaged = {averaging: results.averaged(averaging, frequencies) for averaging in AVERAGINGS}
    return results.distances() | {
        f"{averaging}_{name}": scores[name]
        for averaging, scores in averaged.items()
        for name in ("precision", "recall")
    }


def _city_sizes(labels: Indices) -> Indices:
    return np.unique(labels, return_counts=True)[1]


def _features(
    own: Collection, test: Labelled, is_test: NDArray[np.bool_], model: WordModel
) -> Record:
    from scipy.stats import entropy

    labels = own.data.labels
    cities = [own.data.cities[city] for city in np.unique(labels)]
    lat, lon = np.array([city[-2:] for city in cities]).T
    apart = sum(distance_km(city.lat, city.lon, lat, lon).sum() for city in cities)
    return {
        "entropy": entropy(_city_sizes(labels), base=2),
        "cities": len(cities),
        "test_entropy": entropy(_city_sizes(labels[np.isin(labels, test.labels)]), base=2),
        "test_cities": len(np.unique(test.labels)),
        "posts_per_test_user": own.posts[is_test].mean(),
        "liw_per_post": float(own.data.table.words.over(model.columns).sum() / own.posts.sum()),
        "users": len(labels),
        "posts": int(own.posts.sum()),
        "mean_city_km": apart / max(len(cities) * (len(cities) - 1), 1),
        "mean_neighbour_km": neighbour_km(cities).mean() if len(cities) > 1 else 0.0,
    }
