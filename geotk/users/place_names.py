"""Place names in posts and profiles, as evidence of where their author lives."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain
from operator import add
from typing import NamedTuple

from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.place import Form, Kind, Place
from geotk.places.geocode.everyday_words import surprise
from geotk.places.geocode.locator import Locator
from geotk.text.spelling import is_unspaced, name_key
from geotk.text.tokens import tokens

type Meanings = Sequence[tuple[Place, float]]  # What a name may mean, and how likely each is.

PROFILE_TRUST = 0.7  # Before any is checked: most who name a place in their profile live there.
# For each of a name's traits, its weight in the log odds that one who writes the name lives there.
STARTING_TRAITS = (-1.5, 1.5, 0, 0, -0.5, 0, -0.5, 0)

_MAIN_PROMINENCE, _OTHER_PROMINENCE = 4.0, 5.5
_ALL_PLACES = 10.5  # The prominence of all places together.
_LONGEST_UNSPACED_NAME = 8
_SHORTEST_JOINED_NAME = 7
_MAX_MEANINGS = 12
_WIDE_KINDS = (Kind.CONTINENT, Kind.SEA, Kind.RIVER)


class Name(NamedTuple):
    meanings: Meanings
    traits: tuple[float, ...]


class PlaceNames:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self.read = lru_cache(maxsize=100_000)(self._read)
        self._keys_of = lru_cache(maxsize=200_000)(self._find_keys)

    def _known(self, keys: Iterable[str]) -> list[str]:
        """Those that are worth taking for names in text that has no capitals to mark them."""
        return self._gazetteer.index.prominent_among(keys, _MAIN_PROMINENCE, _OTHER_PROMINENCE)

    def _find_keys(self, piece: str) -> Sequence[str]:
        if piece.isascii() and piece.isalpha():
            return (piece,)
        keys = [name_key(token.partition("'")[0]) for token in tokens(piece)]
        for key in [key for key in keys if not key.isascii() and is_unspaced(key)]:
            sizes = range(2, min(_LONGEST_UNSPACED_NAME + 1, len(key)))
            keys += self._known(key[i : i + n] for n in sizes for i in range(len(key) - n + 1))
        return keys

    def among(self, pieces: Sequence[str]) -> dict[str, int]:
        """The keys of the names in plain text, given as the pieces between its spaces.

        Words, pairs and triples are looked up in bulk. `matching.find_names` also undoes
        inflections and gives spans, but takes over ten times as long.
        """
        keys = list(chain.from_iterable(map(self._keys_of, pieces)))
        pairs = list(map(add, keys, keys[1:], strict=False))
        runs = self._known(chain(pairs, map(add, pairs, keys[2:], strict=False)))
        counts = Counter(keys)
        words = {key: counts[key] for key in self._known(counts) if len(key) > 1 + key.isascii()}
        return words | Counter(key for key in runs if len(key) >= _SHORTEST_JOINED_NAME)

    def _read(self, key: str) -> Name:
        fits = [
            (named.place.prominence - (named.form is not Form.MAIN), named)
            for named in self._gazetteer.named(key)[:_MAX_MEANINGS]
            if named.place.kind not in _WIDE_KINDS and named.place.prominence >= _MAIN_PROMINENCE
        ]
        if not fits:
            return Name((), (1, -5, 0, 0, 0, 0, 0, 0))
        weights = [10 ** (0.7 * fit) for fit, _ in fits]
        fit, best = max(fits, key=lambda pair: pair[0])
        traits = (
            1,
            min(fit + surprise(key) - _ALL_PLACES, 1),  # Whether the place accounts for the word.
            fit - 5,
            best.place.kind is Kind.PROVINCE,
            best.place.kind is Kind.COUNTRY,
            best.place.kind is Kind.CITY,
            best.form is not Form.MAIN,
            math.log(len(key) / 6),
        )
        places = [named.place for _, named in fits]
        return Name([(p, w / sum(weights)) for p, w in zip(places, weights, strict=True)], traits)

    @cached_property
    def _locator(self) -> Locator:
        return Locator(self._gazetteer)

    def of_profile(self, location: str | None) -> Meanings:
        """The places that a profile's location, such as "Athens, GA", may mean."""
        if not location or not (found := self._locator.locate(location)).place:
            return ()
        return [pair for pair in found.ranked[:_MAX_MEANINGS] if pair[0].kind not in _WIDE_KINDS]


@cache
def place_names(gazetteer: Gazetteer) -> PlaceNames:
    """By the embedded gazetteer alone, so that a model does the same on every machine."""
    return PlaceNames(gazetteer.embedded)
