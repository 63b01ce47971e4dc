"""How each kind of result is written under each --format."""

from collections.abc import Callable, Iterable
from typing import Annotated, Literal, NamedTuple

from typer import Option

from geotk.cli.options.shared import Io
from geotk.records import Record
from geotk.stream.settings import Layout, Output

_HELP = "By default a table on a terminal, else jsonl."
Format = Annotated[Literal["jsonl", "table", "csv"] | None, Option("--format", help=_HELP)]
MapFormat = Annotated[
    Literal["jsonl", "table", "csv", "geojson"] | None, Option("--format", help=_HELP)
]
type _Rows = Callable[[Record], Iterable[Record]]


def _itself(record: Record) -> list[Record]:
    return [record]


class View(NamedTuple):
    draw: str  # A function of cli.drawing, which is imported only when a table is wanted.
    needs_all: bool = False
    rows: _Rows = _itself
    points: _Rows = _itself
    columns: tuple[str, ...] = ()  # What a CSV file has even with no rows.


def _places(key: str) -> _Rows:
    return lambda record: [{key: record.get("id")} | place for place in record["places"] or ()]


def _at(field: str, *left_out: str) -> _Rows:
    """The record's other fields, at the point of one that is a city."""

    def rows(record: Record) -> list[Record]:
        city = record.get(field) or {}
        point = {name: city.get(name) for name in ("lat", "lon")}
        return [{k: v for k, v in record.items() if k not in left_out} | point]

    return rows


TABLES = View("tables", needs_all=True)
SCORES = View("scores", needs_all=True, points=_at("city"))
TEXTS = View("texts")
USERS = View("users", points=lambda user: [{k: v for k, v in user.items() if k != "texts"}])
PREDICTIONS = View("predictions", points=_at("predicted", "texts", "liw"))
ALIGNMENTS = View("alignments")
# GDAL takes a property named id for the feature's own, which must be unique.
PLACES = View("places", False, _places("id"), _places("document"), ("id", "text", "start", "end"))


def output(format: str | None, stream: Io, view: View = TABLES) -> Output:
    if format in ("csv", "geojson"):
        from geotk.stream.write.layouts import csv_layout, geojson_layout

        is_csv = format == "csv"
        return Output(
            csv_layout(view.rows, view.columns) if is_csv else geojson_layout(view.points)
        )
    if not stream.shows_table(format):
        return Output()
    from geotk.cli.display import drawing

    held: list[Record] = []

    def draw(records: list[Record]) -> bytes:
        return drawing.rendered(getattr(drawing, view.draw)(records), stream.to_terminal)

    def hold(records: list[Record]) -> bytes:
        held.extend(records)
        return b""

    return Output(Layout(hold, lambda: [draw(held)]) if view.needs_all else Layout(draw))
