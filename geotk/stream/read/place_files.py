"""A user's own list of cities or places, read by the same rules as any input."""

import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from geotk.errors import GeotkError, InputError, RecordError
from geotk.gazetteer.city import City
from geotk.gazetteer.imported import geonames, own_places, store
from geotk.gazetteer.imported.index import IndexWriter
from geotk.gazetteer.imported.own_places import OwnPlace
from geotk.gazetteer.lookup import Gazetteer, load_embedded
from geotk.models.host import Host
from geotk.records import Dropped, Record, point_of
from geotk.stream.read.opening import open_text
from geotk.stream.read.side_tables import read_side_table
from geotk.stream.read.sources import suffix_of

_EXTENSIONS = re.compile(r"(\.[a-z]\w{1,6})?(\.(gz|bz2|xz|zst|zip))?$", re.IGNORECASE)


def read_all(
    path: Path, check: Callable[[Record], object], encoding: str | None = None
) -> Iterator[object]:
    return read_side_table(path, check, (), encoding)


def import_files(
    host: Host, paths: Sequence[Path], name: str | None, encoding: str | None
) -> IndexWriter:
    """Make one gazetteer of the files. What is returned has its name and counts."""
    stem = re.sub(r"[^\w.-]+", "-", _EXTENSIONS.sub("", paths[0].name, count=1)).strip("-.")
    gazetteer, origin = load_embedded(host), str(paths[0].resolve())
    with store.importing(host, name or stem, origin, may_rename=not name) as index:
        for path in paths:
            if geonames.is_geonames_dump(path):
                geonames.add_dump(index, gazetteer, path)
            else:
                own_places.add_own(index, gazetteer, _own_rows(gazetteer, path, encoding))
        if not index.places + index.alternate_names:
            raise GeotkError(
                "the files have no places with a name, lat and lon; nothing was imported"
            )
    return index


def _own_rows(
    gazetteer: Gazetteer, path: Path, encoding: str | None
) -> Iterator[OwnPlace | Dropped]:
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            for member in archive.namelist():
                if member.lower().endswith(".geojson") and not member.startswith("__MACOSX"):
                    text = archive.read(member)
                    yield from own_places.feature_rows(gazetteer, text, path / member)
    elif document := _geojson(path, encoding):
        yield from own_places.feature_rows(gazetteer, document, path)
    else:
        parse = partial(own_places.read_row, gazetteer)
        yield from read_side_table(path, parse, own_places.COLUMNS, encoding)


def _geojson(path: Path, encoding: str | None) -> str | None:
    if suffix_of(path) not in (".geojson", ".json"):
        return None
    with open_text(path, encoding) as file:
        text = file.read()
    return (
        text if suffix_of(path) == ".geojson" or re.search(r'"type"\s*:\s*"Feature', text) else None
    )


def read_cities(path: Path) -> list[City]:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    listed = [] if zipfile.is_zipfile(path) else _han_cities(path)
    if bad := next((number for number, city in listed if city is None), None):
        raise InputError(
            f"{path}:{bad}: not name-admin1-country, timezone, lat, lon and population"
        )
    cities = [city for _, city in listed if city] or list(
        read_side_table(path, _city, ("name", "city", "lat", "lon"))
    )
    if not cities:
        raise GeotkError(f"{path} has no cities")
    seen: dict[str, int] = {}
    for position, city in enumerate(cities):
        seen[city.id] = seen.get(city.id, 0) + 1
        if seen[city.id] > 1:
            cities[position] = city._replace(id=f"{city.id}-{seen[city.id]}")
    return cities


def _han_cities(path: Path) -> list[tuple[int, City | None]]:
    """Each line's number and city, if the file is in the layout of Han's list."""
    with open_text(path) as file:
        lines = [(number, line) for number, line in enumerate(file, 1) if line.strip()]
    is_han = lines and _han_city(lines[0][1])
    return [(number, _han_city(line)) for number, line in lines if is_han]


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
