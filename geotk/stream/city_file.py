"""A user's own list of cities or places, read by the same rules as any input."""

from collections.abc import Callable, Iterator
from pathlib import Path

from geotk.errors import GeotkError, InputError, RecordError
from geotk.geo.city import City
from geotk.records import Record, point_of
from geotk.stream.readers import read_chunks
from geotk.stream.settings import LIGHT_CHUNK_CHARS, Reading
from geotk.stream.sources import Source, find_sources, open_lines
from geotk.stream.work import Work


def read_all(
    path: Path, check: Callable[[Record], object], encoding: str | None = None
) -> Iterator[Record]:
    """The rows of a table or JSON file, with column names in lower case. A bad row is an error."""
    reading = Reading(encoding=encoding)
    (source,), _ = find_sources([path], reading)
    if source.format == "text":
        source = Source(path, "csv")
    work = Work(lambda record: check(_lowered(record)), list, reading, strict=True)
    for result in map(work, read_chunks([source], reading, LIGHT_CHUNK_CHARS)):
        if result.rejects:
            raise InputError(result.rejects[0].message)
        yield from map(_lowered, result.value)


def _lowered(record: Record) -> Record:
    return {name.lower(): value for name, value in record.items() if value != ""}


def read_cities(path: Path) -> list[City]:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    with open_lines(Source(path, "tsv"), None) as lines:
        is_han = _han_city(lines.opening()) is not None
        listed = [
            (number, _han_city(line))
            for number, line in enumerate(lines, 1)
            if is_han and line.strip()
        ]
    if bad := next((number for number, city in listed if city is None), None):
        raise InputError(
            f"{path}:{bad}: not name-admin1-country, timezone, lat, lon and population"
        )
    cities = [city for _, city in listed if city] or list(map(_city, read_all(path, _city)))
    if not cities:
        raise GeotkError(f"{path} has no cities")
    seen: dict[str, int] = {}
    for position, city in enumerate(cities):
        seen[city.id] = seen.get(city.id, 0) + 1
        if seen[city.id] > 1:
            cities[position] = city._replace(id=f"{city.id}-{seen[city.id]}")
    return cities


def _han_city(line: str) -> City | None:
    try:
        key, _, lat, lon, *_ = line.split("\t")
        name, region, country = key.rsplit("-", 2)
        point = point_of({"lat": lat, "lon": lon})
    except (ValueError, RecordError):
        return None
    return point and City(key, name.title(), region.upper(), country.upper(), *point)


def _city(row: Record) -> City:
    name, point = row.get("name") or row.get("city"), point_of(row)
    if name is None or point is None:
        raise RecordError("a city needs a name, lat and lon")
    region, country = (row.get(part) and str(row[part]) for part in ("region", "country"))
    key = row.get("id") or "-".join(filter(None, (str(name), region, country))).lower()
    return City(str(key), str(name), region, country and country.upper(), *point)
