"""The last steps: each entry gets its names from GeoNames, its prominence, and its keys."""

import math
import tomllib
from collections.abc import Iterator
from pathlib import Path

from entries import Entry, Towns, bare_keys
from hierarchy import members
from sources import Alternates

from geotk.gazetteer.embedded.table import KeyColumns
from geotk.gazetteer.names import Listings, Name, all_names, name_language, untagged_names
from geotk.gazetteer.place import TOWNS, Form, Kind, prominence
from geotk.text.spelling import name_key, romanised, sound_key

_CAPITAL_SALIENCE = 0.6
_SEAT_SHARE = 0.08  # A namesake city with this share of an area's people is what the name means.
_LISTED_PROMINENCE = 5.3  # Only well-known places are listed by hand.
_AIRPORT_CODE_PROMINENCE = 5.5  # The codes of lesser places are mostly read as words.
# Lesser places would mostly be chance matches: by their main names, and by their others.
_SOUND_PROMINENCE, _ALL_SOUNDS_PROMINENCE = 4.3, 5.8
_ADDED_FORMS = {
    "names": Form.PREFERRED,
    "former": Form.HISTORIC,
    "codes": Form.CODE,
    "demonyms": Form.DEMONYM,
}


def add_geonames(entry: Entry, facts: Alternates | None) -> None:
    if facts:
        languages = {name.lang for name in facts.names} - {""}
        entry.change(languages=len(languages), has_wikipedia=facts.has_wikipedia)
        entry.names += facts.names
    place = entry.place
    score = prominence(place.kind, place.population, place.languages)
    score += _CAPITAL_SALIENCE * (place.seat == 1)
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


def rate_listed_place(entry: Entry, towns: Towns) -> None:
    """A region counts by the people in it, and a sea by its size."""
    place, score = entry.place, 0.0
    if place.kind in (Kind.REGION, Kind.ISLAND, Kind.CONTINENT):
        people = sum(town.place.population for town in towns.within(place))
        score = math.log10(1 + people) - 1
    elif place.kind is Kind.SEA:
        score = 4 + math.log10(place.radius_km)
    entry.least_prominence = max(entry.least_prominence, _LISTED_PROMINENCE, score)


def put_areas_behind_their_seats(areas: dict[str, Entry], towns: Towns) -> None:
    """Madrid and São Paulo name the city unless the text says otherwise."""
    inside = members(towns.entries)
    for code, area in areas.items():
        large = [
            t.place
            for t in inside[code]
            if t.place.population > _SEAT_SHARE * area.place.population
        ]
        if area.place.kind is not Kind.COUNTRY and large:
            keys = area.keys()
            for town in large:
                if bare_keys([town.name]) & keys:
                    area.change(
                        prominence=min(area.place.prominence, round(town.prominence - 0.8, 2))
                    )


def sounds(entry: Entry) -> Iterator[str]:
    place = entry.place
    if place.prominence >= _SOUND_PROMINENCE:
        for text, form, lang in all_names(place, entry.names):
            is_wanted = (
                form is Form.MAIN or lang == "en" or place.prominence >= _ALL_SOUNDS_PROMINENCE
            )
            if is_wanted and form not in (Form.CODE, Form.DEMONYM) and not is_ideographic(text):
                if len(sound := sound_key(text)) > 1:
                    yield f"{sound} {romanised(text)}"


def is_ideographic(text: str) -> bool:
    return any("\u4e00" <= char <= "\u9fff" for char in text)


def key_columns(keys: Iterator[dict[str, Listings]], positions: dict[Listings, int]) -> KeyColumns:
    columns = KeyColumns(counts=[], keys=[], listings=[])
    for listings in keys:
        columns["counts"].append(len(listings))
        for key in sorted(listings):
            columns["keys"].append(key)
            columns["listings"].append(positions.setdefault(listings[key], len(positions)))
    return columns
