"""Locating users with no training: by the profile, the places that they name, and their language.

Nothing here is fitted. Each piece of evidence multiplies the odds that population gives a city.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, get_args

import numpy as np

from geotk.gazetteer.city import City, Level
from geotk.gazetteer.lookup import load_gazetteer
from geotk.gazetteer.partition import default_cities, people_around
from geotk.models.host import Host
from geotk.records import Record
from geotk.text.language_codes import UNDETERMINED, language_code
from geotk.users.areas import Areas
from geotk.users.blend.atlas import Atlas
from geotk.users.blend.geography import Geography
from geotk.users.blend.name_trust import Names, NameTrust
from geotk.users.classifier import Homes, Scored, strongest
from geotk.users.matrices import Floats, Sparse, scale_columns, scale_rows, with_values
from geotk.users.numbering import Indices
from geotk.users.place_names import place_names
from geotk.users.user_table import UserTable

# Of those whose profile names a city, the shares who live in it, and who are only known to live in
# its region or country. The rest have moved abroad, or are joking.
_PROFILE_SHARES = {"city": 0.68, "region": 0.12, "country": 0.14}
# The same, of those who write a place's name for a reason of their own.
_NAME_SHARES = {"city": 0.35, "region": 0.2, "country": 0.45}
_LEAST_TRUST = 0.15  # A name with less is most likely an everyday word.
_UNOFFICIAL = 0.1  # Census figures count second languages, in which few people post.
_ANYWHERE, _ENGLISH_ANYWHERE = 0.001, 0.03  # The share of posts in a language that is foreign.
_TELLING_LANGUAGE = 0.5  # A language is evidence if it gives one country this probability.


@dataclass(frozen=True)
class Untrained:
    host: Host

    @property
    def uses(self) -> list[str]:
        return ["profiles"]

    @cached_property
    def cities(self) -> list[City]:
        return default_cities(load_gazetteer(self.host))

    @cached_property
    def prior(self) -> Floats:
        people = people_around(load_gazetteer(self.host), self.cities)
        return np.asarray(people / people.sum(), np.float32)

    @cached_property
    def _atlas(self) -> Atlas:
        return Atlas(Geography(self.cities))

    @cached_property
    def _areas(self) -> dict[str, Areas]:
        return {level: Areas(self.cities, self.prior, level) for level in get_args(Level)}

    def score(self, table: UserTable) -> Scored:
        profiles = self._profiles(table)
        # People everywhere write English, so it is no reason to doubt a profile.
        is_idle = (table.langs == "en") & (np.diff(profiles.indptr) > 0)
        langs, own = np.unique(np.where(is_idle, UNDETERMINED, table.langs), return_inverse=True)
        by_language = np.array([self._given_language(lang) for lang in langs.tolist()])
        is_telling = self._areas["country"].summed(by_language).max(axis=1) >= _TELLING_LANGUAGE
        by_city = by_language[own] * self._odds(profiles, _PROFILE_SHARES)
        _, weights, names = self._named(table)
        naming = np.flatnonzero(np.diff(weights.indptr))
        pull = weights[naming] @ np.log(self._odds(names, _NAME_SHARES))
        by_city[naming] *= np.exp(pull - pull.max(axis=1, keepdims=True))
        by_city /= by_city.sum(axis=1, keepdims=True)
        has_places = np.diff(profiles.indptr) + np.diff(weights.indptr) > 0
        return Scored(by_city, has_places | is_telling[own])

    def _odds(self, named: Sparse, shares: dict[str, float]) -> Floats:
        """For each row of named cities, how many times likelier it makes each city."""
        odds = np.empty(named.shape, np.float32)
        odds[:] = (1 - sum(shares.values()) * named.sum(axis=1))[:, None]
        for level, share in shares.items():
            areas = self._areas[level]
            by_area = scale_columns(areas.summed(named), share / areas.prior).toarray()
            odds += by_area.take(areas.of_city, axis=1)
        return odds

    def _profiles(self, table: UserTable) -> Sparse:
        meanings = map(place_names(load_gazetteer(self.host)).of_profile, table.locations)
        return self._atlas.spread(list(meanings)).over(self.prior)

    def _named(self, table: UserTable) -> tuple[list[str], Sparse, Sparse]:
        """The names that count, their weight for each user, and where their writers live."""
        names = Names.of(
            table.names.vocabulary, place_names(load_gazetteer(self.host)), self._atlas
        )
        trust = NameTrust.starting({}).of(names, np.zeros(len(names.keys)))
        kept = np.flatnonzero(trust >= _LEAST_TRUST)
        counts = table.names.counts[:, kept]
        # Who names many places writes of the world, and so says less of their home by each.
        weights = with_values(counts, 1 + np.log(counts.data) / 2)
        weights = scale_rows(weights, np.diff(counts.indptr).clip(1) ** -0.3)
        cities = scale_rows(names.spread.over(self.prior), trust)[kept]
        return [names.keys[key] for key in kept.tolist()], weights, cities

    def _given_language(self, lang: str) -> Floats:
        if lang == UNDETERMINED:
            return self.prior
        writers, foreign = _writers()[lang], _ENGLISH_ANYWHERE if lang == "en" else _ANYWHERE
        countries = self._areas["country"]
        shares = np.array([writers.get(area.id, 0) + foreign for area in countries.listed])
        odds = self.prior * shares[countries.of_city]
        return np.asarray(odds / odds.sum(), np.float32)

    def evidence(self, table: UserTable, cities: Indices) -> list[Record]:
        keys, weights, names = self._named(table)
        by_name = np.log(self._odds(names, _NAME_SHARES))
        by_profile = np.log(self._odds(self._profiles(table), _PROFILE_SHARES))
        found = []
        for row, city in enumerate(cities):
            own = weights[[row]]
            places = [*(keys[key] for key in own.indices), table.locations[row]]
            support = np.append(own.data * by_name[own.indices, city], by_profile[row, city])
            found.append({"words": [], "places": strongest(places, support), "contacts": []})
        return found

    def summary(self, lang: str) -> Record:
        return {}

    def public(self, homes: Homes) -> Untrained:
        return self

    def content(self) -> dict[str, Any]:
        return {}


@cache
def _writers() -> dict[str, dict[str, float]]:
    """For each language, its share of what each country writes, from CLDR's census figures."""
    from babel.core import get_global

    found: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for country, languages in get_global("territory_languages").items():
        weights = {
            tag: facts["population_percent"] * (1 if facts["official_status"] else _UNOFFICIAL)
            for tag, facts in languages.items()
        }
        for tag, weight in weights.items():
            if weight and (lang := language_code(tag)):
                found[lang][country] += weight / sum(weights.values())
    return found
