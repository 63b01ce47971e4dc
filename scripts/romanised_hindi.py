"""Hindi words as people type them in Latin letters, each spelling with a rough share."""

import math
import re
import unicodedata
from itertools import product

type Spellings = dict[str, float]

_USUAL = 0.7  # The share of the first of two spellings, written "usual/other" below.
_CONSONANTS = dict(
    zip(
        "कखगघङचछजझञटठडढणतथदधनपफबभमयरलवशषसह",
        "k kh g gh n ch ch/chh j jh n t th d dh n t th d dh n p f/ph b bh m y r l w/v sh sh s h".split(),  # noqa: E501, SIM905
        strict=True,
    )
)
_DOTTED = {"ज": "z/j", "ड": "d/r", "ढ": "dh/rh"}
_VOWELS = {
    "अ": "a",
    "आ": "aa/a",
    "ा": "a/aa",
    "इि": "i",
    "ईी": "i/ee",
    "उु": "u",
    "ऊू": "u/oo",
    "ऋृ": "ri",
    "एेॅ": "e",
    "ऐै": "ai/e",
    "ओोऑॉ": "o",
    "औौ": "au/o",
}
_VOWEL_OF = {letter: spelling for letters, spelling in _VOWELS.items() for letter in letters}
_SYLLABLE = re.compile(
    f"(?:([{''.join(_CONSONANTS)}])(़)?(्)?|(?=[अ-औ]))([{''.join(_VOWEL_OF)}])?([ंँ])?"
)
_INHERENT = "ə"


def spellings(word: str) -> Spellings:
    """Empty for a word that is not wholly in Devanagari."""
    word = unicodedata.normalize("NFD", word)
    syllables = [found for found in _SYLLABLE.finditer(word) if found[0]]
    if not syllables or "".join(found[0] for found in syllables) != word:
        return {}
    options = [_options(sound) for sound in _sounds(syllables)]
    if math.prod(map(len, options)) > 64:
        return {}
    shares: Spellings = {}
    for choice in product(*options):
        spelling = "".join(letters for letters, _ in choice)
        shares[spelling] = shares.get(spelling, 0) + math.prod(share for _, share in choice)
    return shares


def _options(sound: str) -> list[tuple[str, float]]:
    usual, slash, other = sound.replace(_INHERENT, "a").partition("/")
    return [(usual, _USUAL), (other, 1 - _USUAL)] if slash else [(usual, 1.0)]


def _sounds(syllables: list[re.Match[str]]) -> list[str]:
    parts = []
    for number, found in enumerate(syllables):
        letter, dot, halt, sign, nasal = found.groups()
        is_last = number == len(syllables) - 1
        consonant = (dot and _DOTTED.get(letter)) or _CONSONANTS.get(letter, "")
        vowel = _VOWEL_OF[sign] if sign else "" if halt else _INHERENT
        if number and not letter and sign in "एईआ":  # A glide between vowels: liye, gayi.
            consonant = "y/"
        if is_last and letter and sign in ("ा", "ी"):  # Never doubled at the end of a word.
            vowel = vowel[0]
        ending = "" if not nasal else "/n" if is_last else "n"
        parts.append([consonant, vowel, "/in" if ending == "/n" and sign == "े" else ending])
    _drop_unspoken_vowels(parts)
    return [sound for part in parts for sound in part]


def _drop_unspoken_vowels(parts: list[list[str]]) -> None:
    """The inherent vowel is silent at the end of a word, and between two spoken syllables."""
    for index in range(len(parts) - 1, 0, -1):
        _, vowel, nasal = parts[index]
        is_last = index == len(parts) - 1
        if vowel == _INHERENT and not nasal:
            if is_last:
                parts[index][1] = ""
            elif parts[index - 1][1] and all(parts[index + 1][:2]):
                parts[index][1] = "/a"
