"""A class of the city partition, as it stands in records."""

from typing import Literal, NamedTuple

from geotk.errors import RecordError
from geotk.records import Record, optional_text, point_fault, point_of, wrong_type

Level = Literal["city", "region", "country"]
_AS_WRITTEN = (str, str, str, str, float, float)


class City(NamedTuple):
    id: str
    name: str | None
    region: str | None
    country: str | None
    lat: float
    lon: float

    def at(self, level: Level) -> City:
        """The region or country that the city is in, located at the city."""
        if level == "region":
            return self._replace(id=f"{self.country}/{self.region or ''}", name=self.region)
        if level == "country":
            return self._replace(id=str(self.country), name=self.country, region=None)
        return self


def city_of(record: Record, field: str = "city") -> City | None:
    city = record.get(field)
    if city is None:
        return None
    if isinstance(city, dict):  # The usual case, which every user's record has once or twice.
        found = City._make(map(city.get, City._fields))
        if tuple(map(type, found)) == _AS_WRITTEN and not point_fault(found.lat, found.lon):
            return found
    if not isinstance(city, dict) or type(city.get("id")) not in (str, int):
        raise wrong_type(field, "an object with id, lat and lon", city)
    if (point := point_of(city)) is None:
        raise RecordError(f'"{field}" has no lat and lon')
    name, region, country = (optional_text(city, part) for part in ("name", "region", "country"))
    return City(str(city["id"]), name, region, country, *point)
