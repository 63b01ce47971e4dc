"""The smallest listed area that a text puts an unlisted place in."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from geotk.gazetteer.containment import contains
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.place import TOWNS, Kind, Place
from geotk.places.resolve.neighbours import Tie
from geotk.places.resolve.resolution import Parse

_AREAS = (Kind.COUNTRY, Kind.PROVINCE, Kind.COUNTY, Kind.REGION, Kind.ISLAND)
_CITY_POPULATION = 200_000  # After a bare comma, a smaller town is likelier the next in a list.
_REACH = 8  # How many mentions on each side of a place are its surroundings.
_AGREEING = 2 / 3
_SENTENCE_END = re.compile(r"[\n。！？।]|[^\W\d]{3}[.!?]\s|^[.!?]\s")


def add_within(gazetteer: Gazetteer, parse: Parse) -> None:
    found = parse.resolutions
    unlisted = [index for index, resolution in enumerate(found) if resolution.place is None]
    if not unlisted or len(unlisted) == len(found):
        return
    outers = {inner: (outer, tie) for inner, outer, tie in parse.ties if tie is not Tie.BESIDE}
    stated = {index: _stated(parse, outers, index) for index in unlisted}
    names = {index: parse.mentions[index].span.of(parse.text.text) for index in unlisted}
    # What the text says of a name once holds for its other mentions.
    by_name = {names[index]: area for index, area in reversed(stated.items()) if area}
    for index in unlisted:
        area = stated[index] or by_name.get(names[index]) or _implied(gazetteer, parse, index)
        if area:
            found[index] = replace(found[index], within=area)


def _stated(parse: Parse, outers: Mapping[int, tuple[int, Tie]], index: int) -> Place | None:
    """The first listed area along an address."""
    for _ in range(_REACH):
        if index not in outers:
            break
        index, tie = outers[index]
        if place := parse.resolutions[index].place:
            is_large = tie is Tie.STATED or place.population >= _CITY_POPULATION
            if place.kind in _AREAS or (place.kind in TOWNS and is_large):
                return place
    return None


def _implied(gazetteer: Gazetteer, parse: Parse, index: int) -> Place | None:
    """The area that the places of the sentence agree on, or else those of the text around it."""
    nearby = range(max(index - _REACH, 0), min(index + _REACH + 1, len(parse.mentions)))
    located = {
        other: place
        for other in nearby
        if (place := parse.resolutions[other].place) and not parse.mentions[other].is_demonym
    }
    in_sentence = [
        place for other, place in located.items() if _share_sentence(parse, index, other)
    ]
    around = _shared_area(gazetteer, tuple(dict.fromkeys(located.values())))
    own = _shared_area(gazetteer, tuple(dict.fromkeys(in_sentence)))
    return around if own is None or (around and contains(own, around)) else own


def _share_sentence(parse: Parse, one: int, other: int) -> bool:
    first, last = sorted((parse.mentions[one].span, parse.mentions[other].span))
    return not _SENTENCE_END.search(parse.text.text[first.end : last.start])


@lru_cache(maxsize=1_000)
def _shared_area(gazetteer: Gazetteer, places: tuple[Place, ...]) -> Place | None:
    """The smallest area that is named or holds two of the places, and that most agree with."""
    parents = Counter(parent for place in places for parent in gazetteer.parents(place))
    areas = [place for place in places if place.kind in _AREAS]
    areas += [parent for parent, members in parents.items() if members > 1]
    for area in sorted(areas, key=lambda area: area.radius_km):
        finer = [place for place in places if not contains(place, area)]
        agreeing = sum(place == area or contains(area, place) for place in finer)
        if agreeing > _AGREEING * len(finer):
            return area
    return None
