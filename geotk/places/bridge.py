"""LanguageBridge: places found in the English translation, carried back to the source."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

from geotk.align.links import Aligner
from geotk.align.projection import project
from geotk.align.texts import Bitext, Passage, align_texts
from geotk.geo.gazetteer import Gazetteer
from geotk.geo.generic_words import kind_of_word
from geotk.geo.matching import NameMatch, candidates, find_names
from geotk.geo.place import Form
from geotk.places.mention import Mention, Recognizer, Text, Via, without_overlaps
from geotk.text.spans import Span
from geotk.text.spelling import is_unspaced, sound_likeness
from geotk.text.words import Word, split_words

_MIN_LIKENESS = 0.8
_UNSUPPORTED = 0.8  # What is left of a score when only the alignment vouches for the span.


class Bridge:
    def __init__(self, english: Recognizer, aligner: Aligner, gazetteer: Gazetteer) -> None:
        self._english = english
        self._aligner = aligner
        self._gazetteer = gazetteer

    def recognize(self, bitexts: Sequence[Bitext]) -> list[list[Mention]]:
        found = self._english.recognize([Text(bitext.translation, "en") for bitext in bitexts])
        wanted = [
            replace(bitext, wanted=[mention.span for mention in mentions])
            for bitext, mentions in zip(bitexts, found, strict=True)
        ]
        results = []
        for bitext, mentions, passages in zip(
            bitexts, found, align_texts(self._aligner, wanted), strict=True
        ):
            starts = [mention.span.start for mention in mentions]
            carried: list[Mention] = []
            for passage in passages:
                inside = slice(*(bisect_left(starts, edge) for edge in passage.pair.target))
                carried += self._carry(bitext, passage, mentions[inside])
            results.append(without_overlaps(carried))
        return results

    def _carry(
        self, bitext: Bitext, passage: Passage, mentions: list[Mention]
    ) -> Iterator[Mention]:
        words = split_words(bitext.text, passage.pair.source)
        names = find_names(self._gazetteer, words, bitext.lang)
        taken: list[Span] = []
        for mention in mentions:
            english = mention.span.of(bitext.translation)
            aligned = project(mention.span, passage.links, bitext.text)
            aligned = aligned and _whole_words(aligned, words)
            options = [] if mention.is_demonym else list(self._namesakes(english, names, words))
            options = [span for span in options if not any(map(span.overlaps, taken))]
            if span := _choose(aligned, options, bitext.text):
                taken.append(span)
                score = mention.score * (1 if any(map(span.overlaps, options)) else _UNSUPPORTED)
                yield replace(mention, span=span, score=score, via=Via.BRIDGE, english=english)

    def _namesakes(self, english: str, names: list[NameMatch], words: list[Word]) -> Iterator[Span]:
        """Source spans that name the same place by the gazetteer, or that sound the same."""
        meant = {place for place, _ in candidates(self._gazetteer, english, "en")[:5]}
        for name in names:
            if any(place in meant and form is not Form.DEMONYM for place, form in name.named):
                if not words[name.first].form.islower() or not _uses_capitals(words):
                    yield name.span
        length = len(split_words(english, Span(0, len(english))))
        for first, word in enumerate(words):
            run = words[first : first + length]
            if not word.form.islower() and not is_unspaced(word.form) and word.form[0].isalpha():
                if sound_likeness(" ".join(part.form for part in run), english) >= _MIN_LIKENESS:
                    yield Span(word.start, run[-1].end)


def _uses_capitals(words: list[Word]) -> bool:
    return any(word.form[0].isupper() for word in words)


def _choose(aligned: Span | None, options: list[Span], text: str) -> Span | None:
    """The namesake that the alignment points at, else the nearest one, else the aligned span."""
    if aligned is None:
        return max(options, key=lambda span: (-span.start, span.end), default=None)
    if touching := [span for span in options if span.overlaps(aligned)]:
        best = max(touching, key=lambda span: span.end - span.start)
        before, after = (
            text[aligned.start : best.start].strip(),
            text[best.end : aligned.end].strip(),
        )
        return Span(
            aligned.start if _belongs(before) else best.start,
            aligned.end if _belongs(after) else best.end,
        )
    return min(options, key=lambda span: abs(span.start - aligned.start), default=aligned)


def _belongs(extra: str) -> bool:
    """Whether what the alignment adds to a known name is part of it: 省, or a capitalised word."""
    generic = kind_of_word(extra) is not None and not extra.islower()
    return bool(extra) and (generic or extra[0].isupper() or extra[0] in "'’")


def _whole_words(span: Span, words: list[Word]) -> Span | None:
    """The span widened to whole words, less punctuation and function words at its ends."""
    covered = [word for word in words if span.overlaps(Span(word.start, word.end))]
    named = [word for word in covered if word.form[0].isalnum()]
    if any(word.form[0].isupper() for word in named):
        named = [word for word in named if not word.form.islower()]
    elif _uses_capitals(words) and all(word.form.islower() for word in named):
        return None
    if not named:
        return None
    first, last = named[0], named[-1]
    return Span(
        max(span.start, first.start) if first.is_divisible else first.start,
        min(span.end, last.end) if last.is_divisible else last.end,
    )
