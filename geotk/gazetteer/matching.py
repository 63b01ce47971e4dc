"""Gazetteer names as texts really write them: inflected, with generic words, or transliterated."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

from geotk.gazetteer.generic_words import address_parts, without_generic
from geotk.gazetteer.index import SOUND_MARK
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.place import Form, Kind, Named, Place, Usage
from geotk.text.inflection import base_forms, demonym_bases
from geotk.text.spans import Span
from geotk.text.spelling import name_key, script_of, sound_key, sound_likeness
from geotk.text.words import Word, split_words

# How much less likely a name is to mean a place by each of these routes, in log10.
_FORM_COST = {
    Form.MAIN: 0.0,
    Form.OTHER: 0.4,
    Form.SHORT: 0.7,
    Form.CODE: 0.3,
    Form.DEMONYM: 0.5,
    Form.SOUND: 2.0,
}
_FOREIGN_NAME_COST = 1.6  # English text nearly always uses a place's main name.
_INFLECTED_COST = 0.5
_GENERIC_COST = 0.5
_WRONG_KIND_COST = 1.8
_SPACING_COST = 2.0
_DIVISIBLE_PROMINENCE = 5.0  # Only sizeable places are spoken of as having a north or a south.
_MIN_LIKENESS = 0.87
_MAX_NAME_CHARS = 120
_INSIDE_NAMES = frozenset("-.'·・")
# Languages and countries disagree on what is a province, a county or a city.
_NEAR_KINDS = {
    Kind.COUNTRY: {Kind.PROVINCE, Kind.REGION},
    Kind.PROVINCE: {Kind.COUNTY, Kind.REGION, Kind.COUNTRY, Kind.CITY},
    Kind.COUNTY: {Kind.PROVINCE, Kind.CITY},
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
    likeness: float = 1.0  # Under 1 if the name only resembles the place's.

    def __iter__(self) -> Iterator[Any]:
        return iter((self.place, self.fit))

    @classmethod
    def _make(cls, pair: tuple[Place, float]) -> Candidate:
        return cls(*pair)


class NameMatch(NamedTuple):
    span: Span
    first: int
    last: int  # The indices of the first and last word.
    named: tuple[Named, ...]
    best: Named
    inflected: bool


def find_names(
    gazetteer: Gazetteer, words: Sequence[Word], lang: str, starts: Container[int] | None = None
) -> list[NameMatch]:
    """Every run of the words that is a gazetteer name, overlapping ones included.

    With `starts`, only those that begin at one of these words.
    """
    units = list(enumerate(words))
    if not "".join([word.form for word in words]).isascii():
        units = [(index, unit) for index, word in units for unit in word.smallest_units()]
    matches = []
    for begin, (first, opening) in enumerate(units):
        if starts is not None and first not in starts:
            continue
        keys = _opening(gazetteer, opening.form, lang)
        for position in range(begin, len(units)):
            last, unit = units[position]
            if position > begin:
                if unit.form in _INSIDE_NAMES:
                    continue
                keys = _extended(gazetteer, keys, unit.form, lang, not opening.form.islower())
            if not keys:
                break
            for key, inflected in keys.items():
                plain, with_codes = _entries(gazetteer, key)
                is_code = plain is not with_codes and _is_code(words[first : last + 2], unit.form)
                if found := with_codes if is_code else plain:
                    span = Span(opening.start, unit.end)
                    matches.append(NameMatch(span, first, last, *found, inflected))
    return matches


type _Entries = tuple[tuple[Named, ...], Named] | None


@lru_cache(maxsize=200_000)
def _entries(gazetteer: Gazetteer, key: str) -> tuple[_Entries, _Entries]:
    """The places of a name and the likeliest of them: without those it is a code of, and with."""

    def ranked(named: tuple[Named, ...]) -> _Entries:
        best = max(named, key=lambda n: n.place.prominence - _FORM_COST[n.form], default=None)
        return (named, best) if best else None

    named = gazetteer.named(key) if len(key) > 1 else ()
    plain = tuple(n for n in named if n.form is not Form.CODE)
    return (ranked(named),) * 2 if plain == named else (ranked(plain), ranked(named))


@lru_cache(maxsize=100_000)
def _opening(gazetteer: Gazetteer, word: str, lang: str) -> dict[str, bool]:
    return _extended(gazetteer, {"": False}, word, lang, not word.islower())


def _is_code(with_next_word: Sequence[Word], last_word: str) -> bool:
    is_dotted = with_next_word[-1].form.endswith(".") and with_next_word[0].form[0].isupper()
    return last_word.isupper() or is_dotted


def _extended(
    gazetteer: Gazetteer, keys: dict[str, bool], word: str, lang: str, inflect: bool
) -> dict[str, bool]:
    """The keys, each followed by a form of the word, that still begin some name."""
    exact = name_key(word)
    longer: dict[str, bool] = {}
    for form in (exact, *(base_forms(exact, lang) if inflect else ())) if exact else ():
        for key, inflected in keys.items():
            if gazetteer.begins_name(key + form):
                longer.setdefault(key + form, inflected or form != exact)
    return longer


def candidates(
    gazetteer: Gazetteer, name: str, lang: str, kind: Kind | None = None
) -> list[Candidate]:
    """The places that a name may mean, best first. `kind` is what its context suggests."""
    if len(name) > _MAX_NAME_CHARS:
        return []
    found = list(_by_spelling(gazetteer, name, lang, kind, 2))
    if not found:
        parts = (list(_by_spelling(gazetteer, part, lang, None, 1)) for part in address_parts(name))
        found = next(filter(None, parts), []) or list(_by_sound(gazetteer, name, lang))
    best = {c.place: c for c in sorted(found, key=lambda candidate: candidate.fit)}
    return sorted(best.values(), key=lambda candidate: -candidate.fit)


def demonym_candidates(gazetteer: Gazetteer, word: str) -> list[Candidate]:
    """The places whose people or things an English word such as Texan stands for."""
    key = name_key(word)
    if listed := [place for place, form in gazetteer.named(key) if form is Form.DEMONYM]:
        return [Candidate(place, place.prominence) for place in listed]
    return [
        Candidate(place, place.prominence - _INFLECTED_COST)
        for base in demonym_bases(key)
        for place, form in gazetteer.named(base)
        if form is Form.MAIN and place.prominence >= 6
    ]


def _by_spelling(
    gazetteer: Gazetteer, name: str, lang: str, kind: Kind | None, generics: int
) -> Iterator[Candidate]:
    keys = {"": False}
    for word in split_words(name, Span(0, len(name))):
        if name_key(word.form):
            keys = _extended(gazetteer, keys, word.form, lang, inflect=True)
    stem, apostrophe, suffix = name.replace("’", "'").rpartition("'")
    if apostrophe and suffix.islower():
        keys.setdefault(name_key(stem), True)
    is_code = name.isupper() or "." in name or len(name) <= 5
    for key, inflected in keys.items():
        for place, form in gazetteer.named(key):
            if form is not Form.CODE or (is_code and not inflected):
                cost = _form_cost(place, form, name, lang) + _kind_cost(place, kind)
                cost += _SPACING_COST * (form is Form.MAIN and _is_run_together(place.name, name))
                yield Candidate(
                    place,
                    place.prominence - cost - inflected * _INFLECTED_COST,
                    form,
                    inflected=inflected,
                )
    for rest, stated in without_generic(stem if apostrophe and suffix.islower() else name, lang):
        if generics:
            # A whole name that the gazetteer has, like West Virginia, is seldom a part of another.
            whole = {place for key in keys for place, _ in gazetteer.named(key)}
            for found in _by_spelling(gazetteer, rest, lang, stated or kind, generics - 1):
                place, fit = found
                has_parts = place.prominence >= _DIVISIBLE_PROMINENCE
                if _kind_cost(place, stated) < _WRONG_KIND_COST if stated else has_parts:
                    is_outdone = bool(whole) and place not in whole
                    yield replace(
                        found,
                        fit=fit - _GENERIC_COST - 2 * is_outdone,
                        shortened=True,
                        stated=stated,
                    )


def _is_run_together(main_name: str, written: str) -> bool:
    """Keys ignore spaces, but White House is unlikely to mean Whitehouse."""
    return " " in written and main_name.isalpha() and name_key(main_name) == name_key(written)


def _form_cost(place: Place, form: Form, name: str, lang: str) -> float:
    if form is Form.OTHER and place.kind in (Kind.CITY, Kind.COUNTRY) and lang == "en":
        return _FOREIGN_NAME_COST
    if form is Form.CODE and place.kind is Kind.CITY and len(name_key(name)) > 2:
        return _FOREIGN_NAME_COST + 2 * (not name.isupper())  # Most of these are airport codes.
    return _FORM_COST[form]


def _kind_cost(place: Place, kind: Kind | None) -> float:
    if kind is None or place.kind is kind:
        return 0
    if {kind, place.kind} == {Kind.PROVINCE, Kind.COUNTY}:
        return 0.5
    return 1.5 if place.kind in _NEAR_KINDS.get(kind, ()) else _WRONG_KIND_COST


def _by_sound(gazetteer: Gazetteer, name: str, lang: str) -> Iterator[Candidate]:
    """For a name in another script, well-known places whose Latin name sounds the same."""
    key = name_key(name)
    if not key or script_of(key[0]) in ("LATIN", "CJK", "DIGIT"):
        return
    for form in (name, *base_forms(key, lang)):
        if len(sound := sound_key(form)) >= 3:
            for place, _ in gazetteer.named(SOUND_MARK + sound):
                if (likeness := sound_likeness(form, place.name)) >= _MIN_LIKENESS:
                    cost = _FORM_COST[Form.SOUND] + 10 * (0.9 - likeness)
                    yield Candidate(place, place.prominence - cost, Form.SOUND, likeness=likeness)
