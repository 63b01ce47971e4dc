"""Texts made from the gazetteer itself, for what the labelled corpora lack: small places.

A text is about the world, a country or a locality, and mostly names places in it, the larger ones
more often. The shares below are assumptions about reports, which the real corpora then correct.
"""

import random
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from babel.core import get_global
from scipy.spatial import KDTree

from geotk.gazetteer.containment import contains
from geotk.gazetteer.distance import EARTH_RADIUS_KM, unit_vectors
from geotk.gazetteer.generic_words import without_generic
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.matching import Candidate
from geotk.gazetteer.place import TOWNS, Form, Kind, Place, Usage
from geotk.text.spans import Span
from geotk.text.spelling import name_key

# For each scope, how many texts have it, and where their names come from.
SCOPES = {
    "world": (0.25, {"world": 0.85, "country": 0.1, "parent": 0.05}),
    "country": (0.3, {"world": 0.2, "country": 0.62, "parent": 0.1, "locality": 0.08}),
    "locality": (0.45, {"world": 0.08, "country": 0.12, "parent": 0.24, "locality": 0.56}),
}
LENGTHS = {1: 3, 2: 5, 3: 4, 4: 3, 6: 2, 9: 1.5}
LOCALITY_KM = (10, 25, 60, 150)
ENGLISH_SHARE = 0.35  # Of the texts about a country, whatever is spoken there.
ADDRESS_SHARE = 0.22  # Of small places, which are followed or preceded by an area around them.
HIDDEN_SHARE = 0.22  # Of small towns, which are hidden from the gazetteer.
BORROWED_SHARE = 0.35  # Of the hidden, which are named after a place elsewhere.
OVERSHADOWED_SHARE = 0.07  # Of localities, whose town has a much better known namesake.
CUE_SHARE = 0.15  # Of areas, which only stand in the name of an institution.
SMALL = 4.7  # In prominence.
APART = ". It was so. "
GAPS = {APART: 0.7, " and ": 0.13, " to ": 0.13, ", ": 0.03, " in ": 0.004}
ADDRESS_GAPS = {", ": 0.45, " in ": 0.25, "'s ": 0.15, " - ": 0.15}
PARENT_SHARES = {Kind.COUNTY: 0.22, Kind.PROVINCE: 0.53, Kind.COUNTRY: 0.25}
LENDERS = (Kind.CITY, Kind.PROVINCE)
GENERIC_WORDS = {Kind.PROVINCE: "province", Kind.COUNTY: "district", Kind.RIVER: "river"}
# Main names are written as they are listed. These stand for the other ways of matching a name:
# how often each is met in English and in other languages, what it costs, and its mark.
ROUTES = (
    (0.02, 0.25, 0.3, {"form": Form.OTHER, "usage": Usage.OWN}),
    (0.01, 0.03, 1.1, {"form": Form.OTHER, "usage": Usage.FOREIGN}),
    (0.0, 0.2, 0.5, {"inflected": True}),
    (0.02, 0.03, 0.5, {"shortened": True}),
    (0.0, 0.03, 2.0, {"form": Form.SOUND, "likeness": 0.9}),
    (0.95, 0.46, 0.0, {}),
)


class Named(NamedTuple):
    span: Span
    place: Place
    is_hidden: bool


class Report(NamedTuple):
    text: str
    lang: str
    places: list[Named]


class Urn:
    """Draws places in proportion to a power of how often they are named."""

    def __init__(self, places: list[Place], power: float) -> None:
        self._places = places
        self._sums = list(accumulate(10 ** (power * place.prominence) for place in places))

    def draw(self, chance: random.Random) -> Place:
        return chance.choices(self._places, cum_weights=self._sums)[0]


class Reporter:
    def __init__(self, gazetteer: Gazetteer, seed: int) -> None:
        self._gazetteer = gazetteer
        self._chance = random.Random(seed)
        places = gazetteer.places(*Kind)
        by_country = defaultdict(list)
        for place in places:
            by_country[place.country].append(place)
        self._countries = {code: Urn(own, 0.9) for code, own in by_country.items()}
        self._world = Urn([place for place in places if place.prominence > 5], 1.1)
        self._renowned = Urn([p for p in places if p.prominence > 4 and p.kind in LENDERS], 0.7)
        self._spots = [p for p in places if p.country and p.kind not in PARENT_SHARES]
        self._centres = Urn([place for place in self._spots if place.kind is Kind.CITY], 0.45)
        fame = {
            place.name: place.prominence for place in sorted(places, key=lambda p: p.prominence)
        }
        towns = (place for place in self._spots if place.kind is Kind.CITY)
        self._overshadowed = Urn(
            [t for t in towns if fame[t.name] > max(t.prominence + 1, 5.5)], 0.45
        )
        self._prominences = np.array([spot.prominence for spot in self._spots])
        self._spot_countries = np.array([spot.country for spot in self._spots])
        lats, lons = zip(*((spot.lat, spot.lon) for spot in self._spots), strict=True)
        self._tree = KDTree(unit_vectors(lats, lons))

    def report(self) -> Report:
        scope, length = (
            self._pick({name: s for name, (s, _) in SCOPES.items()}),
            self._pick(LENGTHS),
        )
        is_overshadowed = scope == "locality" and length > 1 and self._happens(OVERSHADOWED_SHARE)
        centre = (self._overshadowed if is_overshadowed else self._centres).draw(self._chance)
        sources = {
            "world": lambda: self._world.draw(self._chance),
            "country": lambda: self._countries[centre.country].draw(self._chance),
            "parent": lambda: self._parent(centre),
            "locality": self._locality(centre),
        }
        places = [sources[self._pick(SCOPES[scope][1])]() for _ in range(length)]
        if is_overshadowed:
            places[self._chance.randrange(length)] = centre
        small = dict.fromkeys(p for p in places if p.prominence < SMALL and p.kind in TOWNS)
        hidden = [place for place in small if self._happens(HIDDEN_SHARE)]
        text, named = "", []
        for place in places:
            if place.kind in PARENT_SHARES and self._happens(CUE_SHARE):
                text += f"{APART}the {place.name} police{APART}"
                continue
            text += self._pick(GAPS) if text else ""
            for gap, part, written in self._address(place, place in hidden):
                text += gap + written
                named.append(Named(Span(len(text) - len(written), len(text)), part, part in hidden))
        return Report(text + ".", self._language(centre.country), named)

    def rerouted(self, found: list[Candidate], meant: Place, lang: str) -> list[Candidate]:
        """A main name's candidates, as if another spelling had led to them."""
        shares = [english if lang == "en" else other for english, other, _, _ in ROUTES]
        _, _, cost, marks = self._chance.choices(ROUTES, shares)[0]
        if marks.get("form") is Form.SOUND:  # Only well-known places are matched by sound.
            is_known = meant.prominence > SMALL
            found, marks = (
                [c for c in found if c.fit > SMALL or not is_known],
                marks if is_known else {},
            )
        # Another name belongs to one place, while an ending or a generic word comes off for all.
        return [
            replace(candidate, fit=candidate.fit - cost, **marks)
            if marks and ("usage" not in marks or candidate.place == meant)
            else candidate
            for candidate in found
        ]

    def _pick[Choice](self, weights: dict[Choice, float]) -> Choice:
        return self._chance.choices(list(weights), weights.values())[0]

    def _locality(self, centre: Place) -> Callable[[], Place]:
        chords, nearest = self._tree.query(unit_vectors(centre.lat, centre.lon), 400)
        abroad = self._spot_countries[nearest] != centre.country  # Farther than it looks.
        weights = 10 ** (0.75 * self._prominences[nearest] - abroad)
        weights /= (1 + chords * EARTH_RADIUS_KM / self._chance.choice(LOCALITY_KM)) ** 3
        sums = np.cumsum(weights)
        return lambda: self._spots[self._chance.choices(nearest, cum_weights=sums)[0]]

    def _parent(self, place: Place) -> Place:
        parents = {area: PARENT_SHARES.get(area.kind, 0) for area in self._gazetteer.parents(place)}
        return self._pick(parents) if any(parents.values()) else place

    def _address(self, place: Place, is_hidden: bool) -> list[tuple[str, Place, str]]:
        """The place, perhaps with an area around it: what precedes each, and how it is written."""
        parent, gap = self._city_around(place) or self._parent(place), self._pick(ADDRESS_GAPS)
        share = ADDRESS_SHARE * (2 if is_hidden else 1 if place.prominence < 6 else 0.4)
        has_address = parent != place and self._happens(share)
        inner, outer = self._written(place), self._written(parent)
        if is_hidden and self._happens(BORROWED_SHARE):
            inner = (self._renowned if has_address else self._centres).draw(self._chance).name
        if not has_address:
            return [("", place, inner)]
        code = (parent.region_code or "")[3:] if parent.kind is Kind.PROVINCE else ""
        if gap == ", " and self._is_code_of(code, parent) and self._happens(0.4):
            outer = code
        if gap == "'s ":
            return [("", parent, outer), (gap, place, inner)]
        return [("", place, inner), (gap, parent, outer)]

    def _city_around(self, place: Place) -> Place | None:
        if place.kind in PARENT_SHARES or self._happens(0.4):
            return None
        _, nearest = self._tree.query(unit_vectors(place.lat, place.lon), 60)
        city = self._spots[nearest[self._prominences[nearest].argmax()]]
        return city if city.population > 1e5 and contains(city, place) else None

    def _happens(self, share: float) -> bool:
        return self._chance.random() < share

    def _is_code_of(self, code: str, place: Place) -> bool:
        return code.isalpha() and any(
            n.place == place for n in self._gazetteer.named(name_key(code), "en")
        )

    def _written(self, place: Place) -> str:
        """People add a generic word to an area that is named after its town."""
        if place.kind not in GENERIC_WORDS:
            return place.name
        bare = next((rest for rest, kind in without_generic(place.name) if kind), place.name)
        has_own_town = any(
            named.place.kind is Kind.CITY
            and named.place.province_code == place.province_code
            and named.place.prominence > place.prominence - 1.5
            for named in self._gazetteer.named(name_key(bare))
        )
        if not self._happens(0.85 if has_own_town or bare != place.name else 0.2):
            return bare
        return place.name if bare != place.name else f"{bare} {GENERIC_WORDS[place.kind]}"

    def _language(self, country: str) -> str:
        spoken = get_global("territory_languages").get(country, {})
        official = {
            code.partition("_")[0]: info["population_percent"] + 1
            for code, info in spoken.items()
            if info["official_status"]
        }
        is_english = not official or self._happens(ENGLISH_SHARE)
        return "en" if is_english else self._pick(official)
