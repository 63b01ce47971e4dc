"""Builds the embedded gazetteer by joining the open data sets that geotk installs."""

import gettext
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from geotk.gazetteer.distance import lat_lon, unit_vectors
from geotk.gazetteer.embedded import sources
from geotk.gazetteer.embedded.sources import Row
from geotk.gazetteer.index import writing_index
from geotk.gazetteer.place import Form, Kind, Place, other_names, prominence
from geotk.text.spelling import name_key

# Countries whose addresses and news name a province by its code, as in "Athens, GA".
_PROVINCE_CODE_COUNTRIES = frozenset({"US", "CA", "AU", "BR"})
_CAPITAL_SALIENCE = 0.6
_SEAT_SHARE = 0.08  # A namesake city with this share of an area's people is what the name means.


@dataclass
class Entry:
    place: Place
    names: list[tuple[str, Form]] = field(default_factory=list)

    def add(self, names: list[str], form: Form = Form.OTHER) -> None:
        self.names += [(name, form) for name in names if name]


def build_embedded(path: Path) -> None:
    countries = sources.countries()
    natural_earth = sources.natural_earth()
    divisions = _joined(sources.divisions(), natural_earth)
    towns = list(_towns(divisions, countries))
    areas = [
        *_countries(countries, natural_earth, towns),
        *_divisions(divisions, towns),
    ]
    features = list(_features(natural_earth, areas))
    regions = _regions([*areas, *features, *towns])
    with writing_index(path) as index:
        for entry in (*areas, *features, *regions, *towns):
            index.add(entry.place, entry.names)


def _joined(divisions: list[Row], natural_earth: list[Row]) -> list[Row]:
    """Give each division its Natural Earth `outline`, its ISO `facts` and an English name."""
    outlines = [row for row in natural_earth if row["kind"] == "province"]
    by_id = {row["geonameid"]: row for row in outlines}
    by_iso = {row["iso"]: row for row in outlines if row["iso"]}
    iso_rows = sources.iso_divisions()
    for row in divisions:
        row["outline"] = by_iso.get(row["iso"]) or by_id.get(row["geonameid"] or "")
        row["facts"] = iso_rows.get(row["iso"], {})
        local = re.findall(r"\s*([^,()]+?) \(\w+\)", row["facts"].get("localOtherName") or "")
        row["aliases"] += [row["name"], *local]
        row["name"] = (row["outline"] or row)["name"]
    return divisions


def _towns(divisions: list[Row], countries: dict[str, Row]) -> Iterator[Entry]:
    provinces = {row["code"]: row["name"] for row in divisions if row["level"] == 1}
    counties = sources.county_of_town(divisions)
    capitals = {code: row["capital"] for code, row in countries.items()}
    for town in sorted(sources.towns(), key=lambda town: -town["population"]):
        country, population = town["countrycode"], town["population"]
        province = f"{country}.{town['admin1code']}"
        score = prominence(Kind.CITY, population, len(town["alternatenames"]))
        if capitals.get(country) == town["name"]:
            del capitals[country]
            score += _CAPITAL_SALIENCE
        place = Place(
            town["name"],
            Kind.CITY,
            town["latitude"],
            town["longitude"],
            country,
            province,
            counties.get(town["geonameid"]),
            provinces.get(province),
            population,
            score,
            geonameid=town["geonameid"],
        )
        yield Entry(place, list(other_names(town["alternatenames"])))


def _countries(
    countries: dict[str, Row], natural_earth: list[Row], towns: list[Entry]
) -> Iterator[Entry]:
    by_size = sorted(natural_earth, key=lambda row: row["radius_km"])
    outlines = {row["country"]: row for row in by_size if row["kind"] == "country"}
    any_town = {town.place.country: town.place for town in towns}
    for code, row in countries.items():
        if point := row.get("latlng"):
            lat, lon = map(float, point)
        elif code in outlines:
            lat, lon = outlines[code]["lat"], outlines[code]["lon"]
        elif code in any_town:
            lat, lon = any_town[code].lat, any_town[code].lon
        else:
            continue
        # Even the smallest country is named as often as a large city.
        score = max(prominence(Kind.COUNTRY, row["population"]), 6.3)
        place = Place(
            row["name"].removeprefix("The "),
            Kind.COUNTRY,
            lat,
            lon,
            code,
            population=row["population"],
            prominence=score,
            radius_km=math.sqrt(row["areakm2"] / math.pi),
            geonameid=row["geonameid"],
        )
        names = [*row["aliases"], *outlines.get(code, {}).get("names", [])]
        entry = Entry(place, list(other_names(n for n in names if n not in (code, row["iso3"]))))
        entry.add(sources.territory_names()[code])
        demonyms = re.split(r",\s*|/", row.get("demonym") or "")
        entry.add([*demonyms, *(f"{name}s" for name in demonyms if name)], Form.DEMONYM)
        yield entry


def _divisions(divisions: list[Row], towns: list[Entry]) -> Iterator[Entry]:
    members: dict[str | None, list[Place]] = defaultdict(list)
    for town in towns:
        members[town.place.province_code].append(town.place)
        members[town.place.county_code].append(town.place)
    catalogues = sources.division_catalogues()
    provinces = {row["code"]: row["name"] for row in divisions if row["level"] == 1}
    for row in divisions:
        outline = row["outline"]
        inside = members[row["code"]] if row["code"] else []
        if not (point := _centre(outline, inside) or row["facts"].get("latLng")):
            continue
        kind = Kind.PROVINCE if row["level"] == 1 else Kind.COUNTY
        province = ".".join(row["code"].split(".")[:2]) or None
        population = sum(town.population for town in inside)
        place = Place(
            row["name"],
            kind,
            point[0],
            point[1],
            row["country"],
            province,
            row["code"] or None if kind is Kind.COUNTY else None,
            provinces.get(province),
            population,
            prominence(kind, population or (30_000 if kind is Kind.PROVINCE else 0)),
            outline["radius_km"] if outline else 0,
            row["geonameid"],
        )
        entry = Entry(place)
        _name_division(entry, row, catalogues)
        yield _behind_its_seat(entry, inside)


def _centre(outline: Row | None, towns: list[Place]) -> tuple[float, float] | None:
    if outline:
        return outline["lat"], outline["lon"]
    if not towns:
        return None
    vectors = unit_vectors([town.lat for town in towns], [town.lon for town in towns])
    lat, lon = np.round(lat_lon(vectors.sum(axis=0)), 3)
    return float(lat), float(lon)


def _name_division(entry: Entry, row: Row, catalogues: list[gettext.GNUTranslations]) -> None:
    outline, iso = row["outline"], row["facts"]
    form = Form.MAIN if entry.place.kind is Kind.PROVINCE else Form.OTHER
    entry.names += other_names(row["aliases"])
    if iso:
        entry.add([catalogue.gettext(iso["name"]) for catalogue in catalogues], form)
    if outline:
        entry.add([name for name in outline["names"] if len(name) > 3 or not name.isupper()])
    if row["country"] in _PROVINCE_CODE_COUNTRIES and row["iso"]:
        short = [row["iso"].partition("-")[2], outline["abbreviation"] if outline else ""]
        keys = set(map(name_key, short))
        entry.names = [named for named in entry.names if name_key(named[0]) not in keys]
        entry.add(short, Form.CODE)


def _behind_its_seat(entry: Entry, towns: list[Place]) -> Entry:
    """Madrid and São Paulo name the city unless the text says otherwise."""
    keys = {name_key(name) for name in (entry.place.name, *(name for name, _ in entry.names))}
    for town in towns:
        if town.population > _SEAT_SHARE * entry.place.population and name_key(town.name) in keys:
            score = min(entry.place.prominence, town.prominence - 0.8)
            entry.place = replace(entry.place, prominence=score)
    return entry


def _features(natural_earth: list[Row], areas: list[Entry]) -> Iterator[Entry]:
    """Seas, rivers, mountains and regions, less the islands that are also a country or province."""
    governed = {(area.place.country, name_key(area.place.name)) for area in areas}
    countries = {name_key(area.place.name) for area in areas if area.place.kind is Kind.COUNTRY}
    for row in natural_earth:
        kind, key = Kind(row["kind"]), name_key(row["name"])
        if kind is Kind.COUNTRY and row["country"] == "-99":
            kind, row = Kind.REGION, row | {"country": None, "rank": 5}
        elif kind in (Kind.COUNTRY, Kind.PROVINCE) or (
            kind is not Kind.RIVER and (key in countries or (row["country"], key) in governed)
        ):
            continue
        # Natural Earth's rank runs from 0, an ocean, to about 10, a minor river.
        top = 6.6 if kind in (Kind.RIVER, Kind.LAKE) else 6.8
        place = Place(
            row["name"],
            kind,
            row["lat"],
            row["lon"],
            row["country"],
            prominence=top - 0.3 * row["rank"],
            radius_km=row["radius_km"],
        )
        yield Entry(place, list(other_names(name for name in row["names"] if not name.isupper())))


def _regions(entries: list[Entry]) -> list[Entry]:
    """Apply geotk's own table: a row adds to the entry of its name and kind, or is a new one."""
    by_prominence = sorted(entries, key=lambda entry: entry.place.prominence)
    provinces = [entry for entry in by_prominence if entry.place.kind is Kind.PROVINCE]
    known = {(name, entry.place.kind): entry for entry in provinces for name, _ in entry.names}
    known |= {(entry.place.name, entry.place.kind): entry for entry in by_prominence}
    added = []
    for row in sources.regions():
        stated = {name: row[name] for name in Place.__slots__ if name in row}
        stated["kind"] = Kind(row["kind"])
        if entry := known.get((row["name"], stated["kind"])):
            entry.place = replace(entry.place, **stated)
        else:
            added.append(entry := Entry(Place(**stated)))
        entry.add(
            [*row.get("names", []), *sources.territory_names()[row.get("m49", "")]], Form.MAIN
        )
        entry.add(row.get("codes", []), Form.CODE)
        entry.add(row.get("demonyms", []), Form.DEMONYM)
    return added
