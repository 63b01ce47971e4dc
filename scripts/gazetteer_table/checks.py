"""Contradictions that stop the build."""

import math
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher

import numpy as np
import shapely
from entries import Entry, Towns, bare_keys, points_of
from hierarchy import members

from geotk.gazetteer.distance import KM_PER_DEGREE, distance_km
from geotk.gazetteer.place import Kind

_LARGE = 100_000


def strays(misfiled: list[Entry], towns: Towns) -> Iterator[str]:
    """GeoNames itself misfiles a few villages. More than that is a fault in a join."""
    if len(misfiled) > len(towns.entries) / 1000:
        yield f"{len(misfiled)} towns are far from their provinces"
    for town in misfiled:
        if town.place.population >= _LARGE:
            yield f"{town.place.name} ({town.place.id}) is far from its province"


def provinces_among_their_towns(areas: dict[str, Entry], towns: Towns) -> Iterator[str]:
    for code, inside in members(towns.entries).items():
        if (area := areas[code].place).kind is Kind.PROVINCE:
            km = np.median(distance_km(area.lat, area.lon, *points_of(inside)))
            if km > 3 * area.radius_km + 150:
                yield f"{area.name} ({code}) is {km:.0f} km from half of its towns"


def is_in_its_country(entry: Entry, borders: dict[str, shapely.Geometry], towns: Towns) -> bool:
    """Near its outline or one of its towns, as outlines leave out atolls and disputed land."""
    place = entry.place
    reach_km = 50 + place.radius_km
    border = borders.get(place.country or "")
    point = shapely.Point(place.lon, place.lat)
    if not border or shapely.dwithin(border, point, reach_km / KM_PER_DEGREE):
        return True
    return any(town.place.country == place.country for town in towns.around(place, 50, reach_km))


def inside_their_countries(
    entries: list[Entry], borders: dict[str, shapely.Geometry], towns: Towns
) -> Iterator[str]:
    for entry in entries:
        if not is_in_its_country(entry, borders, towns):
            yield f"{entry.place.name} ({entry.place.id}) is outside {entry.place.country}"


def names_agree(areas: dict[str, Entry], code_table: dict[str, str]) -> Iterator[str]:
    """A province is named from the code table. What came by its id must be of the same place."""
    for code, area in areas.items():
        if area.place.kind is Kind.PROVINCE and code in code_table:
            others = bare_keys([*area.untagged, *(name.text for name in area.names)])
            pairs = ((own, other) for own in bare_keys([code_table[code]]) for other in others)
            if not any(SequenceMatcher(None, *pair).ratio() > 0.6 for pair in pairs):
                yield f"{code} is {code_table[code]} to GeoNames, and {area.untagged[0]} here"


def complete(entries: list[Entry], towns: Towns) -> Iterator[str]:
    for place_id, count in Counter(entry.place.id for entry in entries).items():
        if count > 1:
            yield f"{count} places have the id {place_id}"
    yield from (f"{e.place.id} has no position" for e in entries if math.isnan(e.place.lat))
    large = [town.place for town in towns.entries if town.place.population > _LARGE]
    if len(uncoded := [town for town in large if not town.region_code]) > len(large) / 100:
        where = Counter(town.province_code or town.country for town in uncoded)
        yield f"{len(uncoded)} of {len(large)} large towns have no region_code: {dict(where)}"
