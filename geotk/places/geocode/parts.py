"""A place string cut into parts, as commas and the like divide it, and each part into words."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex

from geotk.gazetteer.generic_words import is_generic, kind_of_word, without_generic
from geotk.gazetteer.place import Kind
from geotk.places.geocode.everyday_words import surprise
from geotk.text.addresses import EMAIL, HANDLE, URL
from geotk.text.spelling import is_unspaced, name_key, script_of

# What tables hold for a missing value. Without the case, Nan would be a province of Thailand.
_MISSING = re.compile(r"(?i:#?n[./]?a\.?|n[./]d\.?|tb[acd]|unk)|nan|NaN|NAN")
_FLAG = r"[\U0001f1e6-\U0001f1ff]{2}"
_DIVIDER = regex.compile(
    rf"({_FLAG})|{URL}|{EMAIL}|{HANDLE}|[^\p{{L}}\p{{M}}\p{{N}}\p{{Cf}} .'’‘`&_·・-]| -|- |\.\.+"
    r"|[\ufe00-\ufe0f]"
)
_PLAIN = re.compile(r"[A-Za-zÀ-ÖØ-öø-ſ ,]*")
_WORD = regex.compile(r"(?:\p{L}\.)+\p{L}\b|(?:[\p{L}\p{M}\p{N}\p{Cf}]|['’‘`](?=\p{L}))+|&")
# Not katakana: a run of it is one word.
_UNSPACED_RUN = regex.compile(
    r"([\p{Han}\p{Hiragana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]+)"
)
# Cells put these beside a name, as they do generic words, but they tell no kind of place.
_BESIDE_NAMES = frozenset(
    {"near", "outside", "camp", "settlement", "idp", "refugee", "centre", "center"}
)
_FLAG_LETTERS = {0x1F1E6 + offset: ord("A") + offset for offset in range(26)}
# -log10 of a character's frequency, in scripts whose words have to be found letter by letter.
_CHARACTER_SURPRISE = {"CJK": 3.0, "HANGUL": 2.7, "HIRAGANA": 1.5}
_LETTER_SURPRISE = 1.3


class Word(NamedTuple):
    start: int
    end: int
    key: str
    surprise: float
    is_generic: bool
    kind: Kind | None  # What a generic word says of the name beside it.
    is_character: bool = False


def split_parts(text: str) -> list[str]:
    """The stretches between commas, slashes, brackets, dashes and emoji. A flag is a part."""
    if _PLAIN.fullmatch(text):
        parts = text.split(",")
    else:
        text = unicodedata.normalize("NFKC", text).replace("&amp;", "&")
        parts = _DIVIDER.split(text)
    if _MISSING.fullmatch(text.strip()):
        return []
    return [stripped for part in parts if part and (stripped := part.strip())]


def flag_country(part: str) -> str | None:
    return part.translate(_FLAG_LETTERS) if ord(part[0]) in _FLAG_LETTERS else None


def split_words(part: str) -> list[Word]:
    if part.isascii() or not _UNSPACED_RUN.search(part):
        return _spaced_words(part, 0, len(part))
    words, done = [], 0
    for run in _UNSPACED_RUN.finditer(part):
        words += _spaced_words(part, done, run.start()) + _characters(run[0], run.start())
        done = run.end()
    return words + _spaced_words(part, done, len(part))


def _spaced_words(part: str, start: int, end: int) -> list[Word]:
    found = _WORD.finditer(part, start, end)
    words = [Word(match.start(), match.end(), *_facts(match[0])) for match in found]
    return [word for word in words if word.key]


@lru_cache(maxsize=100_000)
def _facts(word: str) -> tuple[str, float, bool, Kind | None]:
    key = "and" if word == "&" else name_key(word)
    if key in _BESIDE_NAMES or is_generic(key):
        return key, surprise(key), True, kind_of_word(key)
    return key, surprise(key), False, None


def _characters(run: str, start: int) -> list[Word]:
    """Each character as a word, but a generic word at either end, such as 自治区, as one."""
    name = next((name for name, _ in without_generic(run)), run)
    before, _, after = run.partition(name)
    words = []
    for text in filter(None, [before, *name, after]):
        word = Word(start, start := start + len(text), *_facts(text))
        if len(text) == 1 and is_unspaced(text):
            rarity = _CHARACTER_SURPRISE.get(script_of(text), _LETTER_SURPRISE)
            word = word._replace(surprise=rarity, is_character=True)
        words.append(word)
    return [word for word in words if word.key]
