"""What the words right beside a toponym say about it."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from geotk.gazetteer.generic_words import is_generic, kind_beside, kind_of_word
from geotk.gazetteer.place import Kind
from geotk.places.mention import Mention, Text
from geotk.text.inflection import base_forms
from geotk.text.spans import Span
from geotk.text.spelling import name_key, script_of

_MAX_GAP_CHARS = 45


def _words(*lines: str) -> frozenset[str]:
    return frozenset(" ".join(lines).split())


# Words that mean "in" and never "to" or "and".
_LOCATIVES = _words("in im em no na au dans nel nella di في در ở thuộc")
# Words that can help to say where a place lies: "un village de la région de".
_FILLERS = _LOCATIVES | _words(
    "a an the of on un une una um uma ein einem einer de del do da du des la le l d el der dem",
    "en à aux w we u v i в у на من",
)
_POSSESSIVES = _words("s nin nın nun nün in ın un ün 的 の 의 के का की")
_CONJUNCTIONS = _words("and or y e et ou und oder en dan ve и та і og och ja & و")
_LARGEST_FIRST_SCRIPTS = frozenset({"CJK", "HANGUL", "HIRAGANA", "KATAKANA"})
_COMMAS = re.compile(r"\s*[,،(]?\s*")
_BREAK = re.compile(r"[\n!?。！？।]|[a-z]{4}\.\s|^\.\s+[A-Z]")
_WORDS = re.compile(r"[^\s,،()'’.-]+")
_DATELINE_END = re.compile(
    r"(?:,[^\n]{0,40}?)?\s*(?:[—–]|\s--?\s|[(/]\w[\w .]{1,20}[)/])|\d+月\d+日[电電]"
)
_DATELINE_REACH = 300  # It may follow a headline.
_kind_beside = lru_cache(maxsize=50_000)(kind_beside)


class Tie(Enum):
    STATED = auto()  # "Moura, a village in Mali", "Mali's Moura", 名古屋市港区.
    COMMA = auto()  # "Perth, Scotland" or 广东深圳, which may yet be a list.
    BESIDE = auto()  # In a list, or only a few words apart.


class Neighbours(NamedTuple):
    """Two mentions side by side. Unless just BESIDE, the text puts the one in the other."""

    inner: int
    outer: int
    tie: Tie


def neighbours(text: Text, mentions: Sequence[Mention]) -> list[Neighbours]:
    found = []
    list_goes_on = False
    for first, (one, other) in reversed(list(enumerate(pairwise(mentions)))):
        gap = text.text[one.span.end : other.span.start]
        if len(gap) > _MAX_GAP_CHARS or _BREAK.search(gap):
            list_goes_on = False
            continue
        tie, is_outer_first = _tie(gap, text.lang)
        last_letter = text.text[one.span.end - 1]
        if script_of(last_letter) in _LARGEST_FIRST_SCRIPTS and _is_run(gap):
            # 北京上海 is a list, but 石家庄市长安区 is an address.
            is_marked = kind_of_word((last_letter + gap).rstrip()[-1]) is not None
            tie, is_outer_first = Tie.STATED if is_marked else Tie.COMMA, True
        is_listed = list_goes_on and tie is Tie.COMMA and "(" not in gap
        list_goes_on = is_listed or gap.strip(" ,،").lower() in _CONJUNCTIONS
        if is_listed or one.is_demonym or other.is_demonym:
            tie = Tie.BESIDE
        inner, outer = (first + 1, first) if is_outer_first else (first, first + 1)
        found.append(Neighbours(inner, outer, tie))
    return found[::-1]


@lru_cache(maxsize=20_000)
def _tie(gap: str, lang: str) -> tuple[Tie, bool]:
    """What the gap between two names makes of them, and whether the outer one comes first."""
    words = _WORDS.findall(gap.lower())
    others = [word for word in words if not _is_generic(word, lang)]
    if _COMMAS.fullmatch(gap):
        return Tie.COMMA, False
    has_possessive = gap[0] in "'’" or not gap.isascii()
    if has_possessive and len(others) == 1 and others[0] in _POSSESSIVES:
        return Tie.STATED, True
    describes = len(others) < len(words) or "," in gap or not _LOCATIVES.isdisjoint(words)
    is_stated = describes and _FILLERS.issuperset(others)
    return Tie.STATED if is_stated else Tie.BESIDE, False


def _is_run(gap: str) -> bool:
    return not gap.strip() or (is_generic(gap) and gap.strip().isalpha())


def _is_generic(word: str, lang: str) -> bool:
    return any(map(is_generic, (word, *base_forms(name_key(word), lang))))


def stated_kind(text: Text, span: Span) -> Kind | None:
    """Asked of each side apart, and of as few words as will do, so that answers can be reused."""
    before = " ".join(text.text[max(span.start - 30, 0) : span.start].split(" ")[-3:])
    after = " ".join(text.text[span.end : span.end + 30].split(" ")[:2])
    return _kind_beside("", after, text.lang) or _kind_beside(before, "", text.lang)


def dateline(text: str, spans: Sequence[Span]) -> Span | None:
    """The "LAGOS, Nigeria (AP)" that opens a report, and says where it was written."""
    for span in spans:
        if span.start > _DATELINE_REACH:
            break
        before = text[: span.start].rpartition("\n")[2]
        # A Chinese dateline follows its agency's name.
        opens_line = len(before) <= (2 if before.isascii() else 4)
        if opens_line and (end := _DATELINE_END.match(text, span.end)):
            return Span(span.start, end.end())
    return None
