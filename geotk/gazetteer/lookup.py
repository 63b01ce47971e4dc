"""Looking places up by name, id or position, in the embedded index and any imported ones."""

import logging
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from itertools import chain
from pathlib import Path

import numpy as np

from geotk.gazetteer.distance import KM_PER_DEGREE, distance_km
from geotk.gazetteer.embedded import table
from geotk.gazetteer.embedded.index import FORMAT_VERSION, Array, EmbeddedIndex, build_index
from geotk.gazetteer.imported.index import ImportedIndex
from geotk.gazetteer.imported.store import imported_paths
from geotk.gazetteer.names import Listings, read_listings
from geotk.gazetteer.place import TOWNS, Form, Kind, Named, Place, Spacing, Usage
from geotk.models import store
from geotk.models.host import Host
from geotk.text.language_codes import UNDETERMINED
from geotk.text.sounds import Sound

log = logging.getLogger(__name__)


class Gazetteer:
    def __init__(self, index: EmbeddedIndex, imports: Sequence[ImportedIndex] = ()) -> None:
        self.index = index
        self.imports = imports
        self.named = lru_cache(maxsize=50_000)(self._named)
        self.area = cache(self._area)
        self._stored_area = cache(self._find_stored_area)
        self.begins_name = lru_cache(maxsize=300_000)(self._begins_name)
        self._reading = lru_cache(maxsize=50_000)(self._read)

    @cached_property
    def embedded(self) -> Gazetteer:
        """Without imports: what a model file can count on finding on every machine."""
        return Gazetteer(self.index) if self.imports else self

    def _named(self, key: str, lang: str = "") -> tuple[Named, ...]:
        """The places with this name key, most prominent first, for a text in this language."""
        listed: Iterable[tuple[Place, Listings]] = self.index.listed(key)
        if self.imports:
            merged = dict(listed)
            for imported in self.imports:
                for number, listings in imported.listed(key).items():
                    if place := self._imported_place(imported, number):
                        merged[place] = merged.get(place, ()) + listings
            listed = merged.items()
        named = [Named(place, *self._reading(ways, lang, place.country)) for place, ways in listed]
        if key.isascii():  # SAD is the United States in Croatian alone.
            named = [n for n in named if n.form is not Form.CODE or n.usage is not Usage.FOREIGN]
        return tuple(sorted(named, key=lambda n: -n.place.prominence))

    def _read(
        self, listings: Listings, lang: str, country: str | None
    ) -> tuple[Form, Usage, int, Spacing]:
        local = self.index.languages.get(country or "", ())
        return read_listings(listings, "" if lang == UNDETERMINED else lang, local)

    def _begins_name(self, key: str) -> bool:
        return self.index.begins_name(key) or any(i.begins_name(key) for i in self.imports)

    def keys(self, min_prominence: float = 0.0, within: str | None = None) -> list[str]:
        """The sorted name keys of the places so prominent, in the area with the code `within`."""
        imported = (index.keys(min_prominence, within) for index in self.imports)
        return sorted(set(self.index.keys(min_prominence, within)).union(*imported))

    def sounding(self, script: str, key: str) -> list[str]:
        """The letters of well-known places' names in this script that have this sound key."""
        imported = (index.sounds.get((script, key), ()) for index in self.imports)
        return [*self.index.sounding(script, key), *chain.from_iterable(imported)]

    def heard_as(self, script: str, sound: Sound) -> list[Place]:
        imported = (
            self._imported_place(index, number)
            for index in self.imports
            for number in index.sounds.get((script, sound.key), {}).get(sound.letters, ())
        )
        return [*self.index.heard_as(script, sound), *filter(None, imported)]

    def by_id(self, place_id: str) -> Place | None:
        source, colon, key = place_id.partition(":")
        if source == "geonames" and key.isdecimal() and len(key) < 19:
            return self._by_geonameid(int(key))
        known = self.index.by_code(place_id) if colon else None
        return known or self._first(index.own_place(place_id) for index in self.imports)

    def _by_geonameid(self, number: int) -> Place | None:
        known = self.index.by_geonameid(number)
        return known or self._first(index.place(number) for index in self.imports)

    def _imported_place(self, index: ImportedIndex, number: int) -> Place | None:
        return self._by_geonameid(number) if number > 0 else self._first([index.place(number)])

    def _first(self, imported: Iterable[Place | None]) -> Place | None:
        place = next(filter(None, imported), None)
        return place and self.with_parents(place)

    def with_parents(self, place: Place) -> Place:
        """The place with the names and ISO codes of the areas that its codes point to."""
        codes = (place.country, place.province_code, place.county_code)
        country, province, county = (self._stored_area(code or "") for code in codes)
        return replace(
            place,
            country_iso3=country.country_iso3 if country else None,
            region=place.region or (province.name if province else None),
            region_code=place.region_code or (province.region_code if province else None),
            county=place.county or (county.name if county else None),
        )

    def _find_stored_area(self, code: str) -> Place | None:
        imported = (index.county(code) for index in self.imports)
        return self.index.by_code(code) or next(filter(None, imported), None)

    def _area(self, code: str) -> Place | None:
        """The country, province or county with a code such as US, US.GA or US.GA.059."""
        return self.index.by_code(code) or self._first([self._stored_area(code)])

    def parents(self, place: Place) -> list[Place]:
        """The county, province and country that a place lies in, as far as they are listed."""
        codes = (place.county_code, place.province_code, place.country)
        return [area for code in codes if code and (area := self.area(code)) and area != place]

    def places(self, *kinds: Kind) -> list[Place]:
        """The embedded places of these kinds."""
        return list(map(self.index.place, self.index.numbers_of(kinds).tolist()))

    @cached_property
    def towns(self) -> Array:
        """The numbers of the embedded towns, from south to north."""
        numbers = self.index.numbers_of(TOWNS)
        return numbers[np.argsort(self.index.lat[numbers], kind="stable")]

    def cities(self, min_population: int) -> list[Place]:
        """The embedded index's cities alone, so that a partition is the same on every machine."""
        numbers = self.index.numbers_of(TOWNS)
        numbers = numbers[self.index.population[numbers] >= min_population]
        largest_first = numbers[np.argsort(-self.index.population[numbers], kind="stable")]
        return list(map(self.index.place, largest_first.tolist()))

    def nearest_city(self, lat: float, lon: float) -> tuple[Place, float]:
        """The nearest town or city and its distance."""
        reach = 0.1
        while True:
            across = reach / max(np.cos(np.radians(min(abs(lat) + reach, 90))), 1e-3)
            places = self._nearest_in_band(lat, lon, reach)
            for index in self.imports:
                places += index.cities_near(lat, lon, reach, across)
            if places:
                km = distance_km(lat, lon, [p.lat for p in places], [p.lon for p in places])
                nearest = int(np.argmin(km))
                if km[nearest] <= reach * KM_PER_DEGREE:
                    return self.with_parents(places[nearest]), float(km[nearest])
            reach *= 4

    @cached_property
    def _town_latitudes(self) -> Array:
        return self.index.lat[self.towns]

    def _nearest_in_band(self, lat: float, lon: float, reach: float) -> list[Place]:
        south, north = np.searchsorted(self._town_latitudes, [lat - reach, lat + reach])
        band = self.towns[south:north]
        km = distance_km(lat, lon, self.index.lat[band], self.index.lon[band])
        return [self.index.place(int(band[km.argmin()]))] if len(band) else []


def _index_name() -> str:
    return f"{FORMAT_VERSION}-{table.checksum()}"


def embedded_path(host: Host) -> Path:
    """The index of this release's table, made if need be in place of any other release's."""
    home = host.home / store.GAZETTEER

    def build(folder: Path) -> None:
        log.info("indexing the gazetteer (once)")
        build_index(table.read_table(), folder)
        for outdated in home.glob("[!.]*"):
            shutil.rmtree(outdated) if outdated.is_dir() else outdated.unlink()

    return store.ensure(replace(host, home=home), _index_name(), build)


def fingerprint(host: Host) -> str:
    """A string that changes when the embedded table or any import does."""
    stamps = [f"{path.name}:{path.stat().st_mtime_ns}" for path in imported_paths(host)]
    return " ".join([_index_name(), *stamps])


@cache
def load_embedded(host: Host) -> Gazetteer:
    path = embedded_path(host)
    with store.loading(path.parent):
        return Gazetteer(EmbeddedIndex(path))


@cache
def load_gazetteer(host: Host) -> Gazetteer:
    embedded, imports = load_embedded(host), list(map(ImportedIndex, imported_paths(host)))
    return Gazetteer(embedded.index, imports) if imports else embedded
