"""The gazetteer as a cell's author uses it: by names, by codes and initials, and misspelt."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache

from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.matching import candidates
from geotk.gazetteer.place import Form, Kind, Named, Place, Usage
from geotk.places.geocode.meanings import RANKS, Meaning, Meanings
from geotk.text.spelling import name_key

# How much rarer each sort of name is than a place's usual one, in log10.
_FORM_COST = {
    Form.MAIN: 0.0,
    Form.PREFERRED: 0.2,
    Form.OTHER: 0.8,
    Form.COLLOQUIAL: 0.5,
    Form.HISTORIC: 1.5,
    Form.SHORT: 0.4,
    Form.CODE: 0.5,
    Form.DEMONYM: 2.5,
    Form.SOUND: 2.0,
}
_USUAL_NAME_COST = 0.2
_FOREIGN_COST = 0.5
_LOWER_CASE_CODE_COST = 1.5
_AIRPORT_CODE_COST = 2.0  # Only the largest cities go by their airport's code.
_NICKNAMED_PROMINENCE = 6.5
_RUN_TOGETHER_COST = 2.5  # Keys have no spaces, but "la la" is hardly Lala.
_KIND_STATED, _KIND_NEAR, _KIND_WRONG = 1.5, 0.7, -1.0
_TOWNS = (Kind.CITY, Kind.DISTRICT)
# What a code or a clipped name costs when it stands alone, and when it qualifies another name.
_ISO3_COSTS, _CODE_COSTS, _CLIPPED_COSTS = (2.0, 0.0), (3.5, 0.3), (9.0, 1.0)
_CLIPPED_LETTERS = range(3, 7)

_EDIT_COSTS = (0.0, 3.0, 4.5)  # One name in twenty is misspelt, in one of fifty likely ways.
_EDIT_LETTERS, _EDIT_LETTERS_ANYWHERE = (4, 8), (6, 10)  # The least for one edit, and for two.
_WORLD_PROMINENCE, _COUNTRY_PROMINENCE = 5.5, 4.0  # Lesser places could not repay an edit.
_MAX_RESPELLINGS = 8
_CACHED_NAMES = 100_000


class Lexicon:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self.meanings = lru_cache(_CACHED_NAMES)(self._meanings)
        self._keys_by_initial = lru_cache(1000)(self._find_keys)

    def _meanings(
        self, key: str, lang: str, kind: Kind | None, in_capitals: bool, is_spaced: bool
    ) -> Meanings | None:
        """`kind` is what a generic word beside the name says, and `is_spaced` that it has words."""
        found = []
        for named in self._gazetteer.named(key, lang):
            place = named.place
            cost = _form_cost(named, in_capitals)
            if is_spaced and place.name.isalpha() and name_key(place.name) == key:
                cost += _RUN_TOGETHER_COST
            found.append(Meaning(place.prominence - cost + _kind_fit(place, kind), cost, place))
        if not is_spaced and len(key) < _CLIPPED_LETTERS.stop:
            for (alone, qualifying), place in self._abbreviations.get(key, ()):
                alone += _LOWER_CASE_CODE_COST * (not in_capitals)
                found.append(Meaning(place.prominence - alone, qualifying, place))
        return Meanings(found) if found else None

    @cached_property
    def _abbreviations(self) -> dict[str, list[tuple[tuple[float, float], Place]]]:
        table = defaultdict(list)
        for area in self._gazetteer.indexes[0].places("kind IN ('country', 'province')"):
            for key, costs in _abbreviations_of(area):
                table[key].append((costs, area))
        return table

    def inflected(self, name: str, lang: str) -> Meanings | None:
        """By the gazetteer's slower routes: case endings, attached articles, transliteration."""
        found = [
            Meaning(match.fit, max(match.place.prominence - match.fit, 0), match.place)
            for match in candidates(self._gazetteer, name, lang)
        ]
        return Meanings(found) if found else None

    def misspelt(self, key: str, lang: str, kind: Kind | None, area: str | None) -> Meanings | None:
        """The places of an area, or the best known of the world, with a name an edit or two off."""
        from rapidfuzz.distance import OSA
        from rapidfuzz.process import extract

        one_edit, two_edits = _EDIT_LETTERS if area else _EDIT_LETTERS_ANYWHERE
        if len(key) < one_edit:
            return None
        keys = self._keys_by_initial(area).get(_initial(key, area), ())
        most = 1 + (len(key) >= two_edits)
        found = [
            Meaning(fit - _EDIT_COSTS[edits], cost + _EDIT_COSTS[edits], place)
            for other, edits, _ in extract(
                key, keys, scorer=OSA.distance, score_cutoff=most, limit=_MAX_RESPELLINGS
            )
            if edits and (meanings := self.meanings(other, lang, kind, False, False))
            for fit, cost, place in meanings.all
            if area or cost <= _USUAL_NAME_COST
        ]
        return Meanings(found) if found else None

    def _find_keys(self, area: str | None) -> dict[str, list[str]]:
        keys = defaultdict(list)
        least = _WORLD_PROMINENCE if area is None else _COUNTRY_PROMINENCE * ("." not in area)
        for key in _keys(self._gazetteer, least, area):
            keys[_initial(key, area)].append(key)
        return keys


def _keys(gazetteer: Gazetteer, least: float, area: str | None) -> list[str]:
    return gazetteer.keys(least) if area is None else []


def _initial(key: str, area: str | None) -> str:
    """A first letter is seldom wrong, so only in a province is it allowed to be."""
    return "" if area and "." in area else key[0]


def _form_cost(named: Named, in_capitals: bool) -> float:
    cost = _FORM_COST[named.form] + _FOREIGN_COST * (named.usage is Usage.FOREIGN)
    if named.form is Form.CODE:
        is_minor = named.place.kind not in RANKS and named.place.prominence < _NICKNAMED_PROMINENCE
        cost += _LOWER_CASE_CODE_COST * (not in_capitals) + _AIRPORT_CODE_COST * is_minor
    return cost


def _kind_fit(place: Place, kind: Kind | None) -> float:
    if kind is None or kind is Kind.REGION:
        return 0
    if place.kind is kind or (kind is Kind.CITY and place.kind in _TOWNS):
        return _KIND_STATED
    if kind in RANKS and place.kind in RANKS:
        return _KIND_NEAR  # Countries disagree on what is a state, a province or a district.
    return 0 if kind is Kind.COUNTY and place.kind in _TOWNS else _KIND_WRONG


def _abbreviations_of(area: Place) -> Iterator[tuple[str, tuple[float, float]]]:
    """BGD and BD; NLE, NL and Nuevo for Nuevo León."""
    if area.kind is Kind.COUNTRY:
        yield name_key(area.country_iso3 or ""), _ISO3_COSTS
        yield name_key(area.country or ""), _CODE_COSTS
    elif area.region_code:
        yield area.region_code.partition("-")[2].lower(), _CODE_COSTS
    if len(initials := [word[0] for word in area.name.split() if word[0].isupper()]) > 1:
        yield name_key("".join(initials)), _CLIPPED_COSTS
    key = name_key(area.name)
    for letters in _CLIPPED_LETTERS:
        if letters < len(key):
            yield key[:letters], _CLIPPED_COSTS
