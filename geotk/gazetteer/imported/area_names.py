"""The country or province that a table's cell or an option stands for."""

from functools import cache

from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.matching import candidates
from geotk.gazetteer.place import Kind, Place


@cache
def _by_iso_code(gazetteer: Gazetteer) -> dict[str | None, Place]:
    countries = gazetteer.places(Kind.COUNTRY)
    return {code: place for place in countries for code in (place.country, place.country_iso3)}


def country_named(gazetteer: Gazetteer, text: str) -> Place | None:
    """By either of its ISO codes, or by a name in any language."""
    known = _by_iso_code(gazetteer).get(text.strip().upper())
    return known or next(iter(areas_named(gazetteer, text, Kind.COUNTRY)), None)


def areas_named(gazetteer: Gazetteer, text: str, kind: Kind) -> list[Place]:
    """The embedded places of a kind that surely have this name, the likeliest first."""
    found = candidates(gazetteer.embedded, text, "", kind)
    return [
        candidate.place
        for candidate in found
        if candidate.place.kind is kind
        and candidate.likeness == 1
        and (candidate.stated or not candidate.shortened)
    ]
