"""`geotk.Geocoder`: what the `geocode` command does, for strings and columns in memory."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from geotk.library.environment import this_host
from geotk.library.guidance import read_guidance
from geotk.places.geocode import geocoder
from geotk.records import Record


@dataclass(frozen=True)
class GeocodedPlace:
    """The place that a string means. `match` is "parent" if a smaller one is not listed."""

    name: str
    kind: str
    country: str | None
    region: str | None
    lat: float
    lon: float
    geonameid: int | None
    id: str | None
    county: str | None
    country_iso3: str | None
    region_code: str | None
    county_code: str | None
    radius_km: float
    confidence: float
    match: str
    unmatched: str | None
    area: Record | None = None
    candidates: list[Record] | None = None


_COLUMNS = [field.name for field in fields(GeocodedPlace)]


class Geocoder(geocoder.GeocodeSettings):
    """Turns place strings into places. Its keywords are the command's options.

    >>> Geocoder().geocode("Springfield IL").region
    'Illinois'
    """

    @cached_property
    def _geocoder(self) -> geocoder.Geocoder:
        host = this_host()
        return geocoder.Geocoder(host, self, read_guidance(host, self))

    def __post_init__(self) -> None:
        super().__post_init__()
        _ = self._geocoder  # A wrong country or file is refused now, not at the first string.

    def __getstate__(self) -> dict[str, Any]:
        """Another process has its own folders."""
        return {setting.name: getattr(self, setting.name) for setting in fields(self)}

    def geocode(self, *parts: object, lang: str | None = None) -> GeocodedPlace | None:
        """One string, or several from the smallest place up. What is no string is empty."""
        place = self._place(parts, lang)
        return GeocodedPlace(**place) if place else None

    __call__ = geocode

    def geocode_many(self, texts: Iterable[object]) -> Iterator[GeocodedPlace | None]:
        if isinstance(texts, str):
            raise TypeError("geocode_many takes many strings; use geocode for one")
        return map(self.geocode, texts)

    def table(self, cells: Any) -> Any:
        """A pandas DataFrame of places, with the index of the Series or DataFrame given.

        A DataFrame's columns are parts, from the smallest place up.
        """
        import pandas

        given = pandas.DataFrame(cells)
        places = [self._place(row, None) or {} for row in given.itertuples(index=False, name=None)]
        asked = {"area": self.areas, "candidates": self.candidates}
        columns = [name for name in _COLUMNS if asked.get(name, True)]
        types = {"lat": float, "lon": float, "geonameid": "Int64"}
        return pandas.DataFrame(places, given.index, columns).astype(types)

    def annotate(self, records: Iterable[Mapping[str, Any]]) -> Iterator[Record]:
        """Copies of the records with `place` added, just as the command writes them."""
        for record in records:
            yield from self._geocoder.annotate([dict(record)])

    def _place(self, parts: Iterable[object], lang: str | None) -> Record | None:
        cells = tuple(part if isinstance(part, str) else "" for part in parts)
        return self._geocoder.place(cells, lang)
