"""The gazetteer's names that a misspelt one may stand for."""

from functools import cache, lru_cache

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from geotk.gazetteer.lookup import Gazetteer
from geotk.text.spelling import name_key

_TWO_EDITS_LETTERS = 8
_MAX_RESPELLINGS = 8
_BLOCK = 128  # An alphabet lies within so many code points.


class Respeller:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._keys_in = lru_cache(1000)(lambda province: gazetteer.keys(within=province))

    def one_edit(self, key: str) -> list[str]:
        """Trying each of a few hundred edits is quicker than comparing with a million names."""
        cuts = [(key[:at], key[at:]) for at in range(len(key) + 1)]
        alphabet = _alphabet(ord(key[0]) // _BLOCK)
        edited = [head + letter + tail for head, tail in cuts for letter in alphabet]
        cuts.pop()
        edited += [head + letter + tail[1:] for head, tail in cuts for letter in alphabet]
        edited += [head + tail[1:] for head, tail in cuts]
        edited += [head + tail[1::-1] + tail[2:] for head, tail in cuts]
        return sorted(set(self._gazetteer.index.prominent_among(edited, 0, 0)) - {key})

    def in_province(self, key: str, province: str) -> dict[str, int]:
        """Names with their number of edits: two in a long name, and imported names too."""
        most = 1 + (len(key) >= _TWO_EDITS_LETTERS)
        if most == 1 and not self._gazetteer.imports:
            return {}
        keys = self._keys_in(province)
        found = extract(key, keys, scorer=OSA.distance, score_cutoff=most, limit=_MAX_RESPELLINGS)
        return {other: edits for other, edits, _ in found if edits}


@cache
def _alphabet(block: int) -> list[str]:
    keys = {name_key(chr(code)) for code in range(block * _BLOCK, (block + 1) * _BLOCK)}
    return sorted(key for key in keys if len(key) == 1 and key.isalpha())
