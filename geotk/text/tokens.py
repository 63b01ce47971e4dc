"""The words of posts, for counting: Twitter-aware, and usable in scripts without spaces."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import chain

import regex

from geotk.text.addresses import EMAIL, HANDLE, URL
from geotk.text.inflection import base_forms
from geotk.text.spelling import is_unspaced, normalise_arabic, script_of

MIN_LENGTH = 3
_MAX_LENGTH = 40
_REMEMBERED = 200_000

_ADDRESS = re.compile(rf"{URL}|{EMAIL}|{HANDLE}|&(?:amp|lt|gt|quot);")
_MENTION = re.compile(rf"{HANDLE}(?:\.[a-z0-9-]+\.[a-z0-9.-]*[a-z])?")  # Or ann.bsky.social.
# The common case, which needs none of the rules: Latin or Cyrillic letters and nothing else.
_PLAIN_WORD = re.compile(f"[a-zß-öø-ɏа-џ]{{{MIN_LENGTH},{_MAX_LENGTH}}}")
_ASCII_TOKEN = re.compile(r"#?[a-z0-9_]+(?:'[a-z]+)?")
_TOKEN = regex.compile(r"#?[\p{L}\p{M}\p{N}_\u200c]+(?:'\p{L}+)?")
_SCRIPT_RUN = regex.compile(
    r"\p{Han}+|\p{Hiragana}+|[\p{Katakana}ー]+|\p{Hangul}+"
    r"|[[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]--\p{N}]+"
    r"|[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]+",
    regex.V1,
)
_ALPHABETIC = regex.compile(r"\p{L}[\p{L}\p{M}\u200c]*")
_CLUSTER = regex.compile(r"\X")
# What Foursquare, Swarm and Instagram write for a user: the rest of the line names the venue.
_CHECK_IN = re.compile(
    r"(?:^(?:i'm at|i am at|estoy en .* en|estou em .* em|(?:just )?checked in at"
    r"|i just (?:became the mayor|ousted|unlocked))|just posted a (?:photo|video)"
    r"|acab\w+ de publicar (?:una?|uma?)|vient de publier une|baru saja mengirim"
    r"|az önce bir \w+ paylaştı|\(@ |\(at | @ (?=\S.*https?://))"
    r".*",
    re.MULTILINE,
)
# Every match has one of these, and they are found many times faster.
_CHECK_IN_SIGNS = (
    "m at",
    "estoy en ",
    "estou em ",
    "checked in",
    "i just ",
    "just posted",
    " de publi",
    "saja mengirim",
    "az önce",
    "@ ",
    "(at ",
)


def plain_text(texts: Iterable[str], keep_check_ins: bool = False) -> str:
    """The texts in lower case, one to a line. Check-ins only restate the geotag, so they go."""
    text = "\n".join(texts)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("İ", "i").replace("’", "'")
    return text.lower() if keep_check_ins else _without_check_ins(text.lower())


def _without_check_ins(text: str) -> str:
    if not any(map(text.__contains__, _CHECK_IN_SIGNS)):
        return text
    return "\n".join(
        line if len(line) > 1000 else _CHECK_IN.sub("", line) for line in text.split("\n")
    )


def mentions(text: str) -> list[str]:
    return [handle[1:] for handle in _MENTION.findall(text)]


def tokens(text: str) -> list[str]:
    """The tokens of plain text in order, without URLs and handles."""
    found: list[str] = (_ASCII_TOKEN if text.isascii() else _TOKEN).findall(_ADDRESS.sub(" ", text))
    return found


@cache
def word_finder(paper: bool = False, short: bool = False) -> Callable[[str], tuple[str, ...]]:
    """From plain text to its alphabetic words of three or more letters.

    The paper drops hashtags; we keep their words. `short` adds the likes of nj, 305 and l8r, which
    are often local. Given a piece between spaces at a time, it remembers the common ones.
    """

    @lru_cache(maxsize=_REMEMBERED)
    def remembered(text: str) -> tuple[str, ...]:
        found: list[str] = []
        for token in tokens(text):
            found += _words(token, paper) or (_short_words(token) if short else ())
        return tuple(found)

    def find(text: str) -> tuple[str, ...]:
        if _PLAIN_WORD.fullmatch(text):
            return (text,)
        return () if _ADDRESS.fullmatch(text) else remembered(text)

    return find


def _words(token: str, paper: bool) -> tuple[str, ...]:
    if paper and (token[0] == "#" or "_" in token):
        return ()
    token = token.lstrip("#")
    parts = token.split("_") if paper else token.partition("'")[0].split("_")
    if token.isascii():
        return tuple(p for p in parts if MIN_LENGTH <= len(p) <= _MAX_LENGTH and p.isalpha())
    if max(token) > "\u0e00" and any(map(is_unspaced, token)):  # Thai comes first of those.
        parts = _SCRIPT_RUN.findall(token)
    return tuple(chain.from_iterable(map(_run_words, filter(None, parts))))


def _short_words(token: str) -> tuple[str, ...]:
    """Longer numbers could be telephone numbers, and do not belong in a model file."""
    word = token.lstrip("#")
    return (
        (word,) if word.isascii() and len(word) <= 12 and sum(map(str.isdigit, word)) <= 3 else ()
    )


@lru_cache(maxsize=_REMEMBERED // 2)
def _run_words(run: str) -> list[str]:
    if not is_unspaced(run):
        word = normalise_arabic(run)
        return (
            [word] if MIN_LENGTH <= len(word) <= _MAX_LENGTH and _ALPHABETIC.fullmatch(word) else []
        )
    script = script_of(run[0])
    if script == "HANGUL":
        stem = min((run, *base_forms(run, "ko")), key=len)
        return [stem] if 2 <= len(stem) <= _MAX_LENGTH else []
    if script == "KATAKANA":
        return [run] if 2 <= len(run) <= _MAX_LENGTH else []
    # With no dictionary, overlapping pairs of characters, or triples of clusters, stand for words.
    units, size = (list(run), 2) if script == "CJK" else (_CLUSTER.findall(run), 3)
    return [
        "".join(units[i : i + size]) for i in range(max(len(units) - size + 1, len(units) == 2))
    ]
