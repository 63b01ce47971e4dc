"""Well-known places that a name resembles, for one that the gazetteer has in no such spelling."""

from rapidfuzz.distance.Indel import normalized_similarity

from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.place import TOWNS, Kind, Named, Place, Usage
from geotk.text.inflection import base_forms
from geotk.text.spelling import name_key, romanised, script_of, sound_key, sound_likeness

_MIN_LIKENESS = 0.87
_SETTLED = (*TOWNS, Kind.COUNTY, Kind.PROVINCE, Kind.COUNTRY)


def is_translation(named: Named, key: str) -> bool:
    """Whether other languages put the meaning of a place's name so, as in Casa Blanca."""
    if named.usage is not Usage.FOREIGN or named.place.kind in _SETTLED or not key.isascii():
        return False
    return normalized_similarity(key, romanised(named.place.name)) < 0.5


def resembling(gazetteer: Gazetteer, name: str, lang: str) -> dict[Place, float]:
    key = name_key(name)
    found: dict[Place, float] = {}
    if key and script_of(key[0]) not in ("LATIN", "CJK", "DIGIT"):
        for form in (name, *base_forms(key, lang)):
            if len(sound := sound_key(form)) >= 3:
                for spelt, place in gazetteer.sounding(sound):
                    if (likeness := sound_likeness(form, spelt)) >= _MIN_LIKENESS:
                        found[place] = min(max(likeness, found.get(place, 0)), 0.99)
    return found
