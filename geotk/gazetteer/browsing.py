"""The gazetteer's answers to a person's questions, as records."""

from collections.abc import Iterator, Sequence

from geotk.gazetteer.embedded.index import EmbeddedIndex
from geotk.gazetteer.imported.index import ImportedIndex
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.matching import candidates
from geotk.gazetteer.place import Place, place_fields
from geotk.records import Record
from geotk.text.language_codes import UNDETERMINED, language_code


def _record(place: Place) -> Record:
    return place_fields(place) | {"population": place.population or None}


def search(gazetteer: Gazetteer, name: str, lang: str, countries: Sequence[str]) -> list[Record]:
    wanted = {code.upper() for code in countries}
    found = candidates(gazetteer, name, language_code(lang) or UNDETERMINED)
    return [_record(c.place) for c in found if not wanted or c.place.country in wanted]


def reverse(gazetteer: Gazetteer, lat: float, lon: float) -> Record:
    place, km = gazetteer.nearest_city(lat, lon)
    return _record(place) | {"distance_km": round(km, 2)}


def contents(gazetteer: Gazetteer) -> Iterator[Record]:
    indexes: list[EmbeddedIndex | ImportedIndex] = [gazetteer.index, *gazetteer.imports]
    for number, index in enumerate(indexes):
        kinds, names = index.counts()
        yield {
            "name": index.path.stem if number else "embedded",
            "places": sum(kinds.values()),
            "names": names,
            "size_mb": round(index.size() / 1e6, 1),
            "kinds": kinds,
        }
