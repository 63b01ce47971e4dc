"""The last steps: each entry gets its names from GeoNames and its prominence."""

import math
import tomllib
from pathlib import Path

from entries import Entry, Towns, bare_keys
from hierarchy import members
from myanmar import converter
from sources import Alternates

from geotk.gazetteer.generic_words import is_generic, without_generic
from geotk.gazetteer.names import Name, all_names, name_language, untagged_names
from geotk.gazetteer.place import TOWNS, Form, Kind, prominence
from geotk.text.spelling import name_key, sound_likeness

_SEAT_SHARE = 0.08  # A namesake city with this share of an area's people is what the name means.
_NAMESAKE_GAP = 0.8
_WELL_KNOWN = 5.3
_ALIKE = 0.7
_AIRPORT_CODE_PROMINENCE = 5.5  # The codes of lesser places are mostly read as words.
_ADDED_FORMS = {
    "names": Form.PREFERRED,
    "former": Form.HISTORIC,
    "codes": Form.CODE,
    "demonyms": Form.DEMONYM,
}


def add_geonames(entry: Entry, facts: Alternates | None, country: Entry | None) -> None:
    if facts:
        languages = {name.lang for name in facts.names} - {""}
        # Many names have no tag, and a language has about two spellings.
        spellings = len({name.text for name in facts.names})
        count = max(len(languages), min(spellings // 2, 3 * len(languages)))
        entry.change(languages=count, has_wikipedia=facts.has_wikipedia)
        entry.names += facts.names
    place = entry.place
    score = prominence(place.kind, place.population, place.languages)
    if place.seat == 1 and country:  # A capital is named for its government, the more the larger.
        score += 0.25 * math.log10(1 + country.place.population / 50_000)
    entry.change(prominence=round(max(score, entry.least_prominence), 2))
    known = {name_key(name.text) for name in entry.names}
    for name in untagged_names(entry.untagged):
        is_airport_code = name.form is Form.CODE and place.kind in TOWNS
        if name_key(name.text) not in known and not is_airport_code:
            entry.names.append(name)
    if facts and entry.place.prominence >= _AIRPORT_CODE_PROMINENCE:
        entry.names += [Name(code, Form.CODE) for code in facts.airport_codes]


def add_listed_names(entries: list[Entry], path: Path, cldr: dict[str, list[Name]]) -> list[str]:
    """Returns a fault for each heading that is no place."""
    faults = []
    by_id = {entry.place.id: entry for entry in entries}
    for place_id, row in tomllib.loads(path.read_text("utf-8")).items():
        entry = by_id.get(f"geonames:{place_id}") or by_id.get(f"geotk:{place_id}")
        if not entry:
            faults.append(f"{path.name}: no place has the id {place_id}")
            continue
        entry.names += cldr.get(row.get("m49", ""), [])
        for column, form in _ADDED_FORMS.items():
            for tag, texts in row.get(column, {}).items():
                entry.names += [Name(text, form, name_language(tag)) for text in texts]
    return faults


def drop_taken_former_names(entries: list[Entry]) -> None:
    """Casablanca was once White House in English, but that is now a well-known place's name."""
    taken = {
        e.place.name
        for e in entries
        if e.place.prominence >= _WELL_KNOWN and e.place.kind is Kind.SITE
    }
    for entry in entries:
        entry.names = [n for n in entry.names if n.form is not Form.HISTORIC or n.text not in taken]


def add_bare_translations(entry: Entry) -> None:
    """Of "Kalifornian osavaltio", the word that sounds like the English name is a name too."""
    place = entry.place
    if place.kind in (*TOWNS, Kind.COUNTRY, Kind.SITE, Kind.AIRPORT) or place.prominence < 4.5:
        return
    bare = next((rest for rest, kind in without_generic(place.name) if kind), place.name)
    if bare.isalpha():
        for text, form, lang in list(entry.names):
            if lang and lang != "en" and form <= Form.OTHER and len(words := text.split()) == 2:
                likeness, word = max((sound_likeness(word, bare), word) for word in words)
                if likeness >= _ALIKE and not is_generic(word):
                    entry.names.append(Name(word, Form.SHORT, lang))


def add_zawgyi(entry: Entry) -> None:
    """Much Burmese is still typed in this older encoding of the same letters."""
    for name in [name for name in entry.names if name.lang == "my"]:
        entry.names.append(name._replace(text=converter.convert(name.text, "unicode", "zawgyi")))


def relate_namesakes(areas: dict[str, Entry], towns: Towns) -> None:
    """Madrid and São Paulo name the city unless the text says otherwise; Singapore, the country."""
    inside = members(towns.entries)
    capitals = {(t.place.country, t.place.name): t for t in towns.entries if t.place.seat == 1}
    for code, area in areas.items():
        least = _SEAT_SHARE * area.place.population
        large = [town for town in inside[code] if town.place.population > least]
        if area.place.kind is Kind.PROVINCE and (
            capital := capitals.get((area.place.country, area.place.name))
        ):
            _lend_names(area, capital)
        keys = area.bare_keys() if large else set()
        for town in (town for town in large if bare_keys([town.place.name]) & keys):
            is_country = area.place.kind is Kind.COUNTRY
            if is_country and town.place.name != area.place.name:
                continue
            first, second = (area, town) if is_country else (town, area)
            behind = round(first.place.prominence - _NAMESAKE_GAP, 2)
            second.change(prominence=min(second.place.prominence, behind))
            if area.place.kind is Kind.PROVINCE and bare_keys([area.place.name]) & bare_keys(
                [town.place.name]
            ):
                _lend_names(area, town)


def _lend_names(province: Entry, seat: Entry) -> None:
    """CLDR names provinces in languages in which no source names their seats."""
    known, size = {name.lang for name in seat.names} | {""}, len(seat.place.name.split())
    for text, form, lang in all_names(province.place, province.names):
        is_bare = len(text.split()) == size and not any(kind for _, kind in without_generic(text))
        if lang not in known and is_bare and form in (Form.PREFERRED, Form.OTHER, Form.SHORT):
            seat.names.append(Name(text, Form.OTHER, lang))
