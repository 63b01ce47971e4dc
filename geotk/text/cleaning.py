"""Texts reduced to what tells their language, a whole batch at a time."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from geotk.text.addresses import HANDLE, URL_WITH_SCHEME, URL_WITH_WWW

NO_WORDS = b"  "
_MAX_CHARS = 4000  # More text than this changes no answer.
_FEW_LETTERS = 7
_SPACE = ord(" ")
# Apart, since a pattern that starts with a fixed character is found many times faster.
_NOT_LANGUAGE = [re.compile(p) for p in (URL_WITH_SCHEME, URL_WITH_WWW, HANDLE, r"&\w{2,5};")]
_LAUGHTER = re.compile(rb" (?:[ah]{4,}|[eh]{4,})(?= )")
_HASHTAG = re.compile(r"#\w+")
# Each code point's plain form, filled in as they are met.
_known_codes = np.zeros(0x110000, "<u4")


def own_words(texts: Sequence[str]) -> list[bytes]:
    """Each text's words in plain lower case between spaces, without addresses.

    Hashtags are often in another language, so they count only where there is little else.
    """
    joined = "\n".join([text[:_MAX_CHARS].removeprefix("RT ").replace("\n", " ") for text in texts])
    for pattern in _NOT_LANGUAGE:
        joined = pattern.sub(" ", joined)
    lines = [t if t.isascii() else unicodedata.normalize("NFC", t) for t in joined.split("\n")]
    words = _letters(_HASHTAG.sub(" ", "\n".join(lines)))
    tagged = [i for i, line in enumerate(lines) if "#" in line]
    if short := [i for i in tagged if len(words[i].decode()) < _FEW_LETTERS + len(NO_WORDS)]:
        for i, found in zip(short, _letters("\n".join(lines[i] for i in short)), strict=True):
            words[i] = found
    return [
        _without_laughter(line) if b"haha" in line or b"hehe" in line else line for line in words
    ]


def _without_laughter(words: bytes) -> bytes:
    """It is typed alike in most languages, and reads like Somali."""
    return _LAUGHTER.sub(b"", words).ljust(len(NO_WORDS))


def _plain(char: str) -> str:
    is_letter = unicodedata.category(char)[0] in "LM" and not "\ufe00" <= char <= "\ufe0f"
    plain = unicodedata.normalize("NFKC", char).lower().replace("i̇", "i")
    return plain if is_letter or char in "'’¿¡\n" else " "


def _plain_codes(text: str) -> NDArray[np.uint32]:
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    plain = _known_codes.take(codes)
    several = {}  # Ligatures and the like.
    if len(unknown := np.flatnonzero(plain == 0)):
        for code in np.unique(codes[unknown]).tolist():
            if len(letters := _plain(chr(code))) == 1:
                _known_codes[code] = ord(letters)
            else:
                several[code] = letters
        plain[unknown] = _known_codes[codes[unknown]]
    for code, letters in several.items():
        text = text.replace(chr(code), letters)
    return _plain_codes(text) if several else plain


def _letters(lines: str) -> list[bytes]:
    """Each line's letters, with one space for anything else and one letter for three or more."""
    codes = _plain_codes(" " + lines.replace("\n", " \n ") + " ")
    again = np.concatenate([[False, False], codes[1:] == codes[:-1], [False]])
    is_drawn_out = again[1:-1] & (again[:-2] | again[2:])
    kept = ~(is_drawn_out | again[1:-1] & (codes == _SPACE))
    found = codes[kept].tobytes().decode("utf-32-le").encode().split(b"\n")
    return [line if len(line) > 1 else NO_WORDS for line in found]
