"""From a network's tags to spans, with their ends mended and their certainty."""

from collections.abc import Iterator, Sequence

import numpy as np
import regex
from numpy.typing import NDArray

from geotk.gazetteer.matching import NameMatch
from geotk.places.recognize.verdicts import BEGIN, INSIDE, OUTSIDE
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


def tagged_runs(tags: NDArray[np.floating], lean: float = 0) -> Iterator[tuple[int, int]]:
    """The likeliest runs of BEGIN INSIDE..., by Viterbi search. `lean` is against places."""
    scores = np.log(tags + 1e-9).tolist()
    best = [0.0, -np.inf, -np.inf]
    came_from = []
    for outside, begin, inside in scores:
        anywhere = best.index(max(best))
        named = BEGIN if best[BEGIN] >= best[INSIDE] else INSIDE
        came_from.append((anywhere, anywhere, named))
        best = [best[anywhere] + outside + lean, best[anywhere] + begin, best[named] + inside]
    tag = best.index(max(best))
    runs, stop = [], None
    for position in reversed(range(len(scores))):
        if tag != OUTSIDE and stop is None:
            stop = position + 1
        if tag == BEGIN and stop is not None:
            runs.append((position, stop))
            stop = None
        tag = came_from[position][tag]
    return reversed(runs)


def certainty(probability: float, span: Span, names: Sequence[NameMatch]) -> float:
    """How often people label just this span, as measured on fifteen development corpora."""
    is_listed = any(name.span.overlaps(span) for name in names)
    return 0.88 * probability**2 if is_listed else 0.75 * probability**4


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
