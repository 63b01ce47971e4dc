"""A user's own places, from rows of a table or from GeoJSON."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from geotk.errors import InputError, RecordError
from geotk.gazetteer.distance import lat_lon, unit_vectors
from geotk.gazetteer.index import IndexWriter, Names
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.place import Form, Kind, Place, prominence
from geotk.records import Record, number_of, point_fault, point_of

_OWN_PROMINENCE = 6.0  # Someone who lists a place expects to meet it, rather than a namesake town.


def add_own(index: IndexWriter, gazetteer: Gazetteer, rows: Iterable[Record]) -> int:
    count = 0
    for count, row in enumerate(rows, 1):  # noqa: B007
        index.add(*own_place(gazetteer, row))
    return count


def own_point(row: Record) -> tuple[float, float]:
    point = point_of(row)
    if not str(row.get("name") or "").strip() or point is None:
        raise RecordError("a place needs a name, lat and lon")
    return point


def own_place(gazetteer: Gazetteer, row: Record) -> tuple[Place, Names]:
    """A row with `name`, `lat` and `lon`. Its country and region default to the nearest town's."""
    point = own_point(row)
    kind = str(row.get("kind") or "").lower()
    people = number_of(row, "population") or 0
    population = int(people) if 0 <= people < 1e10 else 0
    town, km = gazetteer.embedded.nearest_city(*point)
    country = str(row.get("country") or (town.country if km < 100 else "")).upper()
    country = country if len(country) == 2 else town.country or ""
    is_near = km < 100 and country == town.country
    place = Place(
        str(row["name"]).strip(),
        Kind(kind) if kind in list(Kind) else Kind.SITE,
        *point,
        country or None,
        town.province_code if is_near else None,
        region=str(row["region"]) if row.get("region") else town.region if is_near else None,
        population=population,
        prominence=max(prominence(Kind.CITY, population), _OWN_PROMINENCE),
    )
    others = row.get("names") or row.get("alternate_names") or row.get("alternatenames") or []
    names = others if isinstance(others, list) else re.split("[|;,]", str(others))
    return place, [(str(name).strip(), Form.MAIN) for name in names]


def geojson_rows(path: Path, document: Record) -> Iterator[Record]:
    """Each feature's properties, placed at the mean of its geometry's points."""
    for number, feature in enumerate(document.get("features", [document]), 1):
        try:
            lons, lats = zip(*dict.fromkeys(_positions(feature["geometry"])), strict=True)
            if fault := next(filter(None, map(point_fault, lats, lons, strict=False)), None):
                raise RecordError(fault)
            lat, lon = lat_lon(unit_vectors(lats, lons).sum(axis=0))
            row = {name.lower(): value for name, value in feature["properties"].items()}
            row |= {"lat": round(float(lat), 6), "lon": round(float(lon), 6)}
            own_point(row)
        except (RecordError, AttributeError, LookupError, TypeError, ValueError) as error:
            cause = (
                error if isinstance(error, RecordError) else "it needs a geometry and properties"
            )
            raise InputError(f"{path}: feature {number}: {cause}") from error
        yield row


def _positions(part: Record | Sequence[object]) -> Iterator[tuple[float, float]]:
    if isinstance(part, dict):
        yield from _positions(part.get("geometries") or part["coordinates"])
    elif isinstance(part[0], int | float) and isinstance(part[1], int | float):
        yield part[0], part[1]
    else:
        for inner in part:
            if not isinstance(inner, dict | list):
                raise TypeError(inner)
            yield from _positions(inner)
