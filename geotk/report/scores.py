"""The report on the output of `evaluate` and of `study`."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from geotk.gazetteer.city import city_of
from geotk.records import Record, number_of, required, text_of, wrong_type
from geotk.report import figures
from geotk.report.figures import label
from geotk.report.parts import Figure, Section, Table

MAX_CITIES = 4000
_MAX_BARS, _MAX_CURVES = 30, 16
_BARS = ("precision", "recall", "f1", "aer")
_WITHIN = re.compile(r"acc_(\d+(?:\.\d+)?)")
_NOT_SHOWN = ("table", "title", "cumulative_share", "gold", "found")


def check(record: Record) -> None:
    city_of(record)
    for name in (*_BARS, "n", *filter(_WITHIN.fullmatch, record)):
        if isinstance(record.get(name), str):
            raise wrong_type(name, "a number", record[name])
        number_of(record, name)


def check_study(record: Record) -> None:
    text_of(record, "title")
    if record["table"] == "figure1":
        shares = required(record, "cumulative_share")
        if not isinstance(shares, list) or not set(map(type, shares)) <= {int, float}:
            raise wrong_type("cumulative_share", "a list of numbers", shares)


def _shown(rows: list[Record]) -> list[Record]:
    return [{name: value for name, value in row.items() if name not in _NOT_SHOWN} for row in rows]


def section(lines: list[Record]) -> Section:
    kinds: dict[str, list[Record]] = defaultdict(list)
    for line in lines:
        kinds[_title(line)].append(line)
    parts: list[Table | Figure] = []
    if overall := kinds.get("Scores", [])[:_MAX_BARS]:
        names = [" ".join(str(line.get(k, "")) for k in ("group", "averaging")) for line in overall]
        series = {name: [line.get(name) for line in overall] for name in _BARS}
        parts.append(figures.bars("By group", names, {k: v for k, v in series.items() if any(v)}))
        curves = {str(line.get("group")): _within(line) for line in overall}
        if curves := {group: curve for group, curve in curves.items() if curve[0]}:
            parts.append(distance_chart(curves, "evaluate --within 25,100,500 adds distances."))
    if "Cities" in kinds:
        parts.append(accuracy_map(kinds["Cities"]))
    parts += [Table(title, _shown(rows)) for title, rows in sorted(kinds.items(), reverse=True)]
    return Section("Evaluation", {}, parts)


def _title(line: Record) -> str:
    if "cause" in line:
        return "Errors by cause" if "total" in line else "Errors"
    return "Cities" if line.get("city") else "Differences" if "p_value" in line else "Scores"


def _within(line: Record) -> tuple[list[float], list[float]]:
    found = ((_WITHIN.fullmatch(name), share) for name, share in line.items())
    points = sorted((float(km[1]), share) for km, share in found if km and share is not None)
    return [km for km, _ in points], [share for _, share in points]


def distance_chart(
    curves: Mapping[str, tuple[Sequence[float], Sequence[float]]], note: str = ""
) -> Figure:
    return figures.curves("Accuracy against distance", curves, "Error, km", "Within it", note)


def accuracy_map(lines: Sequence[Record]) -> Figure:
    homes = [(city, line) for line in lines if line.get("n") and (city := city_of(line))]
    homes = sorted(homes, key=lambda home: -home[1]["n"])[:MAX_CITIES]
    points = [(city.lat, city.lon) for city, _ in homes]
    shares = [float(line.get("recall") or 0) for _, line in homes]
    texts = [
        label(city.name, f"users: {line['n']:,}", f"placed here: {share:.0%}")
        for (city, line), share in zip(homes, shares, strict=True)
    ]
    trace = figures.markers(
        points,
        [abs(line["n"]) for _, line in homes],
        texts,
        color=shares,
        colorscale=[[0, "#b2182b"], [0.5, "#e8b923"], [1, "#12508c"]],
        cmin=0,
        cmax=1,
        colorbar=figures.colour_bar("Accuracy") | {"tickformat": ".0%"},
    )
    note = "The share of each city's users who were placed in it. Larger circles have more users."
    return figures.world_map("Accuracy per city", [trace], points, note)


def study_section(rows: list[Record]) -> Section:
    tables: dict[str, list[Record]] = defaultdict(list)
    for row in rows:
        tables[row["title"]].append(row)
    parts: list[Table | Figure] = []
    for title, own in tables.items():
        if own[0]["table"] == "figure1":
            shares = {
                f"{row.get('lang')} ({row.get('collection')})": row.get("cumulative_share", [])
                for row in own[:_MAX_CURVES]
            }
            curves = {name: (list(range(1, len(y) + 1)), y) for name, y in shares.items()}
            parts.append(figures.curves(title, curves, "Cities, largest first", "Share of users"))
            title = "The share of users in the largest cities"
        parts.append(Table(title, _shown(own)))
    return Section("The language study", {}, parts)
