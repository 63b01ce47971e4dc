"""The report on `study`'s output: the paper's tables and its figure."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from geotk.records import Record, required, text_of, wrong_type
from geotk.report.parts import Curve, Curves, Part, Section, Table
from geotk.report.runs import of_run

_MAX_CURVES = 16
_NOT_SHOWN = ("table", "title", "cumulative_share")


def check(record: Record) -> None:
    text_of(record, "title")
    if record["table"] == "figure1":
        shares = required(record, "cumulative_share")
        if not isinstance(shares, list) or not set(map(type, shares)) <= {int, float}:
            raise wrong_type("cumulative_share", "a list of numbers", shares)


def sections(runs: Mapping[str, list[Record]]) -> Iterator[Section]:
    for name, rows in runs.items():
        yield Section(of_run("The language study", name, len(runs)), list(_parts(rows)))


def _parts(rows: list[Record]) -> Iterator[Part]:
    tables: dict[str, list[Record]] = defaultdict(list)
    for row in rows:
        tables[row["title"]].append(row)
    for title, own in tables.items():
        if curves := [_curve(row) for row in own[:_MAX_CURVES] if row["table"] == "figure1"]:
            yield Curves(title, curves, "Cities, largest first", "Share of users")
            title = "The share of users in the largest cities"
        yield Table(title, [{k: v for k, v in row.items() if k not in _NOT_SHOWN} for row in own])


def _curve(row: Record) -> Curve:
    shares = row["cumulative_share"]
    name = f"{row.get('lang')} ({row.get('collection')})"
    return Curve(name, list(range(1, len(shares) + 1)), shares)
