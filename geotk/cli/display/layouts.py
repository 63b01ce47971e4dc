"""How each kind of result is written under each --format."""

import pkgutil
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from typer import Option

from geotk.cli.options.shared import Io
from geotk.errors import UsageError
from geotk.records import Record
from geotk.stream.settings import GIVEN, Layout, Output

_HELP = "By default as -o's name says, a table on a terminal, else jsonl."
Format = Annotated[Literal["jsonl", "table", "csv", "tsv"] | None, Option("--format", help=_HELP)]
MapFormat = Annotated[
    Literal["jsonl", "table", "csv", "tsv", "geojson"] | None, Option("--format", help=_HELP)
]
type _Rows = Callable[[Record], Iterable[Record]]

_BY_SUFFIX = {".csv": "csv", ".tsv": "tsv", ".tab": "tsv", ".geojson": "geojson"}
_NOT_WRITTEN = (".xlsx", ".xls", ".ods", ".parquet", ".gpkg", ".shp", ".kml", ".html", ".pdf")
# Scripts may count on these columns, so any others come after them.
_MENTION = "text start end english name kind country region lat lon geonameid confidence via"


def _itself(record: Record) -> list[Record]:
    return [record]


class View(NamedTuple):
    draw: str  # A function of `drawing`, or MODULE:FUNCTION, imported only when a table is wanted.
    needs_all: bool = False
    rows: _Rows = _itself
    points: _Rows = _itself
    columns: tuple[str, ...] = ()  # What a CSV file has even with no rows.


def _without(record: Record, *names: str) -> Record:
    return {name: value for name, value in record.items() if name not in names}


def _mentions(record_id: str, record: Record) -> list[Record]:
    """A row for each place, or one for a record that has none."""
    own = {record_id: record.get("id")}
    given = {GIVEN: _without(record, "id", "places")}
    places = [
        {"place_id" if name == "id" else name: value for name, value in place.items()}
        for place in record["places"] or [{}]
    ]
    return [own | place | given for place in places]


def _at(field: str, *left_out: str) -> _Rows:
    """The record's fields, at the point of one that is a place."""

    def rows(record: Record) -> list[Record]:
        place = record.get(field) or {}
        point = {name: place.get(name) for name in ("lat", "lon")}
        given = {name: record[name] for name in point if name in record}
        return [_without(record, *left_out) | point | {GIVEN: given}]

    return rows


TABLES = View("tables", needs_all=True)
SCORES = View("scores", needs_all=True, points=_at("city"))
TEXTS = View("texts")
USERS = View("users", points=lambda user: [_without(user, "texts")])
PREDICTIONS = View("predictions", points=_at("predicted", "texts", "liw", "chances"))
ALIGNMENTS = View("alignments")
PLACE = View("geocoded", points=_at("place"))
PLACES = View(
    "places",
    rows=partial(_mentions, "id"),
    # GDAL takes a property named id for the feature's own, which must be unique.
    points=partial(_mentions, "document"),
    columns=("id", *_MENTION.split()),
)


def output(format: str | None, stream: Io, view: View = TABLES) -> Output:
    format = format or _named(stream.options.output)
    if format in _BY_SUFFIX.values():
        return Output(_for_programs(format, view))
    return Output(_for_people(view, stream.to_terminal) if stream.shows_table(format) else None)


def _named(file: Path | None) -> str | None:
    """The format that a file's name asks for."""
    if file is None:
        return None
    from geotk.stream.read.sources import suffix_of

    if (suffix := suffix_of(file)) in _NOT_WRITTEN:
        raise UsageError(
            f"cannot write records as {suffix}; name a .csv, .tsv, .geojson or .jsonl file"
        )
    return _BY_SUFFIX.get(suffix)


def _for_programs(format: str | None, view: View) -> Layout:
    from geotk.stream.write.delimited import delimited_layout
    from geotk.stream.write.geojson import geojson_layout
    from geotk.stream.write.table import Table

    if format == "geojson":
        return geojson_layout(Table(view.points))
    return delimited_layout(Table(view.rows, view.columns), "," if format == "csv" else "\t")


def _for_people(view: View, to_terminal: bool) -> Layout:
    from geotk.cli.display import drawing

    parts = pkgutil.resolve_name(view.draw) if ":" in view.draw else getattr(drawing, view.draw)
    held: list[Record] = []

    def draw(records: list[Record]) -> bytes:
        return drawing.rendered(parts(records), to_terminal)

    def hold(records: list[Record]) -> bytes:
        held.extend(records)
        return b""

    return Layout(hold, lambda: [draw(held)]) if view.needs_all else Layout(draw)
