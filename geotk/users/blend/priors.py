"""How likely each city is before anything but a user's language is known."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from geotk.users.blend.geography import Geography
from geotk.users.matrices import Floats
from geotk.users.numbering import Indices
from geotk.users.words.selection import POOLED


@dataclass(frozen=True)
class Priors:
    geography: Geography
    people: Floats  # Each city's share of the population.
    homes: dict[str, Indices]  # For each language, its training users in each city.
    given: dict[str, Floats] = field(default_factory=dict)  # Files of format 1 hold their own.
    _shares: dict[str, Floats] = field(default_factory=dict, init=False)
    _smoothed: dict[str, Floats] = field(default_factory=dict, init=False)

    @cached_property
    def sizes(self) -> Indices:
        return np.asarray(sum(self.homes.values()))

    @property
    def pooled(self) -> Floats:
        return self.of(POOLED)

    def of(self, lang: str) -> Floats:
        """A language backs off to all users, and all users to the population."""
        lang = lang if lang in self.homes else POOLED
        if lang in self.given:
            return self.given[lang]
        if lang not in self._shares:
            is_pool = lang == POOLED
            users, wider = (self.sizes, self.people) if is_pool else (self.homes[lang], self.pooled)
            countries = self.geography.countries
            expected = np.bincount(countries, wider)
            lifts = _backed_off(np.bincount(countries, users), expected) / expected
            self._shares[lang] = _backed_off(users, wider * lifts[countries])
        return self._shares[lang]

    def at_scales(self, lang: str) -> Floats:
        """Each city's share, then that of its surroundings under each kernel."""
        lang = lang if lang in self.homes else POOLED
        if lang not in self._smoothed:
            own = self.of(lang).astype(np.float32)
            self._smoothed[lang] = np.array([own, *(k @ own for k in self.geography.kernels)])
        return self._smoothed[lang]

    def country_lifts(self) -> Floats:
        """For each city, how many times more of the users than of all people its country has."""
        countries = self.geography.countries
        lifts = np.bincount(countries, self.pooled) / np.bincount(countries, self.people)
        return np.asarray(lifts[countries])


def _backed_off(users: Indices | Floats, wider: Floats) -> Floats:
    """Witten and Bell's rule: a new place is as likely as new places have been so far."""
    novelties = max(int(np.count_nonzero(users)), 1)
    return np.asarray((users + novelties * wider) / (users.sum() + novelties))
