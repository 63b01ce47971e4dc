"""A user's own list of cities or places, read by the same rules as any input."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from geotk.errors import GeotkError, InputError, RecordError
from geotk.gazetteer.city import City
from geotk.gazetteer.imported import geonames, own_places, store
from geotk.gazetteer.lookup import load_gazetteer
from geotk.models.host import Host
from geotk.records import Record, point_of
from geotk.stream.chunk_job import Work
from geotk.stream.read.formats import read_chunks
from geotk.stream.read.sources import Source, find_sources, open_lines, suffix_of
from geotk.stream.settings import HELD, Reading


def read_all(
    path: Path, check: Callable[[Record], object], encoding: str | None = None
) -> Iterator[Record]:
    """The rows of a table or JSON file, with column names in lower case. A bad row is an error."""
    reading = Reading(encoding=encoding)
    (source,), _ = find_sources([path], reading)
    if source.format == "text":
        source = Source(path, "csv")
    work = Work(lambda record: check(_lowered(record)), list, reading, strict=True)
    for result in map(work, read_chunks([source], reading, HELD.chunk_chars)):
        if result.rejects:
            raise InputError(result.rejects[0].message)
        yield from map(_lowered, result.value)


def _lowered(record: Record) -> Record:
    return {name.lower(): value for name, value in record.items() if value != ""}


def import_files(
    host: Host, paths: Sequence[Path], name: str | None, encoding: str | None
) -> tuple[str, int, int]:
    """Make one gazetteer of the files. Returns its name, and the places and names that it got."""
    name = name or re.sub(r"[^\w-]+", "-", paths[0].name.partition(".")[0]).strip("-")
    places = names = 0
    gazetteer = load_gazetteer(host)
    with store.importing(host, name) as index:
        for path in paths:
            if geonames.is_geonames_dump(path):
                added = geonames.add_dump(index, gazetteer, path)
                places, names = places + added[0], names + added[1]
            else:
                places += own_places.add_own(index, gazetteer, _own_rows(path, encoding))
        if not places + names:
            raise GeotkError("the files have no places; nothing was imported")
    return name, places, names


def _own_rows(path: Path, encoding: str | None) -> Iterator[Record]:
    if suffix_of(path) in (".geojson", ".json"):
        with open_lines(Source(path, "json"), encoding) as lines:
            text = "".join(lines.pieces())
        if suffix_of(path) == ".geojson" or re.search(r'"type"\s*:\s*"Feature', text):
            try:
                return own_places.geojson_rows(path, dict(json.loads(text)))
            except (ValueError, TypeError, RecursionError) as error:
                raise InputError(f"{path}: not GeoJSON ({error})") from error
    return read_all(path, own_places.own_point, encoding)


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
    except ValueError, RecordError:
        return None
    return point and City(key, name.title(), region.upper(), country.upper(), *point)


def _city(row: Record) -> City:
    name, point = row.get("name") or row.get("city"), point_of(row)
    if name is None or point is None:
        raise RecordError("a city needs a name, lat and lon")
    region, country = (row.get(part) and str(row[part]) for part in ("region", "country"))
    key = row.get("id") or "-".join(filter(None, (str(name), region, country))).lower()
    return City(str(key), str(name), region, country and country.upper(), *point)
