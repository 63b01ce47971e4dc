"""Texts reduced to what tells their language, a whole batch at a time."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np

from geotk.text.addresses import HANDLE, URL_WITH_SCHEME, URL_WITH_WWW

NO_WORDS = b"  "
_MAX_CHARS = 4000  # More text than this changes no answer.
_FEW_LETTERS = 7
_SPACE = ord(" ")
# Apart, since a pattern that starts with a fixed character is found many times faster.
_NOT_LANGUAGE = [re.compile(p) for p in (URL_WITH_SCHEME, URL_WITH_WWW, HANDLE, r"&\w{2,5};")]
_HASHTAG = re.compile(r"#\w+")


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
    return words


@cache
def _plain(char: str) -> str:
    is_letter = unicodedata.category(char)[0] in "LM" and not "\ufe00" <= char <= "\ufe0f"
    plain = unicodedata.normalize("NFKC", char).lower().replace("i̇", "i")
    return plain if is_letter or char in "'’¿¡\n" else " "


def _letters(lines: str) -> list[bytes]:
    """Each line's letters, with one space for anything else and no letter thrice in a row."""
    padded = " " + lines.replace("\n", " \n ") + " "
    codes = np.frombuffer(padded.encode("utf-32-le", "surrogatepass"), "<u4")
    table = np.zeros(codes.max() + 1, "<u4")
    table[codes] = 1
    several = {}
    for code in np.flatnonzero(table).tolist():
        if len(plain := _plain(chr(code))) == 1:
            table[code] = ord(plain)
        else:
            table[code], several[chr(code)] = code, plain
    codes = table.take(codes)
    if several:  # Ligatures and the like.
        text = codes.tobytes().decode("utf-32-le")
        for char, plain in several.items():
            text = text.replace(char, plain)
        codes = np.frombuffer(text.encode("utf-32-le"), "<u4")
    again = np.concatenate([[False, False], codes[1:] == codes[:-1]])
    kept = ~(again[1:] & (again[:-1] | (codes == _SPACE)))
    found = codes[kept].tobytes().decode("utf-32-le").encode().split(b"\n")
    return [line if len(line) > 1 else NO_WORDS for line in found]
