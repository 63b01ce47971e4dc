"""The layouts in which records are written for other programs: CSV and GeoJSON."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from geotk.errors import RecordError
from geotk.records import Record, point_of
from geotk.storage.spool import Spool
from geotk.stream import jsonl
from geotk.stream.settings import Layout

type Rows = Callable[[Record], Iterable[Record]]

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_COLLECTION = b'{"type":"FeatureCollection","features":['


def csv_layout(rows_of: Rows, known_columns: Sequence[str] = ()) -> Layout:
    """A column for every field that any row has, so rows wait on disk until the end."""
    columns = dict.fromkeys(known_columns)
    held: Spool[list[Record]] = Spool()

    def render(records: list[Record]) -> bytes:
        rows = [dict(_cells(row)) for record in records for row in rows_of(record)]
        columns.update(dict.fromkeys(name for row in rows for name in row))
        held.append(rows)
        return b""

    def finish() -> Iterator[bytes]:
        yield _csv([columns] if columns else [])
        for rows in held:
            yield _csv(map(row.get, columns) for row in rows)

    return Layout(render, finish)


def _csv(rows: Iterable[Iterable[Any]]) -> bytes:
    table = io.StringIO()
    csv.writer(table).writerows(map(_as_text, row) for row in rows)
    return table.getvalue().encode("utf-8", "replace")


def _cells(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Nested objects get dotted names."""
    for name, value in record.items():
        if isinstance(value, dict) and name != "liw":
            yield from _cells(value, f"{prefix}{name}.")
        elif isinstance(value, list | dict):
            yield prefix + name, jsonl.encode(value).decode().rstrip("\n")
        else:
            yield prefix + name, value


def _as_text(cell: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS):
        return f"'{cell}"
    return cell


def geojson_layout(rows_of: Rows) -> Layout:
    """An RFC 7946 collection with a point for each row's `lat` and `lon`, or a null geometry."""
    opening = [_COLLECTION]

    def render(records: list[Record]) -> bytes:
        features = [_feature(row) for record in records for row in rows_of(record)]
        return b"".join((opening.pop() if opening else b",") + b"\n" + f for f in features)

    return Layout(render, lambda: [*opening, b"\n]}\n"])


def _feature(row: Record) -> bytes:
    try:
        point = point_of(row)
    except RecordError:
        point = None
    geometry = point and {"type": "Point", "coordinates": point[::-1]}
    properties = {name: value for name, value in _cells(row) if name not in ("lat", "lon")}
    return jsonl.encode({"type": "Feature", "geometry": geometry, "properties": properties})[:-1]
