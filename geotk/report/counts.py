"""The report on `count`'s output: shaded areas, a timeline, and estimates with their intervals."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from datetime import date

from geotk.count.documents import AREA_PREFIX
from geotk.errors import RecordError
from geotk.records import Record, optional_text, point_of, wrong_type
from geotk.report.outlines import Outlines
from geotk.report.parts import Bar, Bars, Beside, Map, Mark, Part, Section, Table
from geotk.report.runs import of_run, runs_of

_NUMBERS = {"documents": ("documents", "mentions"), "users": ("users", "low", "high")}
_TELLING_APART = ("id", "county_code", "region_code", "region", "country")
_NOT_SHOWN = ("lat", "lon")
_MAX_BARS = 25


def measure_of(record: Record) -> str | None:
    """What a line of `count` counts; None for any other record."""
    for measure, fields in _NUMBERS.items():
        if measure in record and all(field in record for field in fields):
            return measure
    return None


def check(record: Record) -> None:
    for name in _NUMBERS[str(measure_of(record))]:
        if type(record[name]) not in (int, float) or not 0 <= record[name] < 1e15:
            raise wrong_type(name, "a count", record[name])
    point_of(record)
    optional_text(record, "country")
    try:
        date.fromisoformat(_first_day(record) or "2000-01-01")
    except ValueError:
        raise RecordError(f'"period" must be a day or a month, not {record["period"]!r}') from None


def _first_day(line: Record) -> str | None:
    period = optional_text(line, "period")
    return f"{period}-01" if period and re.fullmatch(r"\d{4}-\d\d", period) else period


def _subject(line: Record) -> tuple[str, str]:
    """What is counted, and by what: the field that comes first."""
    return str(measure_of(line)), next(iter(line))


def sections(inputs: Mapping[str, list[Record]], outlines: Outlines) -> Iterator[Section]:
    tables: dict[tuple[str, str], dict[str, list[Record]]] = defaultdict(dict)
    for name, lines in inputs.items():
        for measure, by in dict.fromkeys(map(_subject, lines)):
            own = [line for line in lines if _subject(line) == (measure, by)]
            tables[measure, by] |= runs_of(name, own, (by, *_TELLING_APART, "period", "note"))
    for (measure, by), runs in tables.items():
        views = [
            list(_views(lines, by, measure, outlines, name, len(runs)))
            for name, lines in runs.items()
        ]
        title = f"{'Estimated users' if measure == 'users' else 'Documents'} by {by}"
        yield Section(title, [Beside(parts) for parts in zip(*views, strict=True)])


def _views(
    lines: list[Record], by: str, measure: str, outlines: Outlines, run: str, n_runs: int
) -> Iterator[Part]:
    yield _map(of_run("Map", run, n_runs), lines, by, measure, outlines)
    if measure == "users":
        yield _estimates(of_run("Estimates", run, n_runs), lines, by)
    rows = [{name: v for name, v in line.items() if name not in _NOT_SHOWN} for line in lines]
    yield Table(of_run("Counts", run, n_runs), rows)


def _name(line: Record, by: str) -> str:
    return str(line.get("name") or (line.get("note") if line[by] is None else line[by]))


def _map(title: str, lines: list[Record], by: str, measure: str, outlines: Outlines) -> Map:
    groups: dict[str, list[Record]] = defaultdict(list)
    for line in lines:
        if line[by] is not None:
            groups[str([line.get(name) for name in (by, *_TELLING_APART)])].append(line)
    is_area, period = by.startswith(AREA_PREFIX), _period(lines)
    shapes = outlines.of_areas(by.removeprefix(AREA_PREFIX)) if is_area else {}
    drawn = {AREA_PREFIX + value: shape for value, shape in shapes.items()}
    marks = []
    for key, own in groups.items():
        first = own[0]
        value = str(first[by])
        outline = AREA_PREFIX + value if is_area else {"country": value, "region": key}.get(by)
        if by == "region" and (shape := outlines.of_region(value, first.get("country"))):
            drawn[key] = shape
        by_day: Counter[str] = Counter()
        for line in own:
            by_day[_first_day(line) or ""] += line[measure]
        marks.append(
            Mark(
                _name(first, by),
                round(by_day.total(), 1),
                point_of(first),
                outline,
                about=_about(first, by),
                by_day=by_day if period else None,
            )
        )
    left_out = sum(line[measure] for line in lines if line[by] is None)
    note = f"{left_out:,.0f} {measure} are in no group, and only in the table. " * bool(left_out)
    if is_area and not shapes:
        note += "Give geotk report --areas FILE to shade the areas."
    return Map(title, marks, measure, note, drawn, period=period)


def _about(line: Record, by: str) -> str:
    around = [str(line[name]) for name in ("region", "country") if name != by and line.get(name)]
    interval = [f"95%: {_interval(line)}"] if "low" in line else []
    return ", ".join(around + interval)


def _interval(line: Record) -> str:
    return f"{line['low']:,.0f} to {line['high']:,.0f}"


def _period(lines: list[Record]) -> str | None:
    periods = {line.get("period") for line in lines} - {None, ""}
    if not periods:
        return None
    if any(len(str(period)) < len("2024-03-05") for period in periods):
        return "month"
    return "day" if any(date.fromisoformat(str(day)).weekday() for day in periods) else "week"


def _estimates(title: str, lines: list[Record], by: str) -> Bars:
    largest = sorted(lines, key=lambda line: (line[by] is None, -line["users"]))
    shown = [line for n, line in enumerate(largest) if n < _MAX_BARS or line[by] is None]
    bars = [
        Bar(
            _name(line, by),
            line["users"],
            f"{line['users']:,.0f} ({_interval(line)})",
            (line["low"], line["high"]),
            is_baseline=line[by] is None,
        )
        for line in shown
    ]
    end = max(max(line["high"], line["users"], 1) for line in shown)
    return Bars(title, {"": bars}, end, "The line on each bar is its 95% interval.")
