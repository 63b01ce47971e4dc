"""GeoNames dumps of places and of alternate names, read a row at a time."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from geotk.errors import InputError
from geotk.gazetteer.index import IndexWriter, Names
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.place import Kind, Place, other_names, prominence
from geotk.records import point_fault

_PLACE_COLUMNS = 19
_MAX_LINE = 2**20
_NAME_COLUMNS = (8, 10)
_NOT_LANGUAGES = frozenset({"link", "wkdt", "post", "iata", "icao", "faac", "unlc", "tcid"})
_KINDS_BY_CLASS = {"P": Kind.CITY, "A": Kind.COUNTY, "L": Kind.REGION, "T": Kind.MOUNTAIN}
_KINDS_BY_CODE = {
    **dict.fromkeys(("PCL", "PCLD", "PCLF", "PCLI", "PCLIX", "PCLS"), Kind.COUNTRY),
    **dict.fromkeys(("OCN", "SEA", "GULF", "BAY", "STRT", "CHN", "SD"), Kind.SEA),
    **dict.fromkeys(("STM", "STMI", "STMS", "CNL", "WAD"), Kind.RIVER),
    **dict.fromkeys(("LK", "LKS", "LKN", "RSV", "LGN"), Kind.LAKE),
    **dict.fromkeys(("ISL", "ISLS", "ATOL"), Kind.ISLAND),
    **dict.fromkeys(("PEN", "DSRT", "VAL", "PLN", "PLAT", "CAPE", "PCLH", "ADM1H"), Kind.REGION),
    "ADM1": Kind.PROVINCE,
    "CONT": Kind.CONTINENT,
}


@contextmanager
def _dump(path: Path) -> Iterator[IO[str]]:
    if path.suffix.lower() != ".zip":
        from xopen import xopen

        with xopen(
            path, "rt", encoding="utf-8-sig", errors="replace", newline="\n", threads=0
        ) as file:
            yield file
        return
    try:
        with zipfile.ZipFile(path) as archive:
            largest = max(
                archive.infolist(), key=lambda e: (e.filename != "readme.txt", e.file_size)
            )
            yield io.TextIOWrapper(archive.open(largest), "utf-8-sig", "replace", "\n")
    except (zipfile.BadZipFile, EOFError) as error:
        raise InputError(f"{path}: not a sound zip file ({error})") from error


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    with _dump(path) as file:
        try:
            for number, line in enumerate(iter(lambda: file.readline(_MAX_LINE), ""), 1):
                if line.strip() and not line.startswith("#"):
                    yield number, line.rstrip("\r\n").split("\t")
        except EOFError as error:
            raise InputError(f"{path}: cannot be read to its end: {error}") from error


def is_geonames_dump(path: Path) -> bool:
    _, cells = next(_rows(path), (0, [""]))
    return cells[0].isdecimal() and len(cells) in (_PLACE_COLUMNS, *_NAME_COLUMNS)


def add_dump(index: IndexWriter, gazetteer: Gazetteer, path: Path) -> tuple[int, int]:
    """Add a dump of places or of alternate names, and count the places and names added."""
    places = names = width = 0
    for number, row in _rows(path):
        width = width or len(row)
        try:
            if len(row) != width:
                raise ValueError(f"{len(row)} columns, not {width}")
            if width == _PLACE_COLUMNS:
                index.add(*_geoname(gazetteer, row))
                places += 1
            elif row[2] not in _NOT_LANGUAGES:
                index.add_names(int(row[1]), other_names([row[3]]))
                names += 1
        except ValueError as error:
            raise InputError(f"{path}:{number}: not a row of a GeoNames dump ({error})") from error
    return places, names


def _geoname(gazetteer: Gazetteer, row: list[str]) -> tuple[Place, Names]:
    geonameid, name, _, alternates, lat, lon, group, code, country, _, first, second, *_ = row
    if fault := point_fault(float(lat), float(lon)):
        raise ValueError(fault)
    kind = _KINDS_BY_CODE.get(code) or _KINDS_BY_CLASS.get(group, Kind.SITE)
    names, people = alternates.split(",") if alternates else [], int(row[14] or 0)
    is_inside = country and first not in ("", "00") and kind is not Kind.COUNTRY
    province_code = f"{country}.{first}" if is_inside else None
    province = province_code and gazetteer.area(province_code)
    place = Place(
        name,
        kind,
        float(lat),
        float(lon),
        country or None,
        province_code,
        f"{province_code}.{second}" if is_inside and second else None,
        province.name if province else None,
        people,
        prominence(kind, people, len(names)),
        geonameid=int(geonameid),
    )
    return place, other_names(names)
