"""What the words right beside a toponym say about it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from geotk.gazetteer.containment import contains
from geotk.gazetteer.generic_words import kind_beside
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.matching import candidates
from geotk.gazetteer.place import Form, Kind
from geotk.places.mention import Mention, Text, without_overlaps
from geotk.text.spans import Span
from geotk.text.spelling import is_unspaced, name_key

_INNER_FIRST = re.compile(r"\s*[,،(]\s*|\s+(?:in|en|em|à|в|في|در|di)\s+|\s")
_OUTER_FIRST = re.compile(r"(?:['’]s|['’]n?[ıiuü]n)(?:\s+[a-z-]+){0,2}\s+|[的の]?|의 ")
_LIST_GOES_ON = re.compile(r"\s*(?:[,،、]|,?\s*(?:and|or|y|e|et|und|en|dan|ve|и|&)\s|و)\s*")
_CODE = re.compile(
    r"(?:,\s*|\s)((?:[A-Z]\.\s?[A-Z][a-z]?\.(?:[A-Z]\.)?|[A-Z][A-Za-z]{1,4}\.?))(?!\w)"
)
_DATELINE_END = re.compile(r"[^\n]{0,40}?(?:[—–]|\s--?\s|\(\w+\)|:)")


class Nesting(NamedTuple):
    """Two mentions side by side, of which the second named may be where the first lies."""

    inner: int
    outer: int
    in_list: bool


def nestings(text: str, mentions: Sequence[Mention]) -> Iterator[Nesting]:
    gaps = [text[one.span.end : other.span.start] for one, other in pairwise(mentions)]
    for index, gap in enumerate(gaps):
        if len(gap) > 40 or mentions[index].is_demonym:
            continue
        around = [*gaps[max(index - 1, 0) : index], *gaps[index + 1 : index + 2]]
        in_list = "," in gap and any(_LIST_GOES_ON.fullmatch(other) for other in around)
        if _OUTER_FIRST.fullmatch(gap) or (
            gap == " " and is_unspaced(text[mentions[index].span.start])
        ):
            yield Nesting(index + 1, index, False)
        elif _INNER_FIRST.fullmatch(gap) and not mentions[index + 1].is_demonym:
            yield Nesting(index, index + 1, in_list)


def stated_kind(text: Text, span: Span) -> Kind | None:
    return kind_beside(
        text.text[max(span.start - 30, 0) : span.start],
        text.text[span.end : span.end + 30],
        text.lang,
    )


def is_dateline(text: str, span: Span) -> bool:
    """A place that opens a report, as in "LAGOS (AP) —", says where the report comes from."""
    return span.start < 3 and bool(_DATELINE_END.match(text, span.end))


def with_province_codes(gazetteer: Gazetteer, text: Text, mentions: list[Mention]) -> list[Mention]:
    """Add the GA of "Athens, GA", which recognisers often miss or cut short."""
    codes = []
    for mention in mentions:
        if not mention.is_demonym and (found := _CODE.match(text.text, mention.span.end)):
            named = gazetteer.named(name_key(found[1]))
            provinces = [p for p, form in named if form is Form.CODE and p.kind is Kind.PROVINCE]
            letters = found[1].rstrip(".")
            if provinces and (letters.isupper() or found[1].endswith(".")):
                inside = candidates(gazetteer, mention.span.of(text.text), text.lang)
                if any(contains(province, place) for province in provinces for place, _ in inside):
                    postal = len(letters) == 2 and letters.isupper()
                    span = Span(found.start(1), found.end(1) - (postal and found[1].endswith(".")))
                    codes.append(Mention(span, mention.score, mention.via))
    return without_overlaps(codes + mentions)
