"""The runs side by side, and every score beside the majority baseline's."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from geotk.evaluate.users import Results, city_lines
from geotk.gazetteer.city import City, Level
from geotk.gazetteer.distance import NEAR_KM
from geotk.records import Record
from geotk.report.parts import Bar, Bars, Beside, Curve, Curves, Part, Section, Table
from geotk.report.runs import of_run
from geotk.report.users import maps
from geotk.report.users.guesses import Guesses
from geotk.report.users.maps import PLURALS, name_of
from geotk.report.users.scored import Scored, measures

_BASELINE = "majority baseline"
_DISTANCES_KM = np.geomspace(10, 20_000, 67).round()
_SIZES = (1, 3, 10, 30, 100, 300, 1000, 3000, 10_000)
_MAX_CONFUSIONS = 100


def section(runs: Mapping[str, Guesses]) -> Section:
    scored: dict[str, Scored] = {}
    for name, guesses in runs.items():
        users = Counter({guess.scored: n for guess, n in guesses.items() if guess.scored})
        if users:
            scored[name] = Scored(users, _level(guesses))
    counts = {name: _counts(guesses) for name, guesses in runs.items()}
    parts = list(_judged(scored, len(runs))) if scored else []
    if len(runs) > 1:
        parts.insert(0, Table("Runs", [{"run": name} | own for name, own in counts.items()]))
    unscored = [name for name, own in counts.items() if own["scored"] < own["users"]]
    parts += _side_by_side([_placed(runs[name], name, len(runs)) for name in unscored])
    facts = {name: n for name, n in counts.popitem()[1].items() if n} if len(runs) == 1 else {}
    return Section("Users", parts, facts)


def _level(guesses: Guesses) -> Level:
    return next((guess.level for guess in guesses if guess.predicted), "city")


def _counts(guesses: Guesses) -> Record:
    return {
        "users": guesses.total(),
        "scored": sum(n for guess, n in guesses.items() if guess.scored),
        "with no prediction": sum(n for guess, n in guesses.items() if not guess.predicted),
        "seen in training, so not scored": sum(n for g, n in guesses.items() if g.in_training),
    }


def _side_by_side(runs: list[list[Part]]) -> list[Part]:
    return [Beside(views) for views in zip(*runs, strict=True)]


def _judged(runs: Mapping[str, Scored], n_runs: int) -> Iterator[Part]:
    compared = _compared(runs, n_runs)
    scores = {name: measures(results) for name, results in compared.items()}
    levels = " or ".join(dict.fromkeys(run.level for run in runs.values()))
    shares = {"acc": f"In the right {levels}", "acc_161": f"Within {NEAR_KM} km"}
    groups = {
        title: [
            Bar(name, own[measure], f"{own[measure]:.1%}", is_baseline=name.startswith(_BASELINE))
            for name, own in scores.items()
        ]
        for measure, title in shares.items()
    }
    commonest = "; ".join(dict.fromkeys(name_of(run.majority) for run in runs.values()))
    note = f"The baseline places everyone in the commonest home of those scored: {commonest}."
    curves = [_within(name, results) for name, results in compared.items()]
    yield Beside(
        [
            Bars("Accuracy", groups, note=note),
            Curves("Accuracy against distance", curves, "Error, km", "Within it"),
        ]
    )
    rows = [
        {"measure": measure} | {name: _shown(measure, own[measure]) for name, own in scores.items()}
        for measure in next(iter(scores.values()))
    ]
    yield Table("Scores", rows)
    if len({user.lang for run in runs.values() for user in run.users}) > 1:
        yield _by_language(runs, n_runs)
    yield from _side_by_side([_views(run, name, n_runs) for name, run in runs.items()])


def _compared(runs: Mapping[str, Scored], n_runs: int) -> dict[str, Results]:
    """The runs, then their baselines. Runs on the same users share one."""
    baselines = {tuple(np.round([*measures(r.baseline).values()], 6)) for r in runs.values()}
    compared = {name if n_runs > 1 else "this model": run.results for name, run in runs.items()}
    for name, run in runs.items():
        compared[of_run(_BASELINE, name, len(baselines))] = run.baseline
    return compared


def _shown(measure: str, value: float) -> float:
    return round(value) if measure.endswith("_km") else value


def _within(name: str, results: Results) -> Curve:
    within = np.sort(results.km).searchsorted(_DISTANCES_KM, side="right") / len(results.km)
    return Curve(name, _DISTANCES_KM.tolist(), within.round(4).tolist(), name.startswith(_BASELINE))


def _beside_baseline(results: Results, baseline: Results) -> Record:
    own, other = results.distances(), baseline.distances()
    return {
        f"{prefix}{measure}": float(scores[measure])
        for measure in ("acc", "acc_161", "median_km")
        for prefix, scores in (("", own), ("baseline_", other))
    }


def _by_language(runs: Mapping[str, Scored], n_runs: int) -> Table:
    rows: dict[str, list[Record]] = defaultdict(list)
    for name, run in runs.items():
        for lang, own in run.by_language().items():
            row = {"lang": lang} | ({"run": name} if n_runs > 1 else {}) | {"n": own.users.total()}
            rows[lang].append(row | _beside_baseline(own.results, own.baseline))
    note = "Each language's baseline is its own commonest home."
    return Table("By language", [row for own in rows.values() for row in own], note)


def _views(run: Scored, name: str, n_runs: int) -> list[Part]:
    level, confusions = run.level, run.confusions()
    lines = list(city_lines(run.results))
    sizes = {line["city"]["id"]: line["n"] for line in lines}
    confused = [
        {
            "home": name_of(home),
            "predicted": name_of(other),
            "users": n,
            "share": n / sizes[home.id],
        }
        for (home, other), n in confusions.most_common(_MAX_CONFUSIONS)
    ]
    note = (
        f"{confusions.total():,} users were wrongly placed, and {(run.results.found < 0).sum():,} "
        "not placed. The share is of the users with that home."
    )

    def titled(title: str) -> str:
        return of_run(title, name, n_runs)

    return [
        maps.accuracy(titled(f"Accuracy per {level}"), lines),
        Table(titled(PLURALS[level].capitalize()), [_home_row(line, level) for line in lines]),
        maps.errors(titled("Errors"), confusions),
        Table(titled("Commonest confusions"), confused, note),
        _by_size(titled(f"Accuracy by size of {level}"), run),
    ]


def _home_row(line: Record, level: Level) -> Record:
    names = ("precision", "recall", "f1", "acc_161", "median_km")
    scores = {name: None if line[name] is None else float(line[name]) for name in names}
    counts = {"users": line["n"], "predicted": line["n_predicted"]}
    return {level: name_of(City(**line["city"]))} | counts | scores


def _by_size(title: str, run: Scored) -> Table:
    results, plural = run.results, PLURALS[run.level]
    _, predictions, sizes = results.counts()
    classes = np.digitize(sizes, _SIZES)
    rows = []
    for number in np.unique(classes[sizes > 0]).tolist():
        users = np.flatnonzero(classes[results.gold] == number)
        span = sizes[classes == number]
        rows.append(
            {
                "size": " to ".join(f"{n:,}" for n in sorted({span.min(), span.max()})),
                plural: len(span),
                "users": len(users),
                "predicted": int(predictions[classes == number].sum()),
                **_beside_baseline(results.sample(users), run.baseline.sample(users)),
            }
        )
    note = (
        f"A model is biased against small {plural} if it predicts them for fewer than live there."
    )
    return Table(title, rows, note)


def _placed(guesses: Guesses, name: str, n_runs: int) -> list[Part]:
    level = _level(guesses)
    placed: Counter[City] = Counter()
    areas: dict[str, City] = {}  # A region or country has several points.
    for guess, count in guesses.most_common():
        if guess.predicted:
            placed[areas.setdefault(guess.predicted.id, guess.predicted)] += count
    rows = [{level: name_of(area), "users": count} for area, count in placed.most_common()]
    note = "These are each user's likeliest. geotk count estimates how many live in each."
    return [
        maps.homes(of_run("Predicted homes", name, n_runs), placed),
        Table(of_run(f"Predicted {PLURALS[level]}", name, n_runs), rows, note),
    ]
