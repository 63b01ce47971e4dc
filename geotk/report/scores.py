"""The report on `evaluate`'s output."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from geotk.gazetteer.city import city_of
from geotk.records import Record, number_of, wrong_type
from geotk.report.parts import Bar, Bars, Beside, Curve, Curves, Part, Section, Table
from geotk.report.runs import of_run, runs_of
from geotk.report.users import maps

_MAX_GROUPS, _MAX_CURVES = 12, 8
_SHARES = ("acc", "acc_161", "precision", "recall", "f1", "aer")
_MEASURES = (*_SHARES, "median_km", "mean_km", "auc")
_BASELINE = "baseline_"
_WITHIN = re.compile(r"acc_(\d+(?:\.\d+)?)")
_SUBJECT = ("group", "averaging", "city", "measure")
_NOT_SHOWN = ("gold", "found")

type Runs = Mapping[str, list[Record]]


def check(record: Record) -> None:
    city_of(record)
    names = (*_MEASURES, "n", *filter(_WITHIN.fullmatch, record))
    for name in (*names, *(_BASELINE + name for name in names)):
        if isinstance(record.get(name), str):
            raise wrong_type(name, "a number", record[name])
        number_of(record, name)


def section(inputs: Runs) -> Section:
    kinds: dict[str, dict[str, list[Record]]] = defaultdict(dict)
    for name, lines in inputs.items():
        for title in dict.fromkeys(map(_title, lines)):
            own = [line for line in lines if _title(line) == title]
            kinds[title] |= {name: own} if "cause" in own[0] else runs_of(name, own, _SUBJECT)
    parts = list(_charts(kinds["Scores"])) if "Scores" in kinds else []
    if cities := kinds.get("Cities"):
        titles = {name: of_run("Accuracy on the map", name, len(cities)) for name in cities}
        parts.append(Beside([maps.accuracy(titles[name], cities[name]) for name in cities]))
    for title, runs in sorted(kinds.items(), reverse=True):
        tables = [
            Table(of_run(title, name, len(runs)), list(map(_shown, lines)))
            for name, lines in runs.items()
        ]
        parts.append(Beside(tables))
    return Section("Evaluation", parts)


def _title(line: Record) -> str:
    if "cause" in line:
        return "Errors by cause" if "total" in line else "Errors"
    return "Cities" if line.get("city") else "Differences" if "p_value" in line else "Scores"


def _shown(line: Record) -> Record:
    """Each score is followed by its baseline."""
    names = [
        name
        for name in (*_SUBJECT, *line)
        if not name.startswith(_BASELINE) and name not in _NOT_SHOWN
    ]
    paired = (each for name in names for each in (name, _BASELINE + name))
    return {name: line[name] for name in paired if name in line}


def _label(line: Record) -> str:
    return ", ".join(str(line[name]) for name in ("group", "averaging") if name in line)


def _charts(runs: Runs) -> Iterator[Part]:
    groups: dict[str, dict[str, Record]] = defaultdict(dict)
    for name, lines in runs.items():
        for line in lines:
            groups[_label(line)][name if len(runs) > 1 else "this run"] = line
    shown = list(groups.items())[:_MAX_GROUPS]
    label, first = shown[0]
    charts: list[Part] = [
        Bars(f"Scores of {label}", {name: _bars(first, name) for name in _SHARES})
    ]
    if len(shown) > 1:
        charts.append(Bars("F1 by group", {label: _bars(lines, "f1") for label, lines in shown}))
    yield Beside(charts)
    curves = {
        curve.name: curve
        for name, lines in runs.items()
        for line in lines
        for curve in _curves(of_run(str(line.get("group")), name, len(runs)), line)
    }
    if curves:
        note = "evaluate --within 25,100,500 adds distances."
        drawn = list(curves.values())[:_MAX_CURVES]
        yield Curves("Accuracy against distance", drawn, "Error, km", "Within it", note)


def _bars(lines: Mapping[str, Record], measure: str) -> list[Bar]:
    scored = {name: line for name, line in lines.items() if line.get(measure) is not None}
    bars = [Bar(name, line[measure], f"{line[measure]:.3f}") for name, line in scored.items()]
    baselines = {line.get(_BASELINE + measure): name for name, line in scored.items()}
    for value, name in baselines.items():
        if value is not None:
            title = of_run("majority baseline", name, len(baselines))
            bars.append(Bar(title, value, f"{value:.3f}", is_baseline=True))
    return bars


def _curves(name: str, line: Record) -> Iterator[Curve]:
    """The line's shares within each distance, and its baseline's; one point makes no curve."""
    for prefix, title in (("", name), (_BASELINE, f"{name}, majority baseline")):
        own = {key.removeprefix(prefix): v for key, v in line.items() if key.startswith(prefix)}
        found = ((_WITHIN.fullmatch(key), share) for key, share in own.items())
        points = sorted((float(km[1]), share) for km, share in found if km and share is not None)
        if len(points) > 1:
            yield Curve(title, [km for km, _ in points], [v for _, v in points], bool(prefix))
