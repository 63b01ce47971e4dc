"""Place names in posts and profiles, as evidence of where their author lives."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain
from operator import add

from geotk.geo.containment import contains
from geotk.geo.gazetteer import load_gazetteer
from geotk.geo.matching import Candidate, candidates
from geotk.geo.place import Form, Kind
from geotk.text.language_codes import UNDETERMINED
from geotk.text.spelling import is_unspaced, name_key

_MAIN_PROMINENCE, _OTHER_PROMINENCE = 4.0, 5.5
_LONGEST_UNSPACED_NAME = 8
_MAX_CANDIDATES = 12
_WIDE_KINDS = (Kind.CONTINENT, Kind.SEA, Kind.RIVER)


@cache
def _keys() -> frozenset[str]:
    """Names worth looking for in text that has no capitals to mark them."""
    keys = load_gazetteer().indexes[0].prominent_keys(_MAIN_PROMINENCE, _OTHER_PROMINENCE)
    return frozenset(key for key in keys if len(key) > 1 + key.isascii())


@lru_cache(maxsize=500_000)
def _key(token: str) -> str:
    return name_key(token.partition("'")[0])


def names_in(tokens: Sequence[str]) -> dict[str, int]:
    """The keys of gazetteer names among the tokens, alone or two or three in a row."""
    keys = list(map(_key, tokens))
    pairs = list(map(add, keys, keys[1:]))
    runs = [key for key in (*pairs, *map(add, pairs, keys[2:])) if len(key) > 6]
    inside = (
        key[start : start + size]
        for key in keys
        if not key.isascii() and is_unspaced(key)
        for size in range(2, _LONGEST_UNSPACED_NAME + 1)
        for start in range(len(key) - size + 1)
        if size < len(key)
    )
    return Counter(filter(_keys().__contains__, chain(keys, runs, inside)))


def places_named(key: str) -> list[Candidate]:
    named = load_gazetteer().embedded.named(key)
    found = [
        Candidate(place, place.prominence - (form is not Form.MAIN))
        for place, form in named
        if place.kind not in _WIDE_KINDS and place.prominence >= _MAIN_PROMINENCE
    ]
    return found[:_MAX_CANDIDATES]


@lru_cache(maxsize=100_000)
def places_of_profile(location: str) -> list[Candidate]:
    """The places that a profile's location, such as "Athens, GA", may mean."""
    gazetteer = load_gazetteer().embedded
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
