"""Algorithm 1 of LanguageBridge: mending an alignment, one English word at a time."""

from collections import defaultdict
from collections.abc import Sequence

from geotk.text.spans import Link, Span
from geotk.text.spelling import is_unspaced
from geotk.text.words import split_words

_LONGEST_UNSPACED_WORD = 7  # 塞尔维亚共和国 is one word to an engine; a clause is longer.


def is_phrase(link: Link, text: str) -> bool:
    """Whether the link's source side is more than a word, and so says too little about any."""
    source = link.source.of(text).strip()
    words = [word for word in split_words(text, link.source) if word.form[0].isalnum()]
    if words and is_unspaced(words[0].form) and " " not in source:
        return len(source) > _LONGEST_UNSPACED_WORD
    return len(words) > 1 and " " in source


def by_english_word(links: Sequence[Link], translation: str) -> list[Link]:
    """Unbundle "of Crimea", so that the place has a link of its own."""
    return [
        Link(link.source, Span(word.start, word.end))
        for link in links
        for word in split_words(translation, link.target)
    ]


def prefer_longer(links: Sequence[Link]) -> list[Link]:
    """Of two source forms of one English word, one inside the other, keep the longer."""
    forms: dict[Span, set[Span]] = defaultdict(set)
    for source, target in links:
        forms[target].add(source)
    return sorted(
        Link(source, target)
        for target, sources in forms.items()
        for source in sources
        if not any(other != source and other.contains(source) for other in sources)
    )


def reuse_for_lost(links: Sequence[Link], text: str, translation: str, pair: Link) -> list[Link]:
    """Links for the pair's unlinked capitalised words, by what the same word is linked to."""
    linked: dict[Span, list[Span]] = defaultdict(list)
    for source, target in sorted(links):
        linked[target].append(source)
    known = {
        target.of(translation): Span(sources[0].start, sources[-1].end).of(text)
        for target, sources in linked.items()
    }
    taken = {position for source, _ in links for position in range(*source)}
    added = []
    for word in split_words(translation, pair.target):
        target = Span(word.start, word.end)
        if target not in linked and word.form[0].isupper() and (form := known.get(word.form)):
            start = text.find(form, *pair.source)
            while start >= 0 and start in taken:
                start = text.find(form, start + 1, pair.source.end)
            if start >= 0:
                taken.add(start)
                added.append(Link(Span(start, start + len(form)), target))
    return added
