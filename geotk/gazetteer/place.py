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


class Form(IntEnum):
    """How a name relates to its place, from the most to the least direct."""

    MAIN = 0
    OTHER = 1
    SHORT = 2  # Without its generic word: Cook for Cook County.
    CODE = 3  # Counts only in capitals or with a full stop: US, GA, Fla.
    DEMONYM = 4
    SOUND = 5


@dataclass(frozen=True, slots=True)
class Place:
    name: str
    kind: Kind
    lat: float
    lon: float
    country: str | None = None
    province_code: str | None = None  # As in GeoNames, with the country: US.GA.
    county_code: str | None = None
    region: str | None = None
    population: int = 0
    prominence: float = 0.0  # log10 of how often it is named, on the scale of a city's population.
    radius_km: float = 0.0
    geonameid: int | None = None


def place_fields(place: Place | None) -> dict[str, Any]:
    """A place as it stands in records."""
    names = ("name", "kind", "country", "region", "lat", "lon", "geonameid")
    fields: dict[str, Any] = {name: place and getattr(place, name) for name in names}
    return fields | {"kind": place and place.kind.value}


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
