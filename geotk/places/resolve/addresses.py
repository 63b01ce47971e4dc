"""Holding a place to the area that the text says it is in."""

from dataclasses import replace

from geotk.gazetteer.containment import contains
from geotk.gazetteer.distance import NEAR_KM, distance_km
from geotk.gazetteer.place import TOWNS, Kind, Place
from geotk.places.resolve.neighbours import Tie
from geotk.places.resolve.resolution import Parse

_SURE = 0.8
_WORLD_CITY = 7.0  # In prominence. "Moscow in Syria" is about a government, not a village.


def keep_to_addresses(parse: Parse) -> None:
    """A town far from its stated area gives way to a namesake there, or is unlisted."""
    for inner, outer, tie in parse.ties:
        own, around = parse.resolutions[inner], parse.resolutions[outer]
        town, area = own.place, around.place
        is_stated = tie is Tie.STATED and around.probability > _SURE
        if is_stated and town and area and not own.source and _contradicts(town, area):
            inside = next((place for place in own.namesakes if contains(area, place)), None)
            parse.resolutions[inner] = replace(
                own, place=inside, probability=_SURE if inside else 1
            )


def _contradicts(town: Place, area: Place) -> bool:
    is_small = town.kind in (*TOWNS, Kind.COUNTY) and town.prominence < _WORLD_CITY
    if not is_small or town.radius_km >= area.radius_km or contains(area, town):
        return False
    return bool(distance_km(town.lat, town.lon, area.lat, area.lon) > area.radius_km + NEAR_KM)
