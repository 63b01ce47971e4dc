"""Places outside the hierarchy: seas, ranges, airports, landmarks and small American places."""

import csv
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import shapely
import sources
from entries import Entry, Towns, new_entry
from hierarchy import province_around
from sources import CensusPlace, Reference, Shape

from geotk.gazetteer.geojson import extent_of_shape
from geotk.gazetteer.names import Name
from geotk.gazetteer.place import Form, Kind, Place, town_radius_km
from geotk.text.spelling import name_key

LAYERS = {
    "physical/ne_10m_geography_marine_polys": Kind.SEA,
    "physical/ne_10m_geography_regions_polys": Kind.REGION,
    "physical/ne_10m_geography_regions_points": Kind.REGION,
    "physical/ne_10m_lakes": Kind.LAKE,
    "physical/ne_10m_rivers_lake_centerlines": Kind.RIVER,
}
_LAND_KINDS = {"island": Kind.ISLAND, "island group": Kind.ISLAND, "range/mtn": Kind.MOUNTAIN}
_AIRPORT_WORDS = re.compile(r"\b(Airport|International|Intl|Regional|Municipal|National)\b")
_CENSUS_NAME = re.compile(r"(.+) (city|town|village|borough|CDP|township)")
_SMALL_KM = 30
_TITLES = {Kind.RIVER: ["{} River", "River {}", "{} (river)", "{}"], Kind.LAKE: ["Lake {}", "{}"]}
_LISTED_PROMINENCE = 5.5  # places.tsv has only well-known places.

type References = dict[str, Reference]


def natural_features(
    layer: list[Shape],
    kind: Kind,
    references: References,
    borders: dict[str, shapely.Geometry],
    areas: dict[str, Entry],
    towns: Towns,
) -> Iterator[Entry]:
    settled = {entry.place.geonameid for entry in (*areas.values(), *towns.entries)}
    # A feature is drawn in parts that share a Wikidata id; a river's differ in name.
    parts = defaultdict(list)
    for part in layer:
        fields = part.fields
        if fields["name"] and fields["featurecla"].lower() != "continent":
            parts[
                fields["wikidataid"] or fields["ne_id"], kind is Kind.RIVER or fields["name"]
            ].append(part)
    for group in parts.values():
        fields = min((part.fields for part in group), key=lambda fields: fields["scalerank"])
        whole = shapely.union_all([part.geometry for part in group])
        name = fields["name"]
        if name.isupper() or kind in (Kind.REGION, Kind.RIVER):
            name = fields["name_en"] or name.title()
        touched = [code for code, border in borders.items() if border.intersects(whole)]
        titles = [form.format(fields["name_en"] or name) for form in _TITLES.get(kind, ["{}"])]
        is_unique = fields["scalerank"] < (5 if kind is Kind.SEA else 2)  # It has no namesakes.
        by_title = filter(None, (references.get(f"wikipedia:{title}") for title in titles))
        known = [references.get(f"wkdt:{fields['wikidataid']}")] + [
            found for found in by_title if found.country in touched or is_unique
        ]
        numbers = (found.geonameid for found in known if found and found.geonameid not in settled)
        key = next(numbers, f"ne:{fields['ne_id']}")
        entry = new_entry(key, name, _LAND_KINDS.get(fields["featurecla"].lower(), kind), 0, 0)
        entry.locate(extent_of_shape(whole))
        if len(touched) == 1 and kind is not Kind.SEA:
            entry.change(country=touched[0])
        entry.names += [name for part in group for name in part.names()]
        if kind is Kind.RIVER and "River" not in name:
            entry.names += [
                Name(text, Form.PREFERRED, "en") for text in (f"{name} River", f"River {name}")
            ]
        # Natural Earth's rank runs from 0, an ocean, to about 10, a minor river.
        top = 6.6 if kind in (Kind.RIVER, Kind.LAKE) else 6.8
        entry.least_prominence = top - 0.3 * fields["scalerank"]
        yield entry


def _key(reference: Reference | None, own: str) -> int | str:
    return reference.geonameid if reference else own


def unrecognised_states(outlines: list[Shape]) -> Iterator[Entry]:
    for outline in outlines:
        if (fields := outline.fields)["iso_a2_eh"] == "-99":
            entry = new_entry(f"ne:{fields['ne_id']}", fields["name_long"], Kind.REGION, 0, 0)
            entry.locate(extent_of_shape(outline.geometry))
            entry.names, entry.least_prominence = outline.names(), 5.3
            yield entry


def airports(references: References) -> Iterator[Entry]:
    with (sources.package("airportsdata") / "airports.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        code = f"icao:{row['icao']}"
        lat, lon = (round(float(row[part]), 4) for part in ("lat", "lon"))
        entry = new_entry(_key(references.get(code), code), row["name"], Kind.AIRPORT, lat, lon)
        entry.change(country=row["country"], radius_km=2.0 if row["iata"] else 0.5)
        if row["iata"]:
            entry.names += _airport_short_names(row["name"], row["city"])
            entry.least_prominence = 3.5
        yield entry


def _airport_short_names(name: str, city: str) -> list[Name]:
    """London Heathrow Airport is also London Heathrow, Heathrow Airport and Heathrow."""
    bare = " ".join(_AIRPORT_WORDS.sub("", name).split())
    own = bare.removeprefix(city).strip(" -/")
    texts = [f"{bare} Airport", f"{city} Airport"] if city else []
    if own and own != bare:
        texts += [bare, f"{own} Airport", *([own] if own.isalpha() else [])]
    return [Name(text, Form.SHORT) for text in texts]


def census_towns(
    census: list[CensusPlace], references: References, areas: dict[str, Entry], towns: Towns
) -> Iterator[Entry]:
    """The places and townships of the United States that are too small for GeoNames' list."""
    seen = set()
    for fips, lat, lon, description, state in sorted(census, key=lambda row: len(row.fips)):
        found, province = _CENSUS_NAME.fullmatch(description), areas.get(f"US.{state}")
        if len(fips) == 5 or not found or not province:
            continue
        is_township = found[2] == "township"
        name = f"{found[1]} Township" if is_township else found[1]
        key = _key(references.get(f"wikipedia:{name}, {province.place.name}"), f"fips:{fips}")
        entry = new_entry(key, name, Kind.COUNTY if is_township else Kind.CITY, lat, lon)
        entry.change(country="US", province_code=f"US.{state}", radius_km=town_radius_km(0))
        near = [town.place for town in towns.around(entry.place, 30, _SMALL_KM)]
        same = (state, name_key(name), fips[2:5] if is_township else "")
        if same in seen or any(name_key(town.name) == same[1] for town in near):
            continue
        seen.add(same)
        if len(fips) == 10:
            entry.change(county_code=f"US.{state}.{fips[2:5]}")
        if is_township:
            entry.change(radius_km=5.5)  # Six miles square.
        yield entry


def listed_places(path: Path, towns: Towns) -> Iterator[Entry]:
    for key, name, kind, country, *extent in sources.tab_rows(path):
        entry = new_entry(int(key) if key.isdecimal() else f"geotk:{key}", name, Kind(kind), 0, 0)
        entry.change(country=country or None)
        entry.locate(tuple(map(float, extent)))
        entry.least_prominence = max(_LISTED_PROMINENCE, _standing(entry.place, towns))
        yield entry


def _standing(place: Place, towns: Towns) -> float:
    """A region counts by the people in it, and a water by its size."""
    if place.kind in (Kind.REGION, Kind.ISLAND, Kind.CONTINENT):
        return math.log10(1 + sum(town.place.population for town in towns.within(place))) - 1
    return 4 + math.log10(place.radius_km) if place.kind in (Kind.SEA, Kind.LAKE) else 0


def file_small_places(entries: list[Entry], towns: Towns) -> None:
    """Put each place of a few km in the province of the towns around it."""
    for entry in entries:
        place = entry.place
        if place.country and not place.province_code and place.radius_km <= _SMALL_KM:
            entry.change(province_code=province_around(place, towns))
