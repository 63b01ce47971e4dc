"""A place's names as sources give them, and as an index lists them under their keys."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from geotk.gazetteer.generic_words import is_generic, without_generic
from geotk.gazetteer.place import TOWNS, Form, Kind, Place, Spacing, Usage
from geotk.text.language_codes import UNDETERMINED, language_code
from geotk.text.spelling import name_key, script_of

SOUND_PROMINENCE = 4.3  # Lesser places would mostly be matched by chance, if by their sound.
# GeoNames files links and other systems' codes as names in these "languages".
_NOT_LANGUAGES = frozenset(
    {"link", "wkdt", "post", "iata", "icao", "faac", "unlc", "tcid", "lauc", "uicn", "geoid"}
    | {"nuts", "phon", "piny"}
)
_ABBREVIATED = {"Saint": "St", "St": "Saint", "Fort": "Ft", "Mount": "Mt", "The": ""}
_ABBREVIABLE = re.compile(rf"({'|'.join(_ABBREVIATED)})\b")
_NEVER_SHORTENED = (*TOWNS, Kind.SITE, Kind.AIRPORT, Kind.COUNTRY)


class Name(NamedTuple):
    text: str
    form: Form = Form.OTHER
    lang: str = ""


class Listing(NamedTuple):
    """One way in which a key names a place."""

    form: Form
    spacing: Spacing
    languages: tuple[str, ...]  # Empty if the source does not say.


type Listings = tuple[Listing, ...]


@cache
def name_language(tag: str) -> str:
    """The code that a text in this language would have, or "" if the tag names none."""
    code = language_code(tag)
    return "" if code in (None, UNDETERMINED) else str(code)


def untagged_names(texts: Iterable[str]) -> Iterator[Name]:
    """A list of names such as GeoNames' own, less its lower-case machine romanisations."""
    for text in texts:
        if text and not (text.isascii() and text.islower()):
            yield Name(text, Form.CODE if _is_code(text) else Form.OTHER)


def _is_code(text: str) -> bool:
    is_clipped = text.endswith(".") and text[:-1].isalpha() and len(text) <= 6  # Ga., Calif.
    return is_clipped or (text.isupper() and len(text.replace(".", "")) <= 4)


def alternate_name(cells: Sequence[str]) -> Name | None:
    """The name in a row of GeoNames' alternate names, unless the row holds something else."""
    tag, text, preferred, short, colloquial, historic = cells[2:8]
    if tag in _NOT_LANGUAGES or not text or (text.isascii() and text.islower()):
        return None
    if tag == "abbr" or _is_code(text):
        return Name(text, Form.CODE, "" if tag == "en" else name_language(tag))  # All write USA.
    if historic or tag == "fr_1793":
        form = Form.HISTORIC
    elif colloquial:
        form = Form.COLLOQUIAL
    else:
        form = Form.PREFERRED if preferred or short else Form.OTHER
    return Name(text, form, name_language(tag))


def all_names(place: Place, others: Iterable[Name]) -> list[Name]:
    """The place's own name and its others, with the shorter ways in which they are written."""
    names = [Name(place.name, Form.MAIN), *others]
    if abbreviable := _ABBREVIABLE.match(place.name):
        names.append(
            Name(_ABBREVIATED[abbreviable[0]] + place.name[abbreviable.end() :], Form.MAIN)
        )
    if place.kind in _NEVER_SHORTENED:
        return names
    return names + [
        Name(short, Form.SHORT, name.lang)
        for name in names
        if name.form <= Form.OTHER
        for short, kind in without_generic(name.text)
        if kind and not is_generic(short)
    ]


def spacing_of(text: str) -> Spacing:
    """Only scripts with capitals agree on where the spaces in a name go."""
    if text.isalpha() and text.istitle():
        return Spacing.SOLID
    is_spaced = " " in text.strip() and script_of(text[0]) in ("LATIN", "CYRILLIC")
    return Spacing.SPACED if is_spaced else Spacing.EITHER


def listings_by_key(names: Iterable[Name]) -> dict[str, Listings]:
    found: dict[str, dict[tuple[Form, Spacing], set[str]]] = defaultdict(lambda: defaultdict(set))
    for text, form, lang in names:
        if key := name_key(text):
            found[key][form, spacing_of(text)].add(lang)
    return {
        key: tuple(_listing(*way, ways[way]) for way in sorted(ways)) for key, ways in found.items()
    }


def _listing(form: Form, spacing: Spacing, languages: set[str]) -> Listing:
    """A code with no language is everyone's, though some languages also list it."""
    is_for_all = form is Form.CODE and "" in languages
    return Listing(form, spacing, () if is_for_all else tuple(sorted(languages - {""})))


def read_listings(
    listings: Listings, lang: str, local: Sequence[str]
) -> tuple[Form, Usage, int, Spacing]:
    """How a key names a place for a text in `lang`, where the `local` languages are spoken."""
    users = {code for listing in listings for code in listing.languages}
    readings = []
    spacing = 0
    for form, its_spacing, languages in listings:
        if lang in languages or (form is Form.MAIN and lang == "en"):
            usage = Usage.OWN
        elif form is Form.MAIN or any(code in languages for code in local):
            usage = Usage.LOCAL
        elif languages and lang:
            usage = Usage.FOREIGN
        elif users and not languages and form is Form.OTHER:
            continue  # An untagged copy says nothing against what the tagged name says.
        else:
            usage = Usage.UNTAGGED
        readings.append((usage, form))
        spacing |= its_spacing
    usage, form = min(readings)
    is_main = any(listing.form is Form.MAIN for listing in listings)
    return Form.MAIN if is_main else form, usage, len(users), Spacing(spacing)
