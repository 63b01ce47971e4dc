"""A gazetteer entry, and the ways a name can belong to one."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import Any


class Kind(StrEnum):
    CONTINENT = "continent"
    COUNTRY = "country"
    PROVINCE = "province"
    COUNTY = "county"
    CITY = "city"
    REGION = "region"
    SEA = "sea"
    LAKE = "lake"
    RIVER = "river"
    ISLAND = "island"
    MOUNTAIN = "mountain"
    SITE = "site"
    DISTRICT = "district"  # A part of a city.
    AIRPORT = "airport"


TOWNS = (Kind.CITY, Kind.DISTRICT)


class Form(IntEnum):
    """How a name relates to its place, from the most to the least direct."""

    MAIN = 0
    PREFERRED = 1  # The usual or the short name in some language.
    OTHER = 2
    COLLOQUIAL = 3
    HISTORIC = 4
    SHORT = 5  # Without its generic word: Cook for Cook County.
    CODE = 6  # Counts only in capitals or with a full stop: US, GA, Fla.
    DEMONYM = 7
    SOUND = 8


class Usage(IntEnum):
    """Who calls a place by a name, seen from the language of a text."""

    OWN = 0  # That language does.
    LOCAL = 1  # It is the place's main name, or its name in a language of its country.
    UNTAGGED = 2
    FOREIGN = 3  # Only other languages do.


class Spacing(IntEnum):
    """What a name's key leaves out, and tells Casa Blanca from Casablanca."""

    SOLID = 1
    SPACED = 2
    EITHER = 3


@dataclass(frozen=True, slots=True)
class Place:
    name: str
    kind: Kind
    lat: float
    lon: float
    country: str | None = None
    province_code: str | None = None  # As in GeoNames, with the country: US.GA.
    county_code: str | None = None  # Likewise: US.GA.059.
    region: str | None = None  # The province's name.
    population: int = 0
    prominence: float = 0.0  # log10 of how often it is named, on the scale of a city's population.
    radius_km: float = 0.0  # Of the circle with its area.
    geonameid: int | None = None
    id: str | None = None  # A source and its key, the same in every release: geonames:2650225.
    county: str | None = None
    country_iso3: str | None = None
    region_code: str | None = None  # ISO 3166-2.
    languages: int = 0  # How many have a name for it.
    has_wikipedia: bool = False
    seat: int = 0  # 1 for the capital of a country, 2 of a province, 3 of a county.

    def __hash__(self) -> int:
        return hash(self.lat)


@dataclass(frozen=True, slots=True)
class Named:
    """A place, and how a name belongs to it."""

    place: Place
    form: Form
    usage: Usage = Usage.UNTAGGED
    languages: int = 0  # How many call the place by this name.
    spacing: Spacing = Spacing.EITHER

    def __iter__(self) -> Iterator[Any]:
        return iter((self.place, self.form))


# The levels of the hierarchy, and the field that has a place's code at each.
AREA_CODES = {"country": "country", "province": "province_code", "county": "county_code"}


def area_level(code: str) -> str:
    return list(AREA_CODES)[min(code.count("."), 2)]


PLACE_FIELDS = (
    *("name", "kind", "country", "region", "lat", "lon", "geonameid"),
    *("id", "county", "country_iso3", "region_code", "county_code", "radius_km"),
)


def place_fields(place: Place | None) -> dict[str, Any]:
    """A place as it stands in records."""
    if place is None:
        return dict.fromkeys(PLACE_FIELDS)
    return {name: getattr(place, name) for name in PLACE_FIELDS} | {"kind": place.kind.value}


# How much more or less often than a city of its population each kind of place is named, in log10.
_KIND_SALIENCE = {Kind.COUNTRY: 0.7, Kind.PROVINCE: -0.2, Kind.COUNTY: -0.6}
_FAME_WEIGHT = {Kind.CITY: 0.8, Kind.DISTRICT: 0.8, Kind.PROVINCE: 0.3, Kind.COUNTY: 0.3}
_UNKNOWN_POPULATION = 300


def prominence(kind: Kind, population: int, languages: int = 0) -> float:
    """A well-known place has names in many languages, which add to what its size says."""
    size = math.log10(max(population, _UNKNOWN_POPULATION)) + _KIND_SALIENCE.get(kind, 0)
    if kind in _FAME_WEIGHT:
        return size + _FAME_WEIGHT[kind] * math.log10(1 + languages / 7)
    # A sea or a landmark counts as a town that as many languages name.
    return max(size, math.log10(_UNKNOWN_POPULATION) + 2.2 * math.log10(1 + languages))


def town_radius_km(population: int) -> float:
    """Of a circle that holds so many people at 2,500 to the square km, a usual urban density."""
    return round(math.sqrt(max(population, _UNKNOWN_POPULATION) / 2500 / math.pi), 1)
