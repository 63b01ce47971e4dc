"""LanguageBridge: places found in the English translation, carried back to the source."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

from geotk.align.links import Aligner
from geotk.align.projection import project
from geotk.align.texts import Bitext, Passage, align_texts
from geotk.geo.gazetteer import Gazetteer
from geotk.geo.generic_words import is_generic, kind_of_word
from geotk.geo.matching import NameMatch, candidates, demonym_candidates, find_names
from geotk.geo.place import Form
from geotk.places.mention import Mention, Recognizer, Text, Via, without_overlaps
from geotk.text.spans import Link, Span
from geotk.text.spelling import is_unspaced, script_of, sound_likeness
from geotk.text.words import Word, split_words

_MIN_LIKENESS = 0.8
_UNSUPPORTED = 0.8  # What is left of a score when only the alignment vouches for the span.
_LONGEST_GENERIC = 3
# Characters that join Chinese and Japanese clauses, and so end a name that is spelt by its sound.
_FUNCTION_CHARACTERS = frozenset(
    "的了在是和與与及或於于到從从至被把將将對对為为有之等中上下個个這这那位前後后"
)


class Bridge:
    def __init__(
        self, english: Recognizer, aligner: Aligner, gazetteer: Gazetteer, demonyms: bool
    ) -> None:
        self._english = english
        self._aligner = aligner
        self._gazetteer = gazetteer
        self._demonyms = demonyms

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
            results.append(without_overlaps(sorted(carried, key=lambda mention: -mention.score)))
        return results

    def _carry(
        self, bitext: Bitext, passage: Passage, mentions: list[Mention]
    ) -> Iterator[Mention]:
        text, words = bitext.text, split_words(bitext.text, passage.pair.source)
        names = find_names(self._gazetteer, words, bitext.lang)
        sources = {
            mention.span: [
                link.source for link in passage.links if link.target.overlaps(mention.span)
            ]
            for mention in mentions
        }
        taken: list[Span] = []
        for mention in mentions:
            english = mention.span.of(bitext.translation)
            # A word linked to two places belongs to the one that has no other word.
            rivals = {
                source for other, own in sources.items() if other != mention.span for source in own
            }
            unshared = [link for link in passage.links if link.source not in rivals]
            aligned = project(mention.span, unshared, text) or project(
                mention.span, passage.links, text
            )
            aligned = aligned and _whole_words(aligned, words)
            options = list(self._namesakes(english, mention.is_demonym, names, words))
            options = [span for span in options if not any(map(span.overlaps, taken))]
            aligned = aligned and _before_gloss(aligned, options, text)
            others = [link for link in passage.links if not link.target.overlaps(mention.span)]
            if span := _namesake_meant(aligned, options, text, only_aligned=mention.is_demonym):
                english_form = None if mention.is_demonym else english
                carried = Mention(
                    _with_generic(span, others, text), mention.score, Via.BRIDGE, english_form
                )
            elif aligned and (self._demonyms or not mention.is_demonym):
                span = _with_generic(_over_unlinked(aligned, others, text), others, text)
                if span.end - span.start < 2 or is_generic(span.of(text)):
                    continue
                score = mention.score * _UNSUPPORTED
                carried = Mention(span, score, Via.BRIDGE, english, mention.is_demonym)
            else:
                continue
            taken.append(carried.span)
            yield carried

    def _namesakes(
        self, english: str, is_demonym: bool, names: list[NameMatch], words: list[Word]
    ) -> Iterator[Span]:
        """Source spans that name the same place by the gazetteer, or that sound the same."""
        gazetteer = self._gazetteer
        found = (
            demonym_candidates(gazetteer, english)
            if is_demonym
            else candidates(gazetteer, english, "en")
        )
        meant, cased = {place for place, _ in found[:5]}, _uses_capitals(words)
        for name in names:
            same = any(place in meant and form is not Form.DEMONYM for place, form in name.named)
            if same and not (cased and words[name.first].form.islower()):
                yield name.span
        length = len(split_words(english, Span(0, len(english))))
        for first, word in enumerate(words if not is_demonym else ()):
            run = words[first : first + length]
            if all(part.form[0].isalpha() and not part.form.islower() for part in (word, run[-1])):
                spelt = " ".join(part.form for part in run)
                if not is_unspaced(spelt) and sound_likeness(spelt, english) >= _MIN_LIKENESS:
                    yield Span(word.start, run[-1].end)


def _uses_capitals(words: list[Word]) -> bool:
    return any(word.form[0].isupper() for word in words)


def _before_gloss(aligned: Span, options: list[Span], text: str) -> Span:
    """In 里昂（Lyon） the place is the name that the brackets explain."""
    glossed = [span for span in options if text[span.end : aligned.start].strip() in ("(", "（")]
    return min(glossed, default=aligned)


def _namesake_meant(
    aligned: Span | None, options: list[Span], text: str, only_aligned: bool
) -> Span | None:
    """The namesake that the alignment points at, or else the one nearest to where it points."""
    touching = [span for span in options if aligned and span.overlaps(aligned)]
    if not (aligned and touching):
        near = aligned.start if aligned else 0
        return (
            None
            if only_aligned
            else min(options, key=lambda s: (abs(s.start - near), -s.end), default=None)
        )
    best = max(touching, key=lambda span: span.end - span.start)
    if only_aligned:
        return best
    before, after = text[aligned.start : best.start].strip(), text[best.end : aligned.end].strip()
    return Span(
        aligned.start if _belongs(before) else best.start,
        aligned.end if _belongs(after) else best.end,
    )


def _belongs(extra: str) -> bool:
    """Whether what the alignment adds to a known name is part of it: 省, or a capitalised word."""
    generic = kind_of_word(extra) is not None and not extra.islower()
    return bool(extra) and (generic or extra[0].isupper() or extra[0] in "'’")


def _with_generic(span: Span, others: list[Link], text: str) -> Span:
    """Chinese and Japanese add 州 or 山脈 to a name where English has no word for it."""
    if script_of(text[span.end - 1]) in ("CJK", "KATAKANA"):
        for length in range(_LONGEST_GENERIC, 0, -1):
            if any(link.source.overlaps(Span(span.end, span.end + length)) for link in others):
                continue
            generic = text[span.end : span.end + length]
            if (
                len(generic) == length
                and generic.isalpha()
                and generic not in "都道"
                and kind_of_word(generic)
            ):
                return Span(span.start, span.end + length)
    return span


def _over_unlinked(span: Span, others: list[Link], text: str) -> Span:
    """A name spelt by sound in Chinese is linked by a few of its characters; the rest by none."""
    linked = {position for link in others for position in range(*link.source)}

    def is_free(position: int) -> bool:
        char = text[position : position + 1] if position >= 0 else ""
        return (
            bool(char)
            and script_of(char) == "CJK"
            and position not in linked
            and char not in _FUNCTION_CHARACTERS
        )

    start, end = span
    if script_of(text[start]) == "CJK":
        while span.start - start < 4 and is_free(start - 1):
            start -= 1
        while end - span.end < 4 and is_free(end):
            end += 1
    return Span(start, end)


def _whole_words(span: Span, words: list[Word]) -> Span | None:
    """The span widened to whole words, less punctuation and function words at its ends."""
    covered = [word for word in words if span.overlaps(Span(word.start, word.end))]
    named = [word for word in covered if word.form[0].isalnum()]
    if any(word.form[0].isupper() for word in named):
        named = [word for word in named if not word.form.islower()]
    elif _uses_capitals(words[1:]) and all(word.form.islower() for word in named):
        return None
    if not named:
        return None
    first, last = named[0], named[-1]
    return Span(
        max(span.start, first.start) if first.is_divisible else first.start,
        min(span.end, last.end) if last.is_divisible else last.end,
    )
