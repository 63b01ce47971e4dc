"""The gazetteer as a cell's author uses it: by names, by codes and initials, and misspelt."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache

from rapidfuzz.distance.Indel import normalized_similarity

from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.matching import candidates
from geotk.gazetteer.place import TOWNS, Form, Kind, Named, Place, Spacing, Usage
from geotk.places.geocode.everyday_words import surprise
from geotk.places.geocode.meanings import RANKS, Meaning, Meanings
from geotk.places.geocode.respelling import Respeller
from geotk.text.spelling import name_key

# How much rarer each sort of name is than a place's usual one, in log10.
_FORM_COST = {
    Form.MAIN: 0.0,
    Form.PREFERRED: 0.2,
    Form.OTHER: 0.6,
    Form.COLLOQUIAL: 0.5,
    Form.HISTORIC: 1.2,
    Form.SHORT: 0.4,
    Form.CODE: 0.5,
    Form.DEMONYM: 2.5,
    Form.SOUND: 2.0,
}
_USUAL_NAME_COST = 0.2
# A name that neither the reader's language nor a local one is known to use. It costs more if it
# is no mere spelling of the main name, and so is often a translation, a nickname or a mistake.
_FOREIGN_COST, _EXONYM_COST, _UNLIKE_COST = 0.3, 1.2, 2.5
_UNLIKE_LOCAL_COST = 1.0
_WIDELY_USED_LANGUAGES = 3
_LEAST_LIKENESS = 0.7
_COMMON_WORD_SURPRISE = 4.6
_CODE_LETTERS = 3
_LOWER_CASE_CODE_COST = 1.5
_MINOR_CODE_COST = 2.5  # Only countries and the largest cities go by a code alone.
_NICKNAMED_PROMINENCE = 6.5
_RUN_TOGETHER_COST = 2.5  # Keys have no spaces, but "la la" is hardly Lala.
_BARE_COUNTY_COST = 1.5  # Dodge, Nebraska is the village; the other is Dodge County.
_KIND_STATED, _KIND_NEAR, _KIND_WRONG = 1.5, 0.7, -1.0
# What a code or a clipped name costs when it stands alone, and when it qualifies another name.
_POSTAL_COSTS, _ISO3_COSTS, _CODE_COSTS = (0.5, 0.0), (2.0, 0.0), (3.0, 0.3)
_CLIPPED_COSTS = (12.0, 1.0)
_POSTAL_CODE_COUNTRIES = frozenset({"US", "CA", "AU", "BR"})  # Their addresses have such codes.
_CLIPPED_LETTERS = range(3, 7)

_EDIT_COSTS = (0.0, 3.0, 4.5)  # One name in twenty is misspelt, in one of fifty likely ways.
_SOUND_COST = 2.0
_CACHED_NAMES = 100_000


class Lexicon:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._respeller = Respeller(gazetteer)
        self.meanings = lru_cache(_CACHED_NAMES)(self._meanings)

    def _meanings(
        self, key: str, lang: str, kind: Kind | None, in_capitals: bool, is_spaced: bool
    ) -> Meanings | None:
        """`kind` is what a generic word beside the name says, and `is_spaced` that it has words."""
        listed = self._gazetteer.named(key, lang or "en")
        if not listed and not lang and in_capitals:
            listed = self._gazetteer.named(key)  # Another language's abbreviation: EEUU.
        found, is_short = [], len(key) <= _CODE_LETTERS and key.isascii()
        for named in listed:
            if (cost := _name_cost(named, key)) is not None:
                if is_spaced and named.spacing is Spacing.SOLID:
                    cost += _RUN_TOGETHER_COST
                fit = named.place.prominence - cost
                if kind:
                    fit += _kind_fit(named.place, kind)
                elif named.place.kind is Kind.COUNTY and named.form is not Form.MAIN:
                    fit -= _BARE_COUNTY_COST
                if named.form is Form.CODE or (is_short and named.form is not Form.MAIN):
                    fit -= _code_cost(named.place, in_capitals)
                found.append(Meaning(fit, cost, named.place))
        if not is_spaced and len(key) < _CLIPPED_LETTERS.stop:
            for (alone, qualifying), place in self._abbreviations.get(key, ()):
                alone += _LOWER_CASE_CODE_COST * (not in_capitals)
                found.append(Meaning(place.prominence - alone, qualifying, place))
        return Meanings(found) if found else None

    @cached_property
    def _abbreviations(self) -> dict[str, list[tuple[tuple[float, float], Place]]]:
        table = defaultdict(list)
        for area in self._gazetteer.places(Kind.COUNTRY, Kind.PROVINCE):
            for key, costs in _abbreviations_of(area):
                table[key].append((costs, area))
        return table

    def inflected(self, name: str, lang: str) -> Meanings | None:
        """By the gazetteer's slower routes: case endings, attached articles, transliteration."""
        found = []
        for match in candidates(self._gazetteer, name, lang):
            fit = match.fit - _SOUND_COST * (match.likeness < 1)
            found.append(Meaning(fit, max(match.place.prominence - fit, 0), match.place))
        return Meanings(found) if found else None

    def misspelt(
        self, key: str, lang: str, kind: Kind | None, near: Place | None, anywhere: bool
    ) -> Meanings | None:
        """Places a slip away in the country of `near`, or `anywhere` by their usual names."""
        respellings = dict.fromkeys(self._respeller.one_edit(key), 1)
        found = list(self._respelt(respellings, lang, kind, near, anywhere))
        if not found and near and near.province_code and near.kind in RANKS:
            respellings = self._respeller.in_province(key, near.province_code)
            found = list(self._respelt(respellings, lang, kind, near, False))
        return Meanings(found) if found else None

    def _respelt(
        self, keys: dict[str, int], lang: str, kind: Kind | None, near: Place | None, anywhere: bool
    ) -> Iterator[Meaning]:
        for key, edits in keys.items():
            meanings = self.meanings(key, lang, kind, False, False)
            for fit, cost, place in meanings.all if meanings else ():
                is_near = near and place.country == near.country
                if fit > 0 and (is_near or (anywhere and cost <= _USUAL_NAME_COST)):
                    yield Meaning(fit - _EDIT_COSTS[edits], cost + _EDIT_COSTS[edits], place)


def _name_cost(named: Named, key: str) -> float | None:
    """None for a name that must be chance, as the Portuguese word "seu" is for Seoul."""
    cost, is_foreign = _FORM_COST[named.form], named.usage > Usage.LOCAL
    if named.form is Form.MAIN or named.form is Form.CODE:
        return cost
    if not key.isascii():
        return cost + _FOREIGN_COST * is_foreign
    if named.languages >= _WIDELY_USED_LANGUAGES:
        return cost + _EXONYM_COST * is_foreign
    if is_foreign and (len(key) <= _CODE_LETTERS or surprise(key) < _COMMON_WORD_SURPRISE):
        return None
    main = name_key(named.place.name)
    if key[:4] in main or normalized_similarity(key, main) >= _LEAST_LIKENESS:
        return cost + _FOREIGN_COST * is_foreign
    return cost + (_UNLIKE_COST if is_foreign else _UNLIKE_LOCAL_COST)


def _code_cost(place: Place, in_capitals: bool) -> float:
    is_major = place.kind is Kind.COUNTRY or (
        place.kind in TOWNS and place.prominence >= _NICKNAMED_PROMINENCE
    )
    return _LOWER_CASE_CODE_COST * (not in_capitals) + _MINOR_CODE_COST * (not is_major)


def _kind_fit(place: Place, kind: Kind) -> float:
    if kind is Kind.REGION:
        return 0
    if place.kind is kind or (kind is Kind.CITY and place.kind in TOWNS):
        return _KIND_STATED
    if kind in RANKS and place.kind in RANKS:
        return _KIND_NEAR  # Countries disagree on what is a state, a province or a district.
    return _KIND_WRONG


def _abbreviations_of(area: Place) -> Iterator[tuple[str, tuple[float, float]]]:
    """BGD and BD; NLE, NL and Nuevo for Nuevo León."""
    if area.kind is Kind.COUNTRY:
        yield name_key(area.country_iso3 or ""), _ISO3_COSTS
        yield name_key(area.country or ""), _CODE_COSTS
    elif area.region_code:
        costs = _POSTAL_COSTS if area.country in _POSTAL_CODE_COUNTRIES else _CODE_COSTS
        yield area.region_code.partition("-")[2].lower(), costs
    if len(initials := [word[0] for word in area.name.split() if word[0].isupper()]) > 1:
        yield name_key("".join(initials)), _CLIPPED_COSTS
    key = name_key(area.name)
    for letters in _CLIPPED_LETTERS:
        if letters < len(key):
            yield key[:letters], _CLIPPED_COSTS
