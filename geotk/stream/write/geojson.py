"""An RFC 7946 collection, with a point for each row's `lat` and `lon`, or a null geometry."""

from collections.abc import Iterator

from geotk.errors import RecordError
from geotk.records import Record, point_of
from geotk.stream import jsonl
from geotk.stream.settings import Layout
from geotk.stream.write.table import Table


def geojson_layout(table: Table) -> Layout:
    def finish() -> Iterator[bytes]:
        columns = {name: key for name, key in table.columns().items() if key not in ("lat", "lon")}
        yield b'{"type":"FeatureCollection","features":['
        separator = b"\n"
        for rows in filter(None, table.batches()):
            yield separator + b",\n".join(_feature(row, columns) for row in rows)
            separator = b",\n"
        yield b"\n]}\n"

    return Layout(table.add, finish)


def _feature(row: Record, columns: dict[str, str]) -> bytes:
    try:
        point = point_of(row)
    except RecordError:
        point = None
    geometry = point and {"type": "Point", "coordinates": point[::-1]}
    properties = {name: row.get(key) for name, key in columns.items()}
    return jsonl.encode({"type": "Feature", "geometry": geometry, "properties": properties})[:-1]
