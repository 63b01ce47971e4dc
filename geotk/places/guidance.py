"""What the user knows about the places that are meant, for `geoparse` and `geocode` alike."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from geotk.errors import UsageError
from geotk.gazetteer.distance import distance_km
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.place import Place, place_fields
from geotk.places.resolve.corrections import Corrections
from geotk.places.settings import GuidanceSettings
from geotk.records import Record

if TYPE_CHECKING:
    from geotk.gazetteer.areas import Areas

# How much more a source writes of its own country and surroundings than the world at large does.
COUNTRY_ODDS, _NEAR_ODDS, _FARTHER_ODDS = 2e3, 2e4, 30
_NEAR_KM, _FARTHER_KM = 150, 750


@dataclass(frozen=True)
class Limit:
    """Some countries, or a box."""

    countries: frozenset[str] = frozenset()
    box: tuple[float, ...] = ()

    def holds(self, place: Place) -> bool:
        if not self.box:
            return place.country in self.countries
        west, south, east, north = self.box
        # A box whose west is the greater number crosses the date line.
        width = east - west if west <= east else east - west + 360
        return south <= place.lat <= north and (place.lon - west) % 360 <= width


@dataclass(frozen=True)
class Guidance:
    near: tuple[float, float] | None = None
    countries: frozenset[str] = frozenset()
    inside: Limit | None = None
    corrections: Corrections = field(default_factory=Corrections)
    areas: Areas | None = None

    @classmethod
    def of(
        cls, gazetteer: Gazetteer, settings: GuidanceSettings, corrections: Corrections
    ) -> Guidance:
        areas = None
        if settings.areas:
            from geotk.gazetteer.areas import Areas

            areas = Areas(Path(settings.areas))
        countries = _countries(gazetteer, "--country", _items(settings.country))
        return cls(
            settings.near, countries, _limit(gazetteer, _items(settings.inside)), corrections, areas
        )

    def leaning(self, place: Place) -> float:
        """log10 of the odds that `near` and `countries` add to a place."""
        odds = 1 + COUNTRY_ODDS * (place.country in self.countries)
        if self.near:
            km = max(float(distance_km(*self.near, place.lat, place.lon)) - place.radius_km, 0)
            odds += _NEAR_ODDS * math.exp(-km / _NEAR_KM)
            odds += _FARTHER_ODDS * math.exp(-km / _FARTHER_KM)
        return math.log10(odds)

    def fields(self, place: Place | None) -> Record:
        """A place as it stands in records."""
        fields = place_fields(place)
        if self.areas:
            fields["area"] = self.areas.around(place) if place else None
        return fields


def _items(option: str | Sequence[str] | Sequence[float]) -> list[str]:
    parts = [option] if isinstance(option, str) else map(str, option)
    return [item.strip() for part in parts for item in part.split(",") if item.strip()]


def _countries(gazetteer: Gazetteer, option: str, codes: list[str]) -> frozenset[str]:
    countries = ["GB" if code.upper() == "UK" else code.upper() for code in codes]
    for code in countries:
        if "." in code or not gazetteer.area(code):
            raise UsageError(f"{option}: {code!r} is not a two-letter country code")
    return frozenset(countries)


def _limit(gazetteer: Gazetteer, items: list[str]) -> Limit | None:
    if all(item.isalpha() for item in items):
        return Limit(_countries(gazetteer, "--inside", items)) if items else None
    try:
        west, south, east, north = map(float, items)
    except ValueError:
        raise UsageError("--inside takes country codes, or WEST,SOUTH,EAST,NORTH") from None
    if not (-90 <= south < north <= 90 and abs(west) <= 180 and abs(east) <= 180 and west != east):
        raise UsageError(
            "--inside: the box is WEST,SOUTH,EAST,NORTH in degrees, and south must be below north"
        )
    return Limit(box=(west, south, east, north))
