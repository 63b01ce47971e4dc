"""Aligning whole texts with their translations, building on any alignment they came with."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

from geotk.align.links import Aligner, WordPair
from geotk.align.repair import by_english_word, is_phrase, prefer_longer, reuse_for_lost
from geotk.align.sentence_pairs import pair_sentences
from geotk.text.spans import Link, Span
from geotk.text.words import split_words


@dataclass(frozen=True)
class Bitext:
    text: str
    lang: str
    translation: str
    given: Sequence[Link] = ()
    wanted: Sequence[Span] | None = None  # The only stretches of the translation that matter.


@dataclass
class Passage:
    """Sentences of a text and those that translate them, with their links."""

    pair: Link
    links: list[Link] = field(default_factory=list)
    phrases: list[Link] = field(default_factory=list)
    realigned: bool = False


def passages_of(bitext: Bitext) -> list[Passage]:
    """The passages that matter, holding the given links, repaired."""
    passages = [
        Passage(pair) for pair in pair_sentences(bitext.text, bitext.lang, bitext.translation)
    ]
    starts = [passage.pair.target.start for passage in passages]

    def holder(span: Span) -> int:
        return max(bisect_right(starts, span.start) - 1, 0)

    for link in bitext.given if passages else ():
        if is_phrase(link, bitext.text):
            for passage in passages[holder(link.target) : bisect_left(starts, link.target.end)]:
                passage.phrases.append(link)
        else:
            passages[holder(link.target)].links += by_english_word([link], bitext.translation)
    if bitext.wanted is not None and passages:
        passages = [passages[i] for i in sorted(set(map(holder, bitext.wanted)))]
    for passage in passages:
        passage.links = _repaired(bitext, passage)
    return passages


def word_pair(bitext: Bitext, passage: Passage) -> WordPair:
    source, target = passage.pair
    return split_words(bitext.text, source), split_words(bitext.translation, target)


def align_texts(aligner: Aligner, bitexts: Sequence[Bitext]) -> list[list[Passage]]:
    """Run the aligner wherever the given links are missing or cover whole phrases."""
    results = [passages_of(bitext) for bitext in bitexts]
    jobs = []
    for bitext, passages in zip(bitexts, results, strict=True):
        for passage in passages:
            words = word_pair(bitext, passage)
            if all(words) and _unlinked(bitext, passage, words):
                jobs.append((bitext, passage, words))
    found = aligner.align([words for _, _, words in jobs]) if jobs else []
    for (bitext, passage, _), links in zip(jobs, found, strict=True):
        settled = {link.target for link in passage.links}
        added = [link for link in links if link.target not in settled and _fits(link, passage)]
        passage.links += added
        passage.realigned = bool(added)
        passage.links = _repaired(bitext, passage)
    return results


def _repaired(bitext: Bitext, passage: Passage) -> list[Link]:
    links = prefer_longer(passage.links)
    return sorted(links + reuse_for_lost(links, bitext.text, bitext.translation, passage.pair))


def _unlinked(bitext: Bitext, passage: Passage, words: WordPair) -> bool:
    linked = {link.target for link in passage.links}
    spans = [Span(word.start, word.end) for word in words[1] if word.form[0].isalnum()]
    wanted = bitext.wanted
    if wanted is not None:
        ends = slice(*(bisect_left(wanted, Span(edge, 0)) for edge in passage.pair.target))
        spans = [span for span in spans if any(map(span.overlaps, wanted[ends]))]
    return not linked.issuperset(spans)


def _fits(link: Link, passage: Passage) -> bool:
    """Inside a phrase that the engine aligned, a word's source must be in that phrase too."""
    sources = [phrase.source for phrase in passage.phrases if phrase.target.overlaps(link.target)]
    return not sources or any(map(link.source.overlaps, sources))
