"""The words of posts, for counting: Twitter-aware, and usable in scripts without spaces."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import regex

from geotk.text.inflection import base_forms
from geotk.text.spelling import is_unspaced, normalise_arabic, script_of

MIN_LENGTH = 3
_MAX_LENGTH = 40

_ADDRESS = re.compile(r"https?://\S+|www\.\S+|@[a-z0-9_]+|&(?:amp|lt|gt|quot);")
_MENTION = re.compile(r"@(?<![a-z0-9_]@)([a-z0-9_]+(?:\.[a-z0-9-]+\.[a-z0-9.-]*[a-z])?)")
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


def plain_text(texts: Iterable[str], keep_check_ins: bool = False) -> str:
    """The texts in lower case, one to a line. Check-ins only restate the geotag, so they go."""
    text = "\n".join(texts)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("İ", "i").replace("’", "'")
    return text.lower() if keep_check_ins else _without_check_ins(text.lower())


def _without_check_ins(text: str) -> str:
    return "\n".join(
        line if len(line) > 1000 else _CHECK_IN.sub("", line) for line in text.split("\n")
    )


def mentions(text: str) -> list[str]:
    return _MENTION.findall(text)


def tokens(text: str) -> list[str]:
    """The tokens of plain text in order, without URLs and handles."""
    found: list[str] = (_ASCII_TOKEN if text.isascii() else _TOKEN).findall(_ADDRESS.sub(" ", text))
    return found


def count_words(found: Iterable[str], paper: bool = False, short: bool = False) -> dict[str, int]:
    """Alphabetic words of three or more letters. The paper drops hashtags; we keep their words.

    `short` adds the likes of nj, 305 and l8r, which are often local.
    """
    counts: dict[str, int] = {}
    for token, count in Counter(found).items():
        for word in _words(token, paper) or (_short_words(token) if short else ()):
            counts[word] = counts.get(word, 0) + count
    return counts


@lru_cache(maxsize=500_000)
def _words(token: str, paper: bool) -> tuple[str, ...]:
    if paper and (token[0] == "#" or "_" in token):
        return ()
    token = token.lstrip("#")
    parts = token.split("_") if paper else token.partition("'")[0].split("_")
    if token.isascii():
        return tuple(p for p in parts if MIN_LENGTH <= len(p) <= _MAX_LENGTH and p.isalpha())
    if any(map(is_unspaced, token)):
        parts = _SCRIPT_RUN.findall(token)
    return tuple(word for part in parts if part for word in _run_words(part))


def _short_words(token: str) -> tuple[str, ...]:
    """Longer numbers could be telephone numbers, and do not belong in a model file."""
    word = token.lstrip("#")
    return (
        (word,) if word.isascii() and len(word) <= 12 and sum(map(str.isdigit, word)) <= 3 else ()
    )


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
