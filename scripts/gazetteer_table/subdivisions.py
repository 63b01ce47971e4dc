"""Joins Natural Earth, CLDR and ISO 3166-2 to GeoNames' divisions, by their towns and names."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import shapely
import sources
from entries import Entry, Towns, bare_keys, new_entry
from hierarchy import NOWHERE, members, province_of_outline
from sources import Shape

from geotk.gazetteer.geojson import extent_of_shape
from geotk.gazetteer.names import Name
from geotk.gazetteer.place import Form, Kind

# Countries whose addresses and news name a province by its code, as in "Athens, GA".
_PROVINCE_CODE_COUNTRIES = frozenset({"US", "CA", "AU", "BR"})


def join_outlines(areas: dict[str, Entry], outlines: list[Shape], towns: Towns) -> Iterator[Entry]:
    """Give each outline's names to the division that it is. The rest are places of their own."""
    by_id = {area.place.geonameid: area for area in areas.values()}
    inside = members(towns.entries)
    for outline in outlines:
        fields, held = outline.fields, members(towns.inside(outline.geometry))
        if not fields["name"]:
            continue
        extent, keys = extent_of_shape(outline.geometry), bare_keys(n.text for n in outline.names())
        total = sum(len(group) for code, group in held.items() if "." not in code)
        shares = {
            areas[code]: len(group) / (len(inside[code]) + total - len(group))
            for code, group in held.items()
            if code in areas
        }
        if claimed := by_id.get(fields["gn_id"]):
            shares.setdefault(claimed, 0)
        best = sorted(shares, key=lambda area: (shares[area], area is claimed), reverse=True)[:4]
        area = next((area for area in best if keys & area.bare_keys()), None)
        if area is None:
            name = fields["name_en"] or fields["name"]
            area = new_entry(f"ne:{fields['ne_id']}", name, Kind.REGION, NOWHERE, NOWHERE)
            area.change(country=fields["iso_a2"], province_code=province_of_outline(outline, towns))
            area.least_prominence = 4.0
            yield area
        area.names += outline.names()
        is_county = area.place.kind is Kind.COUNTY and shares[area] > 0.5
        if is_county or math.isnan(area.place.lat):
            area.locate(extent)
        if area.place.country in _PROVINCE_CODE_COUNTRIES and fields["abbrev"]:
            area.names.append(Name(fields["abbrev"], Form.CODE))


def join_iso_names(areas: dict[str, Entry], cldr: dict[str, list[Name]]) -> Iterator[Entry]:
    """CLDR's names go to the division that shares most with them: its codes can't be trusted.

    Divisions that ISO 3166-2 has and GeoNames lacks are yielded.
    """
    by_key: dict[tuple[str | None, str], list[Entry]] = defaultdict(list)
    for area in areas.values():
        for key in sorted(area.bare_keys()):
            by_key[area.place.country, key].append(area)
    iso_rows = sources.iso_divisions()
    for iso in sorted(cldr.keys() | iso_rows.keys()):
        facts, names = iso_rows.get(iso, {}), cldr.get(iso, [])
        keys = bare_keys([name.text for name in names] or [facts["name"]])
        shared = Counter(area for key in sorted(keys) for area in by_key[iso[:2], key])
        ranked = sorted(shared, key=lambda a: (a.place.region_code == iso, shared[a]), reverse=True)
        if ranked:
            ranked[0].names += names
        elif facts.get("latLng") and all(a.place.region_code != iso for a in areas.values()):
            lat, lon = facts["latLng"]
            entry = new_entry(f"iso:{iso}", facts["name"], Kind.REGION, lat, lon, country=iso[:2])
            entry.change(radius_km=30.0)
            entry.names, entry.least_prominence = list(names), 4.0
            yield entry
    for area in areas.values():
        if facts := iso_rows.get(iso := area.place.region_code or ""):
            area.untagged += re.findall(r"\s*([^,()]+?) \(\w+\)", facts["localOtherName"] or "")
            if math.isnan(area.place.lat) and facts["latLng"]:
                area.locate((*facts["latLng"], 30))
            if area.place.country in _PROVINCE_CODE_COUNTRIES:
                area.names.append(Name(iso[3:], Form.CODE))


def code_the_rest(entries: list[Entry], outlines: list[Shape]) -> None:
    """Where GeoNames divides a country otherwise than ISO does, an outline may give the code."""
    iso_rows, current = sources.iso_divisions(), []
    for outline in outlines:
        facts = iso_rows.get(outline.fields["iso_3166_2"])
        if facts and bare_keys([facts["name"]]) & bare_keys(n.text for n in outline.names()):
            current.append(outline)
    tree = shapely.STRtree([outline.geometry for outline in current])
    for entry in entries:
        place = entry.place
        if (
            place.country
            and not place.region_code
            and place.radius_km < 30
            and place.kind is not Kind.COUNTRY
        ):
            for number in tree.query_nearest(shapely.Point(place.lon, place.lat), 0.03)[:1]:
                if (code := current[number].fields["iso_3166_2"]).startswith(place.country):
                    entry.change(region_code=code)
