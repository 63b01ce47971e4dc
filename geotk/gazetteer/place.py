"""A gazetteer entry, and the ways a name can belong to one."""

import math
from collections.abc import Iterable, Iterator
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
    radius_km: float = 0.0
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

    def __iter__(self) -> Iterator[Any]:
        return iter((self.place, self.form))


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
_UNKNOWN_POPULATION = 300


def prominence(kind: Kind, population: int, name_count: int = 0) -> float:
    """A well-known city has many names, so these add to what its size says."""
    fame = 0.8 * math.log10(1 + name_count / 10) if kind is Kind.CITY else 0
    return math.log10(max(population, _UNKNOWN_POPULATION)) + _KIND_SALIENCE.get(kind, 0) + fame


def other_names(names: Iterable[str]) -> Iterator[tuple[str, Form]]:
    """GeoNames' untagged alternate names, less its lower-case machine romanisations."""
    for name in names:
        if name and not (name.isascii() and name.islower()):
            yield name, Form.CODE if len(name) <= 4 and name.isupper() else Form.OTHER
