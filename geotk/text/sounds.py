"""How a name sounds, roughly, whatever its script."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from anyascii import anyascii

from geotk.text.spelling import name_key, script_of

ANY_SCRIPT = "LATIN"  # Every script borrows names from it, and few from any other.
# Where a letter, in a foreign name, sounds otherwise than anyascii spells it.
_LETTERS = {
    "b": "ב",
    "p": "פף",
    "k": "ךқ",
    "n": "ंংਂંଂంಂംံငង",
    "s": "சစ",
    "sh": "चछচছચచಚചճ",
    "t": "သ",
    "a": "אاအ",
    "v": "ভ",
    # Burmese marks whose code points differ between Unicode and the Zawgyi encoding.
    "": "ေ္်ျြွှ့း႔႕",
}
_OVERRIDES = {ord(char): sound for sound, chars in _LETTERS.items() for char in chars}
# Applied in order. Scripts disagree on voicing, on aspiration, and on v, w and u.
_RULES = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        (r"shch|t?sch|t?ch+|d?zh|dj|t+[sz]|c(?=[eiy])", "s"),
        ("x", "ks"),
        ("ou", "u"),
        (r"(?<=[^\n])h", ""),
        ("n[gk]", "n"),
    )
]
_MERGED = str.maketrans("bfdgcqjzvwy", "pptkkkssuui")
_CONSONANT_CLASSES = str.maketrans("l", "r", "aeiouh")
_REPEATS = re.compile(r"([a-z])\1+")
# How English says what it spells, which is what transliterations of its names follow.
_SPOKEN = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        ("g(?=[eiy])", "j"),
        ("igh", "ai"),
        ("i([^aeiou])e(?=s?$|[^aeiou][aeiou])", r"ai\1"),
        ("(?<=..[^aeiou])e(?=s?$)", ""),
        ("e[aey]", "i"),
        ("oo", "u"),
    )
]
_SILENT = re.compile("(?<=[aeiou])(?:gh|r(?![aeiouy]))")


class Sound(NamedTuple):
    key: str  # Its consonants, which tend to survive transliteration.
    letters: str


class _Latin(dict[int, str]):
    """A table for str.translate that works out each character when it is first met."""

    def __missing__(self, code: int) -> str:
        is_spelt = script_of(chr(code)) != "CJK"
        self[code] = name_key(anyascii(chr(code))) if is_spelt else ""
        return self[code]


_LATIN = _Latin(_OVERRIDES | {ord("\n"): "\n"})


def sounds_of(keys: Sequence[str]) -> list[Sound]:
    """Of name keys. They are joined into one text, which is far faster than one at a time."""
    text = "\n".join(keys).translate(_LATIN)
    for pattern, sound in _RULES:
        text = pattern.sub(sound, text)
    letters = _REPEATS.sub(r"\1", text.translate(_MERGED))
    consonants = _REPEATS.sub(r"\1", letters.translate(_CONSONANT_CLASSES))
    pairs = zip(consonants.split("\n"), letters.split("\n"), strict=True)
    # So few consonants fit too many names, unless the first letter goes with them.
    return [
        Sound(key if len(key) > 2 else f"{whole[:1]}-{key}", whole) for key, whole in pairs if keys
    ]


def pronunciations(key: str) -> set[str]:
    """A key as it is spelt and, if it may be English, as it is said."""
    said = key
    if key.isascii():
        for pattern, sound in _SPOKEN:
            said = pattern.sub(sound, said)
    return {key, said, _SILENT.sub("", said)}
