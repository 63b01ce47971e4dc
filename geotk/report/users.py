"""The report on `predict`'s output: where users were placed, and how well."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from geotk.evaluate import users
from geotk.evaluate.measures import rounded
from geotk.evaluate.settings import Scoring
from geotk.evaluate.users import Located, Results
from geotk.gazetteer.city import City, city_of
from geotk.gazetteer.distance import NEAR_KM
from geotk.records import Record
from geotk.report import figures, scores
from geotk.report.figures import label
from geotk.report.parts import Figure, Section, Table

_MAX_LINES, _MAX_LANGUAGES = 1000, 7
_DISTANCES_KM = np.geomspace(10, 20_000, 67).round()
_SIZES = (1, 3, 10, 30, 100, 300, 1000, 3000, 10_000)


def check(record: Record) -> None:
    users.read(record, Scoring())


@dataclass
class UserTally:
    """Users with the same language, home and prediction are counted together."""

    predicted: Counter[City | None] = field(default_factory=Counter)
    scored: Counter[Located] = field(default_factory=Counter)
    in_training: int = 0

    @classmethod
    def of(cls, records: list[Record]) -> UserTally:
        tally = cls()
        for record in records:
            if isinstance(user := users.read(record, Scoring()), Located):
                tally.scored[user._replace(user="", confidence=0)] += 1
                tally.predicted[user.predicted] += 1
            else:
                tally.predicted[city_of(record, "predicted")] += 1
                tally.in_training += bool(record.get("in_training"))
        return tally

    def add(self, other: UserTally) -> None:
        self.predicted.update(other.predicted)
        self.scored.update(other.scored)
        self.in_training += other.in_training


def section(tally: UserTally) -> Section:
    facts: Record = {"users": tally.predicted.total()}
    if tally.predicted[None]:
        facts["with no prediction"] = tally.predicted[None]
    if tally.in_training:
        facts["seen in training, so not scored"] = tally.in_training
    if not tally.scored:
        return Section("Users", facts, _placed(tally.predicted))
    kinds, repeats = list(tally.scored), np.array(list(tally.scored.values()))
    results = Results.of(kinds).sample(np.repeat(np.arange(len(kinds)), repeats))
    langs = np.repeat([user.lang for user in kinds], repeats)
    groups = {"all": results}
    if len(commonest := Counter(langs.tolist()).most_common()) > 1:
        groups |= {lang: results.sample(np.flatnonzero(langs == lang)) for lang, _ in commonest}
    overall = results.distances()
    facts |= {
        "scored": len(results.km),
        "in the right city": f"{overall['acc']:.1%}",
        f"within {NEAR_KM} km": f"{overall['acc_161']:.1%}",
        "median error": f"{overall['median_km']:,.0f} km",
    }
    by_city = list(users.city_lines(results))
    parts: list[Table | Figure] = [
        scores.accuracy_map(by_city),
        _error_lines(results),
        _by_distance(groups),
        _by_size(results),
        Table("Scores", [rounded(_scores(name, group)) for name, group in groups.items()]),
        Table("Cities", rounded(by_city)),
    ]
    if len(results.km) < tally.predicted.total():
        parts += _placed(tally.predicted)
    return Section("Users", facts, parts)


def _scores(name: str, results: Results) -> Record:
    macro = {f"macro_{measure}": value for measure, value in results.averaged("macro").items()}
    return {"lang": name, "n": len(results.km), **results.distances(), **macro}


def _placed(predicted: Counter[City | None]) -> list[Table | Figure]:
    areas: dict[str, list[City]] = defaultdict(list)  # A region or country has several points.
    for city, _ in predicted.most_common():
        if city:
            areas[city.id].append(city)
    totals = Counter({own[0]: sum(predicted[city] for city in own) for own in areas.values()})
    shown = totals.most_common(scores.MAX_CITIES)
    points = [(city.lat, city.lon) for city, _ in shown]
    texts = [label(city.name, f"users: {count:,}") for city, count in shown]
    trace = figures.markers(points, [count for _, count in shown], texts)
    rows = [{"city": city._asdict(), "users": count} for city, count in totals.most_common()]
    return [figures.world_map("Predicted homes", [trace], points), Table("Predicted cities", rows)]


def _error_lines(results: Results) -> Figure:
    wrong = (results.gold != results.found) & (results.found >= 0)
    pairs = Counter(zip(results.gold[wrong].tolist(), results.found[wrong].tolist(), strict=True))
    shown = pairs.most_common(_MAX_LINES)
    widths: dict[int, list[City | None]] = defaultdict(list)
    drawn: Counter[City] = Counter()
    for (home, found), count in shown:
        ends = results.cities[home], results.cities[found]
        widths[round(3 * (count / shown[0][1]) ** 0.5)] += [*ends, None]
        drawn[ends[1]] += count
    traces: list[Record] = [
        {
            "type": "scattergeo",
            "mode": "lines",
            "lat": [city and city.lat for city in ends],
            "lon": [city and city.lon for city in ends],
            "line": {"width": max(width, 0.5), "color": figures.COLOURS[0]},
            "opacity": 0.3,
            "hoverinfo": "skip",
        }
        for width, ends in widths.items()
    ]
    texts = [label(city.name, f"wrongly placed here: {count:,}") for city, count in drawn.items()]
    traces.append(figures.markers([(c.lat, c.lon) for c in drawn], list(drawn.values()), texts))
    note = "Each line runs from a home city to the city predicted in its place, which has a circle."
    if len(shown) < len(pairs):
        note += f" These are the commonest {len(shown):,} of {len(pairs):,} pairs."
    everywhere = [(city.lat, city.lon) for city in results.cities]
    return figures.world_map("Error lines", traces, everywhere, note)


def _by_distance(groups: dict[str, Results]) -> Figure:
    def shares(results: Results) -> Sequence[float]:
        within = np.sort(results.km).searchsorted(_DISTANCES_KM, side="right")
        return list((within / len(results.km)).round(4).tolist())

    shown = list(groups.items())[: 1 + _MAX_LANGUAGES]
    return scores.distance_chart({name: (_DISTANCES_KM.tolist(), shares(r)) for name, r in shown})


def _by_size(results: Results) -> Table:
    _, predictions, sizes = results.counts()
    classes = np.digitize(sizes, _SIZES)
    rows = []
    for number in np.unique(classes[sizes > 0]).tolist():
        own = results.sample(np.flatnonzero(classes[results.gold] == number))
        span = sizes[classes == number]
        rows.append(
            {
                "users in the city": " to ".join(
                    f"{n:,}" for n in sorted({span.min(), span.max()})
                ),
                "cities": len(span),
                "users": len(own.km),
                "predictions": int(predictions[classes == number].sum()),
                **own.distances(),
            }
        )
    note = (
        "A model is biased against small cities if they get fewer predictions than they have users."
    )
    return Table("Accuracy by size of city", rounded(rows), note)
