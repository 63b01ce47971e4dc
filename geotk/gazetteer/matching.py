"""Gazetteer names as texts really write them: inflected, with generic words, or transliterated."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import regex

from geotk.gazetteer.generic_words import without_generic
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.names import spacing_of
from geotk.gazetteer.place import TOWNS, Form, Kind, Named, Place, Usage
from geotk.gazetteer.resemblance import is_translation, resembling
from geotk.text.inflection import base_forms, demonym_bases
from geotk.text.spans import Span
from geotk.text.spelling import is_lower_case, name_key, other_spellings
from geotk.text.words import Word, split_words

# How much less likely a name is to mean a place by each of these routes, in log10.
_FORM_COST = {
    Form.MAIN: 0.0,
    Form.PREFERRED: 0.1,
    Form.OTHER: 0.3,
    Form.COLLOQUIAL: 0.4,
    Form.HISTORIC: 0.8,
    Form.SHORT: 0.7,
    Form.CODE: 0.3,
    Form.DEMONYM: 0.5,
    Form.SOUND: 0.7,
}
_USAGE_COST = {Usage.OWN: 0.0, Usage.LOCAL: 0.0, Usage.UNTAGGED: 0.1, Usage.FOREIGN: 0.8}
_NOT_ENGLISH_COST = 1.2  # English text nearly always uses a place's main name.
_INFLECTED_COST = 0.5
_LETTER_COST = 0.4  # For each that an ending has and a longer name would explain.
_GENERIC_COST = 0.5
_WRONG_KIND_COST = 1.8
_AIRPORT_CODE_COST = 1.0  # Most codes of towns are their airports', and few are written for them.
_SPACING_COST = 2.0
_UNLIKENESS_COST = 3.0
_DIVISIBLE_PROMINENCE = 5.0  # Only sizeable places are spoken of as having a north or a south.
_SURE_FIT = 5.0  # An inflected match that fits worse may be chance, so resemblances are tried too.
_MAX_NAME_CHARS = 120
_INSIDE_NAMES = frozenset("-.'·・(/")
_AMONG_AFFIXES = regex.compile(r"[\p{Lo}\p{M}]{0,2}-?([A-Z][A-Za-z. ]+)-?[\p{Lo}\p{M}\u200c]{0,6}")
# Languages and countries disagree on what is a province, a county or a city.
_NEAR_KINDS = {
    Kind.COUNTRY: {Kind.PROVINCE, Kind.REGION},
    Kind.PROVINCE: {Kind.COUNTY, Kind.REGION, Kind.COUNTRY, Kind.CITY},
    Kind.COUNTY: {Kind.PROVINCE, Kind.REGION, *TOWNS},
    Kind.CITY: {Kind.COUNTY, Kind.PROVINCE},
    Kind.ISLAND: {Kind.PROVINCE, Kind.COUNTRY, Kind.COUNTY, Kind.CITY},
    Kind.REGION: set(Kind),
}


@dataclass(frozen=True, slots=True)
class Candidate:
    """A place that a name may mean, and the route from the one to the other."""

    place: Place
    fit: float  # The place's prominence, less what the route costs.
    form: Form = Form.MAIN
    usage: Usage = Usage.UNTAGGED
    languages: int = 0  # How many call the place by the name that matched.
    inflected: bool = False
    shortened: bool = False  # A generic word, or one such as "north", was taken off the name.
    stated: Kind | None = None  # The kind that this word gave.
    likeness: float = 1.0  # Under 1 if the name only resembles the place's: the chance that it is.

    def __iter__(self) -> Iterator[Any]:
        return iter((self.place, self.fit))


class NameMatch(NamedTuple):
    span: Span
    first: int
    last: int  # The indices of the first and last word.
    named: tuple[Named, ...]
    best: Named
    inflected: bool


type _Keys = tuple[tuple[str, bool], ...]  # Each with whether an inflection was undone to get it.
type _Entries = tuple[tuple[Named, ...], Named] | None

_NO_WORDS: _Keys = (("", False),)


def find_names(
    gazetteer: Gazetteer, words: Sequence[Word], lang: str, starts: Container[int] | None = None
) -> list[NameMatch]:
    """Every run of the words that is a gazetteer name, overlapping ones included.

    With `starts`, only those that begin at one of these words.
    """
    units, letters = list(enumerate(words)), "".join([word.form for word in words])
    if not letters.isascii():
        units = [(index, unit) for index, word in units for unit in word.smallest_units()]
    has_capitals = letters[1:] != letters[1:].lower()
    matches = []
    for begin, (first, opening) in enumerate(units):
        if starts is not None and first not in starts:
            continue
        keys, inflect = _opening(gazetteer, opening.form, lang, has_capitals)
        is_bracketed = False
        for position in range(begin, len(units)):
            if not keys:
                break
            last, unit = units[position]
            if position > begin:
                if unit.form in _INSIDE_NAMES:
                    is_bracketed |= unit.form == "("
                    continue
                keys = _extended(gazetteer, keys, unit.form, lang, inflect)
            if is_bracketed:  # Frankfurt (Oder) ends with its bracket.
                if last + 1 == len(words) or words[last + 1].form != ")":
                    continue
                last, unit = last + 1, words[last + 1]
            for key, inflected in keys:
                plain, with_codes = _entries(gazetteer, key, lang)
                is_code = plain is not with_codes and _is_code(words[first : last + 2], unit.form)
                if found := with_codes if is_code and not inflected else plain:
                    span = Span(opening.start, unit.end)
                    matches.append(NameMatch(span, first, last, *found, inflected))
    return matches


@lru_cache(maxsize=200_000)
def _entries(gazetteer: Gazetteer, key: str, lang: str) -> tuple[_Entries, _Entries]:
    """The places of a name and the likeliest of them: without those it is a code of, and with."""

    def ranked(named: tuple[Named, ...]) -> _Entries:
        best = max(named, key=lambda n: n.place.prominence - _name_cost(n, lang), default=None)
        return (named, best) if best else None

    named = gazetteer.named(key, lang) if len(key) > 1 else ()
    plain = tuple(n for n in named if n.form is not Form.CODE)
    return (ranked(named),) * 2 if len(plain) == len(named) else (ranked(plain), ranked(named))


@lru_cache(maxsize=200_000)
def _opening(gazetteer: Gazetteer, word: str, lang: str, has_capitals: bool) -> tuple[_Keys, bool]:
    """Also whether to undo inflections, which is not worth it where a name would have a capital."""
    inflect = not (has_capitals and is_lower_case(word))
    return _extended(gazetteer, _NO_WORDS, word, lang, inflect), inflect


def _is_code(with_next_word: Sequence[Word], last_word: str) -> bool:
    is_dotted = with_next_word[-1].form.endswith(".") and with_next_word[0].form[0].isupper()
    return last_word.isupper() or is_dotted


@lru_cache(maxsize=200_000)
def _word_keys(word: str, lang: str, inflect: bool) -> _Keys:
    exact = name_key(word)
    spellings = [(key, False) for key in (exact, *other_spellings(exact)) if key]
    is_initials = word.isupper() and len(word) < 4
    bases = base_forms(exact, lang) if inflect and not is_initials else ()
    return (*spellings, *((key, True) for key in bases))


def _extended(gazetteer: Gazetteer, keys: _Keys, word: str, lang: str, inflect: bool) -> _Keys:
    """The keys, each followed by a form of the word, that still begin some name."""
    longer: dict[str, bool] = {}
    begins_name = gazetteer.begins_name
    for key, inflected in keys:
        for form, is_base in _word_keys(word, lang, inflect):
            # Most runs of words end at the first test, whose answers are few enough to be cached.
            if begins_name(key + form[:2]) and begins_name(key + form):
                longer.setdefault(key + form, inflected or is_base)
    return tuple(longer.items())


def candidates(
    gazetteer: Gazetteer, name: str, lang: str, kind: Kind | None = None
) -> list[Candidate]:
    """The places that a name may mean, best first. `kind` is what its context suggests."""
    if len(name) > _MAX_NAME_CHARS:
        return []
    found = list(_by_spelling(gazetteer, name, lang, kind, 2))
    if not any(c.fit >= _SURE_FIT or not (c.inflected or c.shortened) for c in found):
        found += _by_resemblance(gazetteer, name, lang, kind)
    best = {c.place: c for c in sorted(found, key=lambda candidate: candidate.fit)}
    return _unshadowed(sorted(best.values(), key=lambda candidate: -candidate.fit), name)


def _unshadowed(found: list[Candidate], name: str) -> list[Candidate]:
    """Less Alaska the region beside the state, an airport named after a country, and Uk for UK."""
    areas = [c for c in found if c.place.kind in (Kind.COUNTRY, Kind.PROVINCE)]
    if not areas:
        return found
    if name.isupper() and found[0] is areas[0] and found[0].form is Form.CODE:
        return [c for c in found if c.form is Form.CODE or c.place.prominence > _SURE_FIT]
    taken = {(area.place.name, area.place.country) for area in areas}
    return [
        c
        for c in found
        if not (c.place.kind is Kind.REGION and (c.place.name, c.place.country) in taken)
        and not (c.place.kind is Kind.AIRPORT and c.form is Form.SHORT and c.fit < areas[0].fit)
    ]


def demonym_candidates(gazetteer: Gazetteer, word: str) -> list[Candidate]:
    """The places whose people or things an English word such as Texan stands for."""
    key = name_key(word)
    if listed := [n.place for n in gazetteer.named(key, "en") if n.form is Form.DEMONYM]:
        return [Candidate(place, place.prominence, Form.DEMONYM) for place in listed]
    return [
        Candidate(n.place, n.place.prominence - _INFLECTED_COST, Form.DEMONYM, inflected=True)
        for base in demonym_bases(key)
        for n in gazetteer.named(base, "en")
        if n.form is Form.MAIN and n.place.prominence >= 6
    ]


def _keys_of(gazetteer: Gazetteer, name: str, lang: str) -> _Keys:
    keys = _NO_WORDS
    if name.isalpha() and name.isascii():
        return _extended(gazetteer, keys, name, lang, inflect=True)
    for word in split_words(name, Span(0, len(name))):
        if name_key(word.form):
            keys = _extended(gazetteer, keys, word.form, lang, inflect=True)
    return keys


def _by_spelling(
    gazetteer: Gazetteer, name: str, lang: str, kind: Kind | None, generics: int
) -> Iterator[Candidate]:
    keys = dict(_keys_of(gazetteer, name, lang))
    stem = _without_affixes(name)
    if stem != name:
        keys.setdefault(name_key(stem), True)
    is_code, spacing = stem.isupper() or "." in name or len(name) <= 5, spacing_of(stem)
    whole = set()
    longest = max((len(key) for key in keys if gazetteer.named(key, lang)), default=0)
    for key, inflected in keys.items():
        for named in _meant(gazetteer.named(key, lang), key):
            place, form = named.place, named.form
            if form is Form.CODE and not (is_code and key == name_key(stem)):
                continue
            cost = _name_cost(named, lang) + _kind_cost(place, kind)
            cost += inflected * (_INFLECTED_COST + _LETTER_COST * max(longest - len(key) - 1, 0))
            if form is Form.CODE and place.kind in (*TOWNS, Kind.AIRPORT) and len(key) > 2:
                cost += _AIRPORT_CODE_COST * (1 if name.isupper() else 2)
            elif not named.spacing & spacing:
                cost += _SPACING_COST
            whole.add(place)
            fit = place.prominence - cost
            yield Candidate(place, fit, form, named.usage, named.languages, inflected)
    for rest, stated in without_generic(stem, lang) if generics else ():
        for found in _by_spelling(gazetteer, rest, lang, stated or kind, generics - 1):
            place = found.place
            has_parts = place.prominence >= _DIVISIBLE_PROMINENCE
            if _kind_cost(place, stated) < _WRONG_KIND_COST if stated else has_parts:
                # A whole name in the gazetteer, like West Virginia, is seldom a part of another.
                cost = _GENERIC_COST + 2 * (bool(whole) and place not in whole)
                yield replace(found, fit=found.fit - cost, shortened=True, stated=stated)


def _without_affixes(name: str) -> str:
    """İzmir'den, Spain's, USA:n and በUS, less what a mark or another script sets off."""
    if not name.isascii() and (borrowed := _AMONG_AFFIXES.fullmatch(name)):
        return borrowed[1]
    at = max(map(name.rfind, "'’:"))
    return name[:at] if at > 0 and name[at + 1 :].islower() else name


def _meant(named: Sequence[Named], key: str) -> Sequence[Named]:
    """Without places that have the name only as a translation into another language."""
    return [n for n in named if not is_translation(n, key)] or named


def _name_cost(named: Named, lang: str) -> float:
    cost = _FORM_COST[named.form] + _USAGE_COST[named.usage]
    is_other = named.form in (Form.PREFERRED, Form.OTHER) and named.usage is not Usage.OWN
    is_settled = named.place.kind in (*TOWNS, Kind.COUNTRY)
    return cost + _NOT_ENGLISH_COST * (lang == "en" and is_other and is_settled)


def _kind_cost(place: Place, kind: Kind | None) -> float:
    if kind is None or place.kind is kind or (kind is Kind.CITY and place.kind in TOWNS):
        return 0
    if {kind, place.kind} == {Kind.PROVINCE, Kind.COUNTY}:
        return 0.5
    return 1.5 if place.kind in _NEAR_KINDS.get(kind, ()) else _WRONG_KIND_COST


def _by_resemblance(
    gazetteer: Gazetteer, name: str, lang: str, kind: Kind | None
) -> Iterator[Candidate]:
    for place, likeness in resembling(gazetteer, name, lang).items():
        cost = _FORM_COST[Form.SOUND] + _UNLIKENESS_COST * (1 - likeness) + _kind_cost(place, kind)
        yield Candidate(place, place.prominence - cost, Form.SOUND, likeness=likeness)
