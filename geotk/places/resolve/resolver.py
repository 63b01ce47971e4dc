"""Which place each toponym of a document means, judged together."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

import numpy as np

from geotk.errors import UsageError
from geotk.gazetteer.distance import NEAR_KM, distance_km
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.matching import Candidate, candidates, demonym_candidates
from geotk.gazetteer.place import Kind, Place
from geotk.places.mention import Mention, Text
from geotk.places.resolve.affinity import WORLD_POPULATION, Affinity, Matrix
from geotk.places.resolve.neighbours import is_dateline, nestings, stated_kind
from geotk.text.spelling import name_key

_MAX_CANDIDATES = 40
_MAX_NAMES_TOGETHER = 40  # Longer documents are judged in stretches, which keeps the cost linear.
_UNLISTED_FIT = 2.0  # How prominent a namesake that the gazetteer lacks is taken to be.
_NESTED_ODDS, _LISTED_ODDS = 100.0, 3.0
_AGREEMENT_BONUS = 1.5
_DATELINE_WEIGHT = 3.0
_NEAR_KM, _NEAR_ODDS, _COUNTRY_ODDS = 150.0, 2e4, 2e3
_LANGUAGE_ODDS = 8.0
_ROUNDS = 3


@dataclass(frozen=True)
class Bias:
    """What the user knows about where the texts come from."""

    near: tuple[float, float] | None = None
    countries: frozenset[str] = frozenset()

    @classmethod
    def of(
        cls, gazetteer: Gazetteer, near: tuple[float, float] | None, codes: Sequence[str]
    ) -> Bias:
        countries = frozenset("GB" if code.upper() == "UK" else code.upper() for code in codes)
        if unknown := [c for c in countries if "." in c or not gazetteer.area(c)]:
            raise UsageError(f"--country: {unknown[0]!r} is not a two-letter country code")
        return cls(near, countries)


@dataclass(frozen=True)
class Resolution:
    """Candidates with their probabilities, best first; what is left over is "none of these"."""

    ranked: list[tuple[Place, float]] = field(default_factory=list)
    is_listed: bool = False

    @property
    def place(self) -> Place | None:
        return self.ranked[0][0] if self.is_listed else None

    @property
    def probability(self) -> float:
        """That the right place is within 161 km of the chosen one, or is indeed not listed."""
        if not (best := self.place):
            return 1.0
        points = np.array([(place.lat, place.lon, share) for place, share in self.ranked])
        near = distance_km(best.lat, best.lon, points[:, 0], points[:, 1]) <= NEAR_KM
        return float(points[near, 2].sum())


@dataclass
class _Name:
    """The mentions of a document that are taken to mean one place."""

    places: list[Place]
    odds: Matrix
    unlisted: float = 10**_UNLISTED_FIT
    weight: float = 1.0


class Resolver:
    def __init__(self, gazetteer: Gazetteer, bias: Bias) -> None:
        self._gazetteer = gazetteer
        self._bias = bias
        self._affinity = Affinity(gazetteer)
        self._prior = lru_cache(maxsize=20_000)(self._find_prior)

    def resolve(self, text: Text, mentions: Sequence[Mention]) -> list[Resolution]:
        spelt = [
            (m.span.of(text.text), m.english, m.is_demonym, stated_kind(text, m.span))
            for m in mentions
        ]
        own = [_Name(*self._prior(text.lang, *key)) for key in spelt]
        senses: list[tuple[object, ...]] = [(name_key(s[0]), *s[2:]) for s in spelt]
        nested = list(nestings(text.text, mentions))
        unchanged = [_Name(name.places, name.odds) for name in own]
        qualified: dict[object, int] = {}
        for inner, outer, in_list in nested:
            if self._nest(own[inner], own[outer], unchanged[inner], unchanged[outer], in_list):
                for index, other in ((inner, outer), (outer, inner)):
                    qualified.setdefault(senses[index], index)
                    if index == inner:
                        senses[index] = (*senses[index], name_key(spelt[other][0]))
        # One sense in a discourse: a bare Portland is the Portland that the text first placed.
        leaders: dict[object, int] = {}
        groups = [leaders.setdefault(s, qualified.get(s, i)) for i, s in enumerate(senses)]
        if mentions and is_dateline(text.text, mentions[0].span):
            own[groups[0]].weight = _DATELINE_WEIGHT
        order = [index for index in dict.fromkeys(groups) if own[index].places]
        resolved: dict[int, Resolution] = {}
        stretches = -(-len(order) // _MAX_NAMES_TOGETHER)
        for stretch in np.array_split(order, stretches) if order else ():
            indices = stretch.tolist()
            resolved.update(zip(indices, self._judge([own[i] for i in indices]), strict=True))
        return [resolved.get(group, Resolution()) for group in groups]

    def _find_prior(
        self, lang: str, name: str, english: str | None, is_demonym: bool, kind: Kind | None
    ) -> tuple[list[Place], Matrix]:
        if is_demonym:
            found = demonym_candidates(self._gazetteer, english or name)
        else:
            found = candidates(self._gazetteer, name, lang, kind)
            if english and english != name:
                found = _agreed(found, candidates(self._gazetteer, english, "en", kind))
        if not found:
            return [], np.zeros(0)
        places = [place for place, _ in found]
        odds = 10.0 ** np.array([fit for _, fit in found])
        spoken = _speakers(lang)
        odds *= [
            1 + _LANGUAGE_ODDS * spoken.get(place.country, 0.3 * (not place.country))
            for place in places
        ]
        odds *= self._bias_odds(places)
        kept = np.argsort(-odds, kind="stable")[:_MAX_CANDIDATES]
        return [places[i] for i in kept], odds[kept]

    def _bias_odds(self, places: list[Place]) -> Matrix:
        inside = np.array([place.country in self._bias.countries for place in places])
        odds = 1.0 + _COUNTRY_ODDS * inside
        if self._bias.near:
            lat, lon, radius = np.array([(p.lat, p.lon, p.radius_km) for p in places]).T
            km = np.maximum(distance_km(*self._bias.near, lat, lon) - radius, 0)
            odds += _NEAR_ODDS * np.exp(-km / _NEAR_KM) + 30 * np.exp(-km / (5 * _NEAR_KM))
        # No local namesake outranks a country: in a Texan paper, China is still China.
        is_country = np.array([place.kind is Kind.COUNTRY for place in places])
        return np.asarray(np.maximum(odds, is_country * odds.max() / 100))

    def _nest(
        self, inner: _Name, outer: _Name, bare: _Name, bare_outer: _Name, in_list: bool
    ) -> bool:
        """Favour the readings in which one place lies in the other; tell whether those win."""
        if not outer.places:
            return False
        strength = _LISTED_ODDS if in_list else _NESTED_ODDS
        factors = strength * np.array(
            [[self._affinity.containment(o, i) for o in outer.places] for i in inner.places]
        ).reshape(len(inner.places), len(outer.places))
        outer_shares = bare_outer.odds / bare_outer.odds.sum()
        inner_gain = factors @ outer_shares
        best = outer.places[0]
        if not in_list and best.kind is Kind.PROVINCE and not inner_gain.any():
            inner.unlisted *= WORLD_POPULATION / max(best.population, 1e6)
        if not inner_gain.any():
            return False
        inner.odds = inner.odds * (1 + inner_gain)
        outer.odds = outer.odds * (1 + bare.odds / bare.odds.sum() @ factors)
        return bool(inner_gain[inner.odds.argmax()])

    def _judge(self, names: list[_Name]) -> list[Resolution]:
        """Belief propagation: each name hears what the others believe without its own voice."""
        places = [place for name in names for place in name.places]
        owner = np.repeat(np.arange(len(names)), [len(name.places) for name in names])
        starts = np.searchsorted(owner, np.arange(len(names)))
        prior = np.concatenate([name.odds for name in names])
        unlisted = np.array([name.unlisted for name in names])
        support = np.ones(len(places))
        if len(names) > 1:
            affinity = self._affinity.between(places)
            voices = np.array([name.weight for name in names]) * (
                owner[:, None] != np.arange(len(names))
            )
            heard = np.ones((len(places), len(names)))
            for _ in range(_ROUNDS):
                weighted = heard * voices
                rest = np.maximum(weighted.sum(axis=1, keepdims=True) - weighted, 0)
                beliefs = (
                    prior[:, None] * (1 + rest) / (1 + voices.sum(axis=1, keepdims=True) - voices)
                )
                beliefs /= (np.add.reduceat(beliefs, starts) + unlisted[:, None])[owner]
                heard = np.add.reduceat(affinity * beliefs[:, owner].T, starts, axis=1)
            support = (0.25 + (heard * voices).sum(axis=1)) / (1 + voices.sum(axis=1))
        return [
            _resolution(name, odds)
            for name, odds in zip(names, np.split(prior * support, starts[1:]), strict=True)
        ]


def _resolution(name: _Name, odds: Matrix) -> Resolution:
    shares = odds / (odds.sum() + name.unlisted)
    ranked = [(name.places[i], float(shares[i])) for i in np.argsort(-shares, kind="stable")]
    return Resolution(ranked, is_listed=bool(odds.max() > name.unlisted))


def _agreed(source: list[Candidate], english: list[Candidate]) -> list[Candidate]:
    """The candidates of both forms of a name, with those that fit both moved up.

    Where they share none, the translation or the alignment is likelier to be wrong than the text.
    """
    fits = dict(source)
    doubt = _AGREEMENT_BONUS * bool(source and fits.keys().isdisjoint(dict(english)))
    for place, fit in english:
        fits[place] = max(fit, fits[place]) + _AGREEMENT_BONUS if place in fits else fit - doubt
    return list(map(Candidate._make, fits.items()))


@cache
def _speakers(lang: str) -> dict[str | None, float]:
    """The share of each country's people who speak the language, where it is official (CLDR)."""
    from babel.core import get_global

    return {
        country: info["population_percent"] / 100
        for country, languages in get_global("territory_languages").items()
        for code, info in languages.items()
        if code.partition("_")[0] == lang and info["official_status"]
    }
