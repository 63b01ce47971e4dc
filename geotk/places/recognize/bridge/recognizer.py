"""LanguageBridge: places found in the English translation, carried back to the source."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

from geotk.align.links import Aligner
from geotk.align.projection import project
from geotk.align.texts import Bitext, Passage, align_texts
from geotk.gazetteer.generic_words import is_generic
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.matching import NameMatch, candidates, demonym_candidates, find_names
from geotk.gazetteer.place import Form
from geotk.places.mention import Mention, Recognizer, Text, Via, without_overlaps
from geotk.places.recognize.bridge.carried_spans import (
    before_gloss,
    namesake_meant,
    over_unlinked,
    uses_capitals,
    whole_words,
    with_generic,
)
from geotk.text.spans import Span
from geotk.text.spelling import is_unspaced, sound_likeness
from geotk.text.words import Word, split_words

_MIN_LIKENESS = 0.8
_UNSUPPORTED = 0.8  # What is left of a score when only the alignment vouches for the span.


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
            aligned = aligned and whole_words(aligned, words)
            options = list(self._namesakes(english, mention.is_demonym, names, words))
            options = [span for span in options if not any(map(span.overlaps, taken))]
            aligned = aligned and before_gloss(aligned, options, text)
            others = [link for link in passage.links if not link.target.overlaps(mention.span)]
            if span := namesake_meant(aligned, options, text, only_aligned=mention.is_demonym):
                english_form = None if mention.is_demonym else english
                carried = Mention(
                    with_generic(span, others, text), mention.score, Via.BRIDGE, english_form
                )
            elif aligned and (self._demonyms or not mention.is_demonym):
                span = with_generic(over_unlinked(aligned, others, text), others, text)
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
        meant, cased = {place for place, _ in found[:5]}, uses_capitals(words)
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
