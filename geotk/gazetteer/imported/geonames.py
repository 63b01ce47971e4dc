"""GeoNames dumps of places and of alternate names, read a row at a time."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from geotk.errors import InputError
from geotk.gazetteer.imported.index import IndexWriter
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.names import Name, alternate_name, untagged_names
from geotk.gazetteer.place import Form, Kind, Place, prominence, town_radius_km
from geotk.records import point_fault
from geotk.storage.progress import Step, show

SEATS = {"PPLC": 1, "PPLA": 2, "PPLA2": 3}
_PLACE_COLUMNS = 19
_MAX_LINE = 2**20
_WIDTHS = (_PLACE_COLUMNS, 8, 10)  # Alternate names come in an older and a newer layout.
_ROWS_A_STEP = 20_000
_FORMER = ("PPLH", "PPLQ", "PPLW")
_MINOR_COST = 1.0  # Hotels, farms and abandoned villages are named after places that are meant.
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
    "PPLX": Kind.DISTRICT,
    "AIRP": Kind.AIRPORT,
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
    except (zipfile.BadZipFile, EOFError, zlib.error) as error:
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
    return cells[0].isdecimal() and len(cells) in _WIDTHS


def add_dump(index: IndexWriter, gazetteer: Gazetteer, path: Path) -> None:
    """Add a dump of places or of alternate names."""
    width = 0
    for number, row in _rows(path):
        width = width or len(row)
        try:
            if len(row) != width or width not in _WIDTHS:
                raise ValueError(f"it has {len(row)} columns")
            if width == _PLACE_COLUMNS:
                index.add(*_geoname(gazetteer, row))
            elif name := alternate_name(row):
                index.add_names(int(row[1]), [name])
                index.alternate_names += 1
        except ValueError as error:
            raise InputError(f"{path}:{number}: not a row of a GeoNames dump ({error})") from error
        if not number % _ROWS_A_STEP:
            show(Step(path.name, 0, None, number))
    show(None)


def _geoname(gazetteer: Gazetteer, row: list[str]) -> tuple[Place, list[Name]]:
    geonameid, name, _, alternates, lat, lon, group, code, country, _, first, second, *_ = row
    if fault := point_fault(float(lat), float(lon)):
        raise ValueError(fault)
    kind = _KINDS_BY_CODE.get(code) or _KINDS_BY_CLASS.get(group, Kind.SITE)
    names, people = list(untagged_names(alternates.split(","))), int(row[14] or 0)
    languages = len(names) // 2  # The list has no tags, and about two spellings to a language.
    score = prominence(kind, people, languages)
    is_minor = kind is Kind.SITE or code in _FORMER or (group == "A" and code.endswith("H"))
    is_inside = country and first not in ("", "00") and kind is not Kind.COUNTRY
    place = Place(
        name,
        kind,
        float(lat),
        float(lon),
        country or None,
        f"{country}.{first}" if is_inside else None,
        f"{country}.{first}.{second}" if is_inside and second else None,
        population=people,
        prominence=score - _MINOR_COST * is_minor,
        radius_km=town_radius_km(people),
        geonameid=int(geonameid),
        id=f"geonames:{geonameid}",
        county=name if code == "ADM2" else None,
        languages=languages,
        seat=SEATS.get(code, 0),
    )
    if gazetteer.index.by_geonameid(int(geonameid)):
        # The table has those of its codes that are worth having: the rest are airports'.
        names = [name for name in names if name.form is not Form.CODE]
    return place, names
