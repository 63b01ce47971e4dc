"""Place names in posts and profiles, as evidence of where their author lives."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain, filterfalse, repeat
from operator import add, itemgetter

from geotk.gazetteer.containment import contains
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.matching import Candidate, candidates
from geotk.gazetteer.place import Form, Kind
from geotk.text.language_codes import UNDETERMINED
from geotk.text.spelling import is_unspaced, name_key
from geotk.text.tokens import tokens

_MAIN_PROMINENCE, _OTHER_PROMINENCE = 4.0, 5.5
_LONGEST_UNSPACED_NAME = 8
_MAX_CANDIDATES = 12
_WIDE_KINDS = (Kind.CONTINENT, Kind.SEA, Kind.RIVER)


@cache
def _keys(gazetteer: Gazetteer) -> frozenset[str]:
    """Names worth looking for in text that has no capitals to mark them."""
    keys = gazetteer.indexes[0].prominent_keys(_MAIN_PROMINENCE, _OTHER_PROMINENCE)
    return frozenset(key for key in keys if len(key) > 1 + key.isascii())


@lru_cache(maxsize=200_000)
def _read(gazetteer: Gazetteer, piece: str) -> tuple[list[str], list[str]]:
    """The keys of a piece's tokens, and those of the names inside any that join their words."""
    keys = [name_key(token.partition("'")[0]) for token in tokens(piece)]
    inside: list[str] = []
    for key in filterfalse(str.isascii, keys):
        if is_unspaced(key):
            parts = list(key)
            for size in range(2, min(_LONGEST_UNSPACED_NAME + 1, len(key))):
                parts = list(map(add, parts, key[size - 1 :], strict=False))
                inside += filter(_keys(gazetteer).__contains__, parts)
    return keys, inside


def names_in(gazetteer: Gazetteer, pieces: Sequence[str]) -> dict[str, int]:
    """The keys of gazetteer names in plain text, given as the pieces between its spaces."""
    found = list(map(_read, repeat(gazetteer), pieces))
    keys, inside = (list(chain.from_iterable(map(itemgetter(side), found))) for side in (0, 1))
    pairs, is_known = list(map(add, keys, keys[1:], strict=False)), _keys(gazetteer).__contains__
    runs = [
        k
        for k in filter(is_known, chain(pairs, map(add, pairs, keys[2:], strict=False)))
        if len(k) > 6
    ]
    return dict(Counter(chain(filter(is_known, keys), runs, inside)))


def places_named(gazetteer: Gazetteer, key: str) -> list[Candidate]:
    named = gazetteer.embedded.named(key)
    found = [
        Candidate(place, place.prominence - (form is not Form.MAIN))
        for place, form in named
        if place.kind not in _WIDE_KINDS and place.prominence >= _MAIN_PROMINENCE
    ]
    return found[:_MAX_CANDIDATES]


@lru_cache(maxsize=100_000)
def places_of_profile(gazetteer: Gazetteer, location: str) -> list[Candidate]:
    """The places that a profile's location, such as "Athens, GA", may mean."""
    gazetteer = gazetteer.embedded
    parts = [
        part for part in re.split(r"\s*(?:[,;|/•·，、]| - )\s*", location[:200]) if part.strip()
    ]
    readings = [found for part in parts if (found := candidates(gazetteer, part, UNDETERMINED))]
    if not readings and " " in location.strip():
        readings = [
            candidates(gazetteer, part, UNDETERMINED) for part in location.strip().rsplit(" ", 1)
        ]
    if not readings or not all(readings):
        return []
    for inner, outer in zip(readings, [*readings[1:], readings[0]], strict=True):
        if nested := [c for c in inner if any(contains(o.place, c.place) for o in outer[:5])]:
            return nested[:_MAX_CANDIDATES]
    return readings[0][:_MAX_CANDIDATES]
