"""Making each part of an address a mention: 河北省|石家庄市|长安区, and Athens, |GA."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from geotk.gazetteer.containment import contains
from geotk.gazetteer.generic_words import without_generic
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.matching import candidates
from geotk.gazetteer.place import TOWNS, Form, Kind, Place
from geotk.places.mention import Mention, Text, without_overlaps
from geotk.text.spans import Span
from geotk.text.spelling import is_unspaced, name_key

_MAX_RUN_CHARS = 60
_SEPARATOR = re.compile(r"[\s,،，]+")
_CODE = re.compile(
    r"(?:,\s*|\s)((?:[A-Z]\.\s?[A-Z][a-z]?\.(?:[A-Z]\.)?|[A-Z]{2,4}\.?|[A-Z][a-z]{1,4}\.))(?!\w)"
)
_BRACKET = re.compile(r" ?\(\w[^()]{1,30}\)")
_DIVISIONS = (Kind.COUNTRY, Kind.PROVINCE, Kind.COUNTY, *TOWNS)


class AddressParts:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._split = lru_cache(maxsize=50_000)(self._find_split)
        self._places = lru_cache(maxsize=20_000)(self._find_places)

    def of(self, text: Text, mentions: Sequence[Mention]) -> list[Mention]:
        parts, added = [], []
        for mention in mentions:
            if mention.is_demonym:
                parts.append(mention)
                continue
            spans = self._split(mention.span.of(text.text), text.lang)
            if len(spans) == 1:
                parts.append(mention)
            else:
                offset = mention.span.start
                parts += [replace(mention, span=s.shifted(offset), english=None) for s in spans]
            town = parts[-1].span
            if span := self._province_code(text, town) or self._with_bracket(text, town):
                added.append(Mention(span, mention.score, mention.via))
        return without_overlaps(added + parts) if added else parts

    def _find_places(self, name: str, lang: str) -> list[Place]:
        return [c.place for c in candidates(self._gazetteer, name, lang) if c.likeness == 1]

    def _find_split(self, name: str, lang: str, follows_area: bool = False) -> list[Span]:
        """A name that is not listed, as names that lie one in the other."""
        whole = [Span(0, len(name))]
        cuts = _cuts(name) if len(name) <= _MAX_RUN_CHARS else []
        if not cuts or self._gazetteer.named(name_key(name), lang) or self._places(name, lang):
            return whole
        # The longest first part, but one that leaves a listed name before one that does not.
        cuts.sort(key=lambda cut: (bool(self._places(name[cut[1] :], lang)), cut))
        for end, start in reversed(cuts):
            if heads := self._places(name[:end], lang):
                is_run = is_unspaced(name)
                rest = [span.shifted(start) for span in self._split(name[start:], lang, is_run)]
                nexts = self._places(rest[0].of(name), lang)
                if follows_area or _opens_address(name[:end]) or _are_nested(heads, nexts):
                    return [Span(0, end), *rest]
        return whole

    def _province_code(self, text: Text, town: Span) -> Span | None:
        """The GA of "Athens, GA", which recognisers often miss or cut short."""
        if not (found := _CODE.match(text.text, town.end)):
            return None
        provinces = [
            named.place
            for named in self._gazetteer.named(name_key(found[1]), text.lang)
            if named.form is Form.CODE and named.place.kind is Kind.PROVINCE
        ]
        if not provinces or not _are_nested(provinces, self._places(town.of(text.text), text.lang)):
            return None
        ends_sentence = re.fullmatch(r"[A-Z]{2}\.", found[1]) is not None
        return Span(found.start(1), found.end(1) - ends_sentence)

    def _with_bracket(self, text: Text, town: Span) -> Span | None:
        """The whole of a name such as Frankfurt (Oder)."""
        if not (found := _BRACKET.match(text.text, town.end)):
            return None
        whole = Span(town.start, found.end())
        listed = self._gazetteer.named(name_key(whole.of(text.text)), text.lang)
        return whole if any(named.form is Form.MAIN for named in listed) else None


def _cuts(name: str) -> list[tuple[int, int]]:
    """Where one part may end and the next begin."""
    cuts = [found.span() for found in _SEPARATOR.finditer(name)]
    if not name.isascii():
        inside = range(2, len(name) - 1)
        cuts += [(at, at) for at in inside if is_unspaced(name[at - 1]) and is_unspaced(name[at])]
    return sorted(cut for cut in cuts if cut[0] > 0 and cut[1] < len(name))


def _opens_address(name: str) -> bool:
    """What follows 石家庄市 in one run lies in it, whether it is listed or not."""
    return is_unspaced(name) and any(kind in _DIVISIONS for _, kind in without_generic(name))


def _are_nested(some: list[Place], others: list[Place]) -> bool:
    return any(
        outer.kind in _DIVISIONS and contains(outer, inner)
        for one in some
        for other in others
        if one.country == other.country
        for outer, inner in ((one, other), (other, one))
    )
