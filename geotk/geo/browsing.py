"""The gazetteer's answers to a person's questions, as records."""

from collections.abc import Iterator, Sequence

from geotk.geo.gazetteer import load_gazetteer
from geotk.geo.matching import candidates
from geotk.geo.place import Place, place_fields
from geotk.records import Record
from geotk.text.language_codes import UNDETERMINED, language_code


def _record(place: Place) -> Record:
    return place_fields(place) | {"population": place.population or None}


def search(name: str, lang: str, countries: Sequence[str]) -> list[Record]:
    wanted = {code.upper() for code in countries}
    found = candidates(load_gazetteer(), name, language_code(lang) or UNDETERMINED)
    return [_record(place) for place, _ in found if not wanted or place.country in wanted]


def reverse(lat: float, lon: float) -> Record:
    place, km = load_gazetteer().nearest_city(lat, lon)
    return _record(place) | {"distance_km": round(km, 2)}


def contents() -> Iterator[Record]:
    for number, index in enumerate(load_gazetteer().indexes):
        kinds, names = index.counts()
        yield {
            "name": index.path.stem if number else "embedded",
            "places": sum(kinds.values()),
            "names": names,
            "size_mb": round(index.path.stat().st_size / 1e6, 1),
            "kinds": kinds,
        }
