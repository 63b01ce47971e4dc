"""Words as an encoder should read them, each tied to its place in the text."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from geotk.text.addresses import EMAIL, HANDLE, URL
from geotk.text.spans import Span
from geotk.text.spelling import is_unspaced

_ENCODED = r"[A-Za-z0-9+/=]{48,}"  # Such as an image in base64.
_LETTERS = r"[[\p{L}\p{N}]--\p{Han}][[\p{L}\p{M}\p{N}\u00ad\u200c\u200d]--\p{Han}]{0,199}"
_WORD = regex.compile(
    rf"(?P<address>{URL}|{EMAIL}|{HANDLE}|{_ENCODED})|(?P<entity>&(?:amp|lt|gt|quot|nbsp);)"
    rf"|(?<![\p{{Latin}}&])[#＃](?P<hashtag>(?:{_LETTERS}|_)++)"
    rf"|{_LETTERS}|\p{{Han}}|[\p{{P}}\p{{Sc}}\p{{Sm}}\t]",
    regex.V1,
)
_HASHTAG_PART = regex.compile(
    r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{M}]+|[\p{Lo}\p{Lm}\p{M}]+|\p{N}+"
)
_PLAIN_PUNCTUATION = str.maketrans(
    {"“": '"', "”": '"', "„": '"', "’": "'", "‘": "'", "…": ".", "—": "-", "–": "-", "\t": "|"}
)
_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"'}
_COMPATIBILITY_LETTER = regex.compile(
    r"[\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\uff66-\uff9f\ufb00-\ufdff\ufe70-\ufefc"
    r"\U0001d400-\U0001d7ff]"
)


class Word(NamedTuple):
    start: int
    end: int
    form: str
    in_hashtag: bool = False

    @property
    def is_divisible(self) -> bool:
        """Whether a name may begin or end inside the word, as in Thai, Japanese or Korean."""
        return is_unspaced(self.form[-1]) and len(self.form) == self.end - self.start

    def smallest_units(self) -> list[Word]:
        """The word's characters if it is divisible, else the word."""
        if not self.is_divisible:
            return [self]
        return [Word(at, at + 1, char) for at, char in enumerate(self.form, self.start)]

    def unit(self, start: int, end: int) -> Span:
        """Where a piece of the form lies in the text; the whole word unless it is divisible."""
        if self.is_divisible:
            return Span(start, end).shifted(self.start)
        return Span(self.start, self.end)


def split_words(text: str, span: Span) -> list[Word]:
    """The words and punctuation in a span of the text.

    URLs, handles, encoded data and emoji are left out, hashtags are split into their words, each
    Chinese character is a word, and a tab is a bar.
    """
    return list(_words(text, span))


def _words(text: str, span: Span) -> Iterator[Word]:
    for match in _WORD.finditer(text, span.start, span.end):
        if match.lastgroup is None:
            yield Word(*match.span(), _plain(match[0]))
        elif match.lastgroup == "hashtag":
            for part in _HASHTAG_PART.finditer(text, *match.span("hashtag")):
                yield Word(*part.span(), _plain(part[0]), in_hashtag=True)
        elif match[0] in _ENTITIES:
            yield Word(*match.span(), _ENTITIES[match[0]])


@lru_cache(maxsize=100_000)
def _plain(word: str) -> str:
    if _COMPATIBILITY_LETTER.search(word):
        return unicodedata.normalize("NFKC", word)
    return unicodedata.normalize("NFC", word).translate(_PLAIN_PUNCTUATION)
