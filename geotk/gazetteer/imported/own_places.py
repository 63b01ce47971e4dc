"""A user's own places, from rows of a table or the properties of GeoJSON features."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import batched
from typing import NamedTuple

from geotk.errors import InputError, RecordError
from geotk.gazetteer.borders import codes_at
from geotk.gazetteer.distance import distance_km
from geotk.gazetteer.geojson import extent_of_shape, read_features
from geotk.gazetteer.imported.area_names import areas_named, country_named
from geotk.gazetteer.imported.boundary_files import restated
from geotk.gazetteer.imported.index import IndexWriter, own_id
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.names import Name
from geotk.gazetteer.place import Form, Kind, Place, prominence, town_radius_km
from geotk.records import Dropped, Record, number_of, point_of
from geotk.text.spelling import name_key

COLUMNS = ("name", "lat", "lon", "center_lat", "center_lon")
_OWN_PROMINENCE = 6.0  # Someone who lists a place expects to meet it, rather than a namesake town.
# A boundary file lists every area alike, so its levels count as those of the table do.
_LEVEL_PROMINENCE = (6.3, 5.0, 4.3, 3.5)
_BATCH = 5000
_GROUPED_DIGITS = re.compile(r"\d{1,3}(?:([,.'’\s])\d{2,3}(?=\1))*[,.'’\s]\d{3}(?:[.,]\d\d?)?")
_SUM_LABELS = frozenset(
    {"total", "totals", "grandtotal", "subtotal", "sum", "totalgeneral", "totalgeral", "totale"}
    | {"gesamt", "summe", "totaal", "toplam", "итого", "всего", "合计", "总计", "المجموع"}
)


class OwnPlace(NamedTuple):
    place: Place
    names: list[Name]


def read_row(gazetteer: Gazetteer, row: Record) -> OwnPlace | Dropped:
    """What a row with lower-case column names says. `filed` adds the areas that it omits."""
    row = restated(row)
    name, point = str(row.get("name") or "").strip(), point_of(row)
    if name_key(name) in _SUM_LABELS:
        return Dropped("a total")
    if not name or point is None:
        return Dropped("no lat and lon" if name else "no name")
    country = row.get("country") and country_named(gazetteer, str(row["country"]))
    is_boundary = isinstance(row.get("kind"), Kind)
    if row.get("country") and not country and not is_boundary:
        raise RecordError(f"{row['country']!r} is no country's name or ISO code")
    kind, people = str(row.get("kind") or "").strip().lower(), _population(row)
    least = _LEVEL_PROMINENCE[min(row["level"], 3)] if is_boundary else _OWN_PROMINENCE
    place = Place(
        name,
        Kind(kind) if kind in Kind else Kind.SITE,
        *point,
        country.country if country else None,
        region=_text(row, "region"),
        population=people,
        prominence=max(prominence(Kind.CITY, people), least),
        radius_km=round(max(number_of(row, "radius_km") or town_radius_km(people), 0), 1),
        id=row["id"] if is_boundary else None,
        county=_text(row, "county"),
        region_code=_text(row, "region_code"),
    )
    others = row.get("names") or row.get("alternate_names") or row.get("alternatenames") or []
    listed = others if isinstance(others, list) else re.split("[|;,]", str(others))
    return OwnPlace(
        place, [n if isinstance(n, Name) else Name(str(n).strip(), Form.MAIN) for n in listed]
    )


def _text(row: Record, column: str) -> str | None:
    return str(row.get(column) or "").strip() or None


def _population(row: Record) -> int:
    """People are counted in whole numbers, so 4,500 and 4.500 are both thousands."""
    cell = row.get("population")
    if isinstance(cell, str) and _GROUPED_DIGITS.fullmatch(cell.strip()):
        return int(re.sub(r"[.,]\d\d?$|\D", "", cell.strip()))
    people = number_of(row, "population") or 0
    return int(people) if 0 <= people < 1e10 else 0


def feature_rows(
    gazetteer: Gazetteer, text: str | bytes, file_name: object
) -> Iterator[OwnPlace | Dropped]:
    for number, (geometry, properties) in enumerate(read_features(text, file_name), 1):
        row = {key.lower(): value for key, value in properties.items() if value not in ("", None)}
        if geometry is not None:
            lat, lon, radius_km = extent_of_shape(geometry)
            row = {"radius_km": radius_km} | row | {"lat": round(lat, 6), "lon": round(lon, 6)}
        try:
            yield read_row(gazetteer, row)
        except RecordError as error:
            raise InputError(f"{file_name}: feature {number}: {error}") from error


def add_own(index: IndexWriter, gazetteer: Gazetteer, rows: Iterable[OwnPlace | Dropped]) -> None:
    for batch in batched(rows, _BATCH, strict=False):
        index.skipped += Counter(row.reason for row in batch if isinstance(row, Dropped))
        found = [row for row in batch if isinstance(row, OwnPlace)]
        for place, row in zip(filed(gazetteer, [row.place for row in found]), found, strict=True):
            index.add(place, row.names)


def own_place(gazetteer: Gazetteer, row: Record) -> OwnPlace:
    """The place of one row with `name`, `lat` and `lon`, which belongs to no imported gazetteer."""
    found = read_row(gazetteer, row)
    if isinstance(found, Dropped):
        raise RecordError("a place needs a name, lat and lon")
    (place,) = filed(gazetteer, [found.place])
    return OwnPlace(gazetteer.with_parents(replace(place, id=own_id("own", place))), found.names)


def filed(gazetteer: Gazetteer, places: Sequence[Place]) -> Iterator[Place]:
    """Each place with the codes of the areas at its point, as far as it names no others."""
    found = codes_at(gazetteer, [p.lat for p in places], [p.lon for p in places])
    for place, country, province, county in zip(places, *(c.tolist() for c in found), strict=True):
        if place.country not in (None, country) or place.kind is Kind.COUNTRY:
            country, province, county = place.country or country, "", ""
        named = areas_named(gazetteer, place.region, Kind.PROVINCE) if place.region else []
        stated = [area.province_code for area in named if area.country == country]
        if stated and province not in stated:
            province, county = stated[0], ""
        place = replace(place, country=country or None, province_code=province or None)
        if place.kind in (Kind.COUNTRY, Kind.PROVINCE, Kind.COUNTY):
            yield _ahead_of_its_twin(gazetteer, place)
        else:
            yield place if place.county else replace(place, county_code=county or None)


def _ahead_of_its_twin(gazetteer: Gazetteer, area: Place) -> Place:
    """An area that the table has too takes its standing, so that the user's codes are written."""
    for twin in areas_named(gazetteer, area.name, area.kind):
        km = distance_km(area.lat, area.lon, twin.lat, twin.lon)
        if twin.country == area.country and km < 50 + twin.radius_km + area.radius_km:
            return replace(
                area,
                province_code=twin.province_code,
                county_code=twin.county_code,
                population=area.population or twin.population,
                prominence=max(area.prominence, twin.prominence + 0.5),
                languages=twin.languages,
                has_wikipedia=twin.has_wikipedia,
            )
    return area
