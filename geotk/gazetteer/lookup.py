"""Looking places up by name or position, in the embedded index and any imported ones."""

import logging
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np

from geotk.gazetteer.distance import distance_km
from geotk.gazetteer.index import Index
from geotk.gazetteer.place import Form, Named, Place
from geotk.models import store
from geotk.models.host import Host

log = logging.getLogger(__name__)

IMPORTED_FOLDER = "imported"
_NEARBY = "kind = 'city' AND lat BETWEEN ? AND ? AND abs(lon - ?) NOT BETWEEN ? AND ?"
_KM_PER_DEGREE = 111.0


class Gazetteer:
    def __init__(self, indexes: Sequence[Index]) -> None:
        self.indexes = indexes
        self.named = lru_cache(maxsize=50_000)(self._named)
        self.area = cache(self._area)
        self.begins_name = lru_cache(maxsize=300_000)(self._begins_name)

    @cached_property
    def embedded(self) -> Gazetteer:
        """Without imports: what a model file can count on finding on every machine."""
        return self if len(self.indexes) == 1 else Gazetteer(self.indexes[:1])

    def _named(self, key: str, lang: str = "") -> tuple[Named, ...]:
        """The places with this name key, most prominent first."""
        forms: dict[Place, Form] = {}
        for index in self.indexes:
            for number, form in index.named(key):
                holders = self.indexes if number > 0 else [index]
                found = (place for holder in holders for place in holder.places("id = ?", number))
                if place := next(found, None):
                    forms[place] = Form(min(form, forms.get(place, form)))
        named = [Named(place, form) for place, form in forms.items()]
        return tuple(sorted(named, key=lambda n: -n.place.prominence))

    def by_id(self, place_id: str) -> Place | None:
        number = place_id.removeprefix("geonames:")
        found = (place for index in self.indexes for place in index.places("id = ?", number))
        return next(found, None)

    def parents(self, place: Place) -> list[Place]:
        """The county, province and country that a place lies in, as far as they are listed."""
        codes = (place.county_code, place.province_code, place.country)
        return [area for code in codes if code and (area := self.area(code)) and area != place]

    def keys(self, min_prominence: float = 0.0) -> list[str]:
        """The keys of all names of the places that are at least so prominent."""
        found = (index.prominent_keys(min_prominence, min_prominence) for index in self.indexes)
        return sorted({key for keys in found for key in keys})

    def _begins_name(self, key: str) -> bool:
        return any(index.next_key(key).startswith(key) for index in self.indexes)

    def cities(self, min_population: int) -> list[Place]:
        """The embedded index's cities alone, so that a partition is the same on every machine."""
        condition = "kind = 'city' AND population >= ? ORDER BY population DESC, id"
        return self.indexes[0].places(condition, min_population)

    def nearest_city(self, lat: float, lon: float) -> tuple[Place, float]:
        """The nearest town or city and its distance."""
        reach = 0.25
        while True:
            across = reach / max(np.cos(np.radians(min(abs(lat) + reach, 90))), 1e-3)
            band = (_NEARBY, lat - reach, lat + reach, lon, across, 360 - across)
            places = [place for index in self.indexes for place in index.places(*band)]
            if places:
                km = distance_km(lat, lon, [p.lat for p in places], [p.lon for p in places])
                nearest = int(np.argmin(km))
                if km[nearest] <= reach * _KM_PER_DEGREE:
                    return places[nearest], float(km[nearest])
            reach *= 4

    def _area(self, code: str) -> Place | None:
        """The country, province or county with a code such as US, US.GA or US.GA.059."""
        if code.count(".") == 2:
            return next(
                iter(self.indexes[0].places("kind = 'county' AND county_code = ?", code)), None
            )
        kind = (
            "kind = 'province' AND province_code" if "." in code else "kind = 'country' AND country"
        )
        return next(iter(self.indexes[0].places(f"{kind} = ?", code)), None)


def embedded_path(host: Host) -> Path:
    def build(folder: Path) -> None:
        from geotk.gazetteer.embedded.build import build_embedded

        log.info("building the gazetteer (once)")
        build_embedded(folder / "places.sqlite")

    return store.ensure(host, store.GAZETTEER, build) / "places.sqlite"


def imported_paths(host: Host) -> list[Path]:
    return sorted((host.home / IMPORTED_FOLDER).glob("*.sqlite"))


def fingerprint(host: Host) -> str:
    """A string that changes when the embedded table or any import does."""
    return " ".join(f"{path.name}:{path.stat().st_mtime_ns}" for path in imported_paths(host))


@cache
def load_gazetteer(host: Host) -> Gazetteer:
    indexes = [
        Index(embedded_path(host), f"run `geotk models remove {store.GAZETTEER}` to rebuild it")
    ]
    for path in imported_paths(host):
        indexes.append(Index(path, f"run `geotk gazetteer remove {path.stem}` and import it again"))
    return Gazetteer(indexes)
