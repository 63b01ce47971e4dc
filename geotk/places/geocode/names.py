"""The names in each part of a place string."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.place import Kind, Place
from geotk.places.geocode.everyday_words import UNLISTED_SURPRISE, surprise
from geotk.places.geocode.lexicon import Lexicon
from geotk.places.geocode.meanings import Meaning, Meanings
from geotk.places.geocode.parts import Word, flag_country, split_words
from geotk.places.resolve.corrections import Corrections
from geotk.text.spelling import is_unspaced, script_of

MAX_WORDS = 64  # Of a part. Sets of words are bits of an integer, this many for each part.

_FURTHER_WORDS = 0.4  # The words of a phrase go together, so all but its rarest tell less.
_MOST_SURPRISE = 8.5
_CODE_LETTERS, _CODE_SURPRISE = 3, 5.5  # IN and OR are not the words that they spell.
# A flag is as often a team or an origin as a home: alone it just passes, and it qualifies weakly.
_FLAG_FIT, _FLAG_SURPRISES = 5.0, (6.5, 4.0)
_GENERIC_COST = 2.0  # Many provinces are called Central or North, but seldom by that alone.
_PINNED_FIT = 6.0
_LEAST_GOOD_FIT = 4.0
_EVERYDAY_SURPRISE = 5.0  # A commoner word is no misspelling.
_MISSPELT_LETTERS, _MISSPELT_ANYWHERE_LETTERS = range(4, 25), 6
_NOT_INFLECTED = ("LATIN", "CJK", "HIRAGANA", "KATAKANA", "THAI", "DIGIT")
_DIGIT = re.compile(r"\d")
_LINKS = frozenset({"of", "de", "del", "do", "da", "di", "du"})
_CACHED_PARTS = 100_000


class Name(NamedTuple):
    words: int
    reach: int  # With the generic words beside it.
    surprise: float  # -log10 of the chance of these words in a string that names no place.
    qualifying_surprise: float
    meanings: Meanings
    is_misspelt: bool = False
    is_flag: bool = False


class Part(NamedTuple):
    text: str
    first_bit: int
    words: Sequence[Word]
    key: str
    filled_by: int  # The words that must be accounted for: all but numbers.
    names: list[Name]

    def bits(self, first: int, last: int) -> int:
        return (2 << last) - (1 << first) << self.first_bit

    def runs_outside(self, covered: int) -> Iterator[tuple[int, int]]:
        """The first and last word of each stretch that is left to account for."""
        left, first = (self.filled_by & ~covered) >> self.first_bit, 0
        while left >> first:
            last = first
            while left >> last & 1:
                last += 1
            if last > first:
                yield first, last - 1
            first = last + 1

    def written(self, first: int, last: int) -> str:
        return self.text[self.words[first].start : self.words[last].end]


class NameFinder:
    def __init__(self, gazetteer: Gazetteer, corrections: Corrections) -> None:
        self._gazetteer = gazetteer
        self._lexicon = Lexicon(gazetteer)
        self._corrections = corrections
        self.part = lru_cache(_CACHED_PARTS)(self._part)

    def _part(self, text: str, position: int, lang: str) -> Part:
        first_bit = position * MAX_WORDS
        if code := flag_country(text):
            return Part(text, first_bit, (), "", 0, self._flag(code, 1 << first_bit))
        words = split_words(text)[:MAX_WORDS]
        key = "".join([word.key for word in words])
        filled_by = sum([1 << at for at, word in enumerate(words) if not _DIGIT.search(word.key)])
        part = Part(text, first_bit, words, key, filled_by << first_bit, names := [])
        if words:
            names += self._listed(part, lang)
        if filled_by and not names and script_of(key[0]) not in _NOT_INFLECTED:
            names += self._inflected(part, lang)
        if self._corrections:
            return part._replace(names=self._corrected(part, names, lang))
        return part

    def _flag(self, code: str, bit: int) -> list[Name]:
        if not (country := self._gazetteer.area(code)):
            return []
        meanings = Meanings([Meaning(_FLAG_FIT, 0, country)])
        return [Name(bit, bit, *_FLAG_SURPRISES, meanings, is_flag=True)]

    def _listed(self, part: Part, lang: str) -> list[Name]:
        """The runs of words that are names, less those inside a longer and good one."""
        words, last_word = part.words, len(part.words) - 1
        whole = self._name(part, 0, last_word, part.key, lang)
        if whole and _is_good(whole):
            return [whole]
        names = [whole] if whole else []
        for first in range(len(words)):
            key = ""
            for last in range(first, last_word + (first > 0)):
                key += words[last].key
                if name := self._name(part, first, last, key, lang):
                    names.append(name)
                elif last < last_word and not self._gazetteer.begins_name(key):
                    break
        good = [name.words for name in names if _is_good(name)]
        return [n for n in names if not any(g != n.words == g & n.words for g in good)]

    def _name(self, part: Part, first: int, last: int, key: str, lang: str) -> Name | None:
        if len(key) < 2 or key.isdigit():
            return None
        reach, kind = _with_generic_words(part, first, last)
        is_short = first == last and len(key) <= _CODE_LETTERS + 1
        in_capitals = is_short and _is_in_capitals(part, first)
        is_spaced = last > first and not part.words[first].is_character
        meanings = self._lexicon.meanings(key, lang, kind, in_capitals, is_spaced)
        if meanings is None:
            return None
        alone = qualifying = _surprise(part.words[first : last + 1], key)
        if is_short and len(key) <= _CODE_LETTERS and key.isascii():
            if in_capitals or len(part.words) == 1:
                qualifying = max(alone, _CODE_SURPRISE)
            if in_capitals:
                alone = qualifying
        if first == last and part.words[first].is_generic:
            alone -= _GENERIC_COST
        return Name(part.bits(first, last), reach, alone, qualifying, meanings)

    def _inflected(self, part: Part, lang: str) -> Iterator[Name]:
        words = part.words
        runs = {(0, len(words) - 1)}
        runs |= {(at, at) for at, word in enumerate(words) if word.surprise > _EVERYDAY_SURPRISE}
        for first, last in sorted(runs):
            if meanings := self._lexicon.inflected(part.written(first, last), lang):
                yield _named(part, first, last, meanings)

    def _corrected(self, part: Part, names: list[Name], lang: str) -> list[Name]:
        """The longest corrected names take the place of all that they touch."""
        count, taken = len(part.words), 0
        for length in range(count, 0, -1):
            for first in range(count - length + 1):
                bits = part.bits(first, last := first + length - 1)
                if not bits & taken and (
                    correction := self._corrections.get(part.written(first, last), lang)
                ):
                    taken |= bits
                    names = [name for name in names if not _is_overruled(name.words, bits)]
                    if correction.place:
                        names.append(_pinned(correction.place, part, first, last))
        return names

    def across(self, before: Part, after: Part, lang: str) -> list[Name]:
        """The name that two parts spell together, if any, such as Frankfurt/Oder."""
        key = before.key + after.key
        is_code = before.text.isupper() and len(before.key) <= _CODE_LETTERS
        if is_code or not (before.key and after.key and self._gazetteer.begins_name(key)):
            return []
        if any(self._corrections.exactly(part.key, lang) for part in (before, after)):
            return []
        meanings = self._lexicon.meanings(key, lang, None, False, True)
        bits = before.bits(0, len(before.words) - 1) | after.bits(0, len(after.words) - 1)
        rarity = _surprise(before.words, "") + _surprise(after.words, "")
        return [Name(bits, bits, rarity, rarity, meanings)] if meanings else []

    def misspelt(self, part: Part, covered: int, near: Place | None, lang: str) -> Iterator[Name]:
        """What the words that are left over may be misspellings of."""
        words = part.words
        for first, last in part.runs_outside(covered):
            while first < last and words[last].is_generic:
                last -= 1
            key = "".join([word.key for word in words[first : last + 1]])
            rarest = max(word.surprise for word in words[first : last + 1])
            if len(key) not in _MISSPELT_LETTERS or rarest < _EVERYDAY_SURPRISE or is_unspaced(key):
                continue
            # With no area to look in, only a long stretch that is no word is worth a guess.
            anywhere = rarest >= UNLISTED_SURPRISE and len(key) >= _MISSPELT_ANYWHERE_LETTERS
            if not (near or anywhere) or self._corrections.exactly(key, lang):
                continue
            kind = _with_generic_words(part, first, last)[1]
            if meanings := self._lexicon.misspelt(key, lang, kind, near, anywhere):
                yield _named(part, first, last, meanings)._replace(is_misspelt=True)


def _pinned(place: Place, part: Part, first: int, last: int) -> Name:
    name = _named(
        part, first, last, Meanings([Meaning(max(place.prominence, _PINNED_FIT), 0, place)])
    )
    return name._replace(surprise=_MOST_SURPRISE, qualifying_surprise=_MOST_SURPRISE)


def _is_good(name: Name) -> bool:
    return name.meanings.fit >= _LEAST_GOOD_FIT


def _is_overruled(name: int, corrected: int) -> bool:
    """A correction of York leaves New York alone."""
    return bool(name & corrected) and (name == corrected or name & corrected != corrected)


def _named(part: Part, first: int, last: int, meanings: Meanings) -> Name:
    rarity = _surprise(part.words[first : last + 1], "")
    reach = _with_generic_words(part, first, last)[0]
    return Name(part.bits(first, last), reach, rarity, rarity, meanings)


def _surprise(words: Sequence[Word], key: str) -> float:
    if len(words) == 1:
        return words[0].surprise
    each = [word.surprise for word in words]
    if words[0].is_character:
        return min(sum(each), surprise(key), _MOST_SURPRISE)
    return min(max(each) + _FURTHER_WORDS * (sum(each) - max(each)), _MOST_SURPRISE)


def _is_in_capitals(part: Part, at: int) -> bool:
    """In a string that is all capitals, only its last word can be told for a code."""
    word = part.words[at]
    if not part.text[word.start : word.end].isupper():
        return False
    return at == len(part.words) - 1 or not part.text.isupper()


def _with_generic_words(part: Part, first: int, last: int) -> tuple[int, Kind | None]:
    """A name's words with those like "oblast" and "State of" beside it, and the kind they give."""
    words, kind = part.words, None
    before = first - 1 - (first > 1 and words[first - 1].key in _LINKS)
    # A generic character, such as 市, belongs to the name that it is written on to.
    if before >= 0 and words[before].is_generic and not words[before].is_character:
        first, kind = before, words[before].kind
    for after in words[last + 1 :]:
        if not after.is_generic or (after.is_character and after.start > words[last].end):
            break
        last, kind = last + 1, after.kind or kind
        if after.kind:
            break
    return part.bits(first, last), kind
