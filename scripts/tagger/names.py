"""Real spellings of place names in each language, to put into training sentences."""

import random
from collections import defaultdict
from functools import cache
from pathlib import Path

from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.matching import candidates
from geotk.gazetteer.place import Kind, Place
from geotk.text.language_codes import language_code
from geotk.text.spelling import script_of

_SLOTS = {Kind.COUNTRY: "country", Kind.PROVINCE: "area", Kind.CITY: "city"}
_LARGE_CITY = 200_000
_ENGLISH_SPEAKING = ("US", "GB", "CA", "AU", "IE", "NZ")
_STATES = "Ala. Ariz. Ark. Calif. Colo. Conn. Del. Fla. Ga. Ill. Ind. Kan. Ky. La. Md. Mass. Mich. Minn. Miss. Mo. Mont. Neb. Nev. N.H. N.J. N.M. N.Y. N.C. N.D. Okla. Ore. Pa. S.C. S.D. Tenn. Vt. Va. Wash. W.Va. Wis. Wyo."  # noqa: E501
_FEW = 30


class Names:
    def __init__(self, gazetteer: Gazetteer, alternate_names: Path, langs: set[str]) -> None:
        """`alternate_names` is the folder of GeoNames' files, one for each country."""
        self._gazetteer = gazetteer
        self._spellings: dict[tuple[str, int], list[str]] = defaultdict(list)
        self._pools: dict[tuple[str, str], list[str]] = defaultdict(list)
        self.listed_as = cache(self._listed_as)
        towns = gazetteer.cities(1000)
        codes = {code for town in towns for code in (town.country, town.province_code) if code}
        areas = filter(None, map(gazetteer.area, sorted(codes)))
        places = {place.geonameid: place for place in [*towns, *areas] if place.kind in _SLOTS}
        code_of = cache(language_code)
        for path in sorted(alternate_names.glob("??.txt")):
            with path.open(encoding="utf-8") as lines:
                for line in lines:
                    _, number, tag, name, _ = line.split("\t", 4)
                    if (lang := code_of(tag)) in langs and (place := places.get(int(number))):
                        self._add(lang, place, name)
        for place in sorted(places.values(), key=lambda place: place.id):
            self._add("", place, place.name)
            if place.kind is Kind.CITY and place.country in _ENGLISH_SPEAKING:
                self._pools["en", "local"].append(place.name)
            if place.kind is Kind.PROVINCE and place.country in _ENGLISH_SPEAKING[:4]:
                self._pools["en", "local area"].append(place.name)
            if place.kind is Kind.PROVINCE and place.country == "US":
                self._pools["", "code"].append(place.province_code[-2:])
        self._pools["", "abbreviation"] = _STATES.split()
        self._pools["", "surname"] = [name for name in self._pools["en", "local"] if name.isalpha()]
        self._is_latin = {lang: self._keep_to_script(lang) for lang in langs}

    def _add(self, lang: str, place: Place, name: str) -> None:
        if len(name) < 28 and not (name.isascii() and name.islower()) and "(" not in name:
            is_town = place.kind is Kind.CITY and place.population < _LARGE_CITY
            self._pools[lang, "town" if is_town else _SLOTS[place.kind]].append(name)
            self._spellings[lang, place.geonameid].append(name)

    def _keep_to_script(self, lang: str) -> bool:
        """Drop romanisations. Tells whether the language's own script is Latin."""
        scripts = [script_of(name[0]) == "LATIN" for name in self._pools[lang, "country"]]
        is_latin = lang == "sr" or 2 * sum(scripts) >= len(scripts)
        if lang != "sr":
            for slot in (*_SLOTS.values(), "town"):
                pool = self._pools[lang, slot]
                pool[:] = [name for name in pool if (script_of(name[0]) == "LATIN") == is_latin]
        return is_latin

    def draw(self, lang: str, slot: str, rng: random.Random) -> str:
        local = {"town": "local", "area": "local area"}.get(slot)
        if lang == "en" and local and rng.random() < 0.6:
            return rng.choice(self._pools[lang, local])
        own = self._pools[lang, slot]
        if not self._is_latin.get(lang, True):
            return rng.choice(own if len(own) > _FEW else self._pools[lang, "country"])
        is_translated = (
            len(own) > _FEW and lang != "en" and (slot == "country" or rng.random() < 0.4)
        )
        return rng.choice(own if is_translated else self._pools["", slot])

    def _listed_as(self, written: str, lang: str) -> tuple[str, list[str]] | None:
        """The slot of the place that is written so, and its spellings in the language."""
        found = candidates(self._gazetteer, written, lang)
        if not found or (place := found[0].place).kind not in _SLOTS:
            return None
        return _SLOTS[place.kind], [*self._spellings[lang, place.geonameid], place.name]
