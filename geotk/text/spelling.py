"""Spelling differences that should not keep two forms of a word or name apart."""

import re
import unicodedata
from functools import cache
from typing import Any

from anyascii import anyascii

_ARABIC_MARKS = [*range(0x0610, 0x061B), *range(0x064B, 0x0660), 0x0670, 0x0640]
_ARABIC_LETTERS = {
    "ا": "أإآٱٲٳ",
    "ي": "ىیېےۍئ",
    "و": "ؤۆۇۈۋ",
    "ه": "ةۀہۃھە",
    "ك": "کڪگګ",
    "ب": "پ",
    "ج": "چ",
    "ز": "ژ",
    "ف": "ڤڨ",
}
_ARABIC: dict[int, str | None] = dict.fromkeys(_ARABIC_MARKS) | {
    ord(variant): plain for plain, variants in _ARABIC_LETTERS.items() for variant in variants
}
_STRETCHED_ARABIC = re.compile(r"([\u0621-\u064a])\1{2,}")


def normalise_arabic(text: str) -> str:
    """Drop diacritics and tatweel, unify letter forms, and shorten stretched letters."""
    return _STRETCHED_ARABIC.sub(r"\1", text.translate(_ARABIC))


class _NameLetters(dict[int, str]):
    """A table for str.translate that works out each character when it is first met."""

    def __missing__(self, code: int) -> str:
        plain = chr(code).casefold()
        self[code] = "".join(map(_name_letter, plain))
        return self[code]


def _name_letter(char: str) -> str:
    script = script_of(char)
    if unicodedata.category(char)[0] not in "LMN" or script in ("COMBINING", "MODIFIER"):
        return ""
    if script == "LATIN":
        return "".join(filter(str.isalpha, anyascii(char))).lower()
    if script in ("CYRILLIC", "GREEK", "HEBREW"):
        return "" if unicodedata.combining(char) else unicodedata.normalize("NFD", char)[0]
    if script == "CJK":
        return str(_to_simplified().convert(char))
    return char.translate(_ARABIC)


@cache
def _to_simplified() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


_NAME_LETTERS = _NameLetters()


def name_key(name: str) -> str:
    """A name without case, accents, spaces or punctuation, and Chinese in simplified script.

    Imported gazetteers store these keys, so a change here is a change of their format.
    """
    return unicodedata.normalize("NFKC", name).translate(_NAME_LETTERS)


_KE = "ケヶヵが"  # Japanese names write one particle in any of these.
_KE_VARIANT = re.compile(f"[{_KE}]")


def other_spellings(key: str) -> list[str]:
    """Keys that differ from this one only as writers do, which `name_key` keeps apart."""
    if key.isascii() or not _KE_VARIANT.search(key):
        return []
    return [other for letter in _KE if (other := _KE_VARIANT.sub(letter, key)) != key]


def is_lower_case(word: str) -> bool:
    """Georgian letters count as small ones, but no name in that script has a capital."""
    return word.islower() and script_of(word[0]) != "GEORGIAN"


@cache
def script_of(char: str) -> str:
    """The first word of the character's Unicode name: LATIN, CYRILLIC, ARABIC, CJK, HANGUL..."""
    return unicodedata.name(char, "").partition(" ")[0].partition("-")[0]


_UNSPACED = {"CJK", "HANGUL", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR"}


def is_unspaced(word: str) -> bool:
    """Whether the word's script joins words, or as Korean does, a word and its particles."""
    return script_of(word[0]) in _UNSPACED


_DIGRAPHS = re.compile(r"shch|tch|sch|[cdgkpstz]h|dzh?|dj|t[sz]|ck|c(?=[eiy])|x")
_DIGRAPH_SOUNDS = {"kh": "k", "gh": "k", "ph": "p", "th": "t", "dh": "t", "ck": "k", "x": "ks"}
_CONSONANT_CLASSES = str.maketrans("bfcgqdzjl", "ppkkktssr", "aeiouyhwv")
_ALIKE = str.maketrans("wyjcq", "viikk")


def romanised(name: str) -> str:
    """The key of a name in Latin letters."""
    return name_key(anyascii(name))


def sound_key(name: str) -> str:
    """The rough consonants of a name, which tend to survive transliteration between scripts."""
    consonants = _DIGRAPHS.sub(lambda found: _DIGRAPH_SOUNDS.get(found[0], "s"), romanised(name))
    return re.sub(r"(.)\1+", r"\1", consonants.translate(_CONSONANT_CLASSES))


def sound_likeness(one: str, other: str) -> float:
    """How alike two names in any scripts sound, from 0 to 1."""
    from rapidfuzz.distance.Indel import normalized_similarity

    letters = normalized_similarity(
        *(name_key(anyascii(n)).translate(_ALIKE) for n in (one, other))
    )
    return (letters + normalized_similarity(sound_key(one), sound_key(other))) / 2
