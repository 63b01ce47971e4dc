"""Mending the ends of a span that a tagger found."""

from collections.abc import Iterator, Sequence

import regex

from geotk.gazetteer.matching import NameMatch
from geotk.text.spans import Span
from geotk.text.spelling import is_unspaced

_LIST_MARK = regex.compile(r"\s[-–—ـ]+\s|\s*[()（）、;；|/\n]\s*")
_NAME = regex.compile(r"[\p{L}\p{N}](?:.*[\p{L}\p{N}\p{M}])?", regex.DOTALL)
# The encoder often makes one piece of a name's last syllable and the particle after it.
_PARTICLE = regex.compile(
    r"(?<=\p{Hangul}{2})(?:에서?[는도의]?|으로|의|은|는|을|를)$|(?<=[\p{Han}\p{Katakana}ー])\p{Hiragana}+$"
)
_PARTICLE_OR_SYLLABLE = "로가이와과"
_MAX_SLIP = 2


def tidied(span: Span, text: str, names: Sequence[NameMatch]) -> Iterator[Span]:
    """The names in the span, without punctuation or particles at their ends."""
    known = [name.span for name in names if not name.inflected and name.span.overlaps(span)]
    marks = [] if span in known else [mark.span() for mark in _LIST_MARK.finditer(text, *span)]
    starts, ends = (
        [span.start, *(end for _, end in marks)],
        [*(start for start, _ in marks), span.end],
    )
    for start, end in zip(starts, ends, strict=True):
        if not (found := _NAME.search(text, start, end)):
            continue
        part = Span(*found.span())
        if part.end < end and text[part.end] == "." and "." in found[0]:
            part = Span(part.start, part.end + 1)
        if part not in known and is_unspaced(text[part.end - 1]):
            if particle := _PARTICLE.search(found[0]):
                part = Span(part.start, part.start + particle.start())
            elif found[0][-1] in _PARTICLE_OR_SYLLABLE and Span(part.start, part.end - 1) in known:
                part = Span(part.start, part.end - 1)
            part = _snapped(part, known)
        yield part


def _snapped(span: Span, known: list[Span]) -> Span:
    """A span that stops just short of the ends of a gazetteer name is that name."""
    around = [name for name in known if name.contains(span)]
    whole = min(around, key=lambda name: name.end - name.start, default=span)
    return whole if (whole.end - whole.start) - (span.end - span.start) <= _MAX_SLIP else span
