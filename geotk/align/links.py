"""Links between the words of a text and of its translation, and what makes them."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from geotk.errors import RecordError
from geotk.records import Record, integer_rows
from geotk.text.spans import Link, from_rows
from geotk.text.words import Word

type WordPair = tuple[Sequence[Word], Sequence[Word]]


class Aligner(Protocol):
    @property
    def name(self) -> str: ...

    def align(self, pairs: Sequence[WordPair]) -> list[list[Link]]:
        """For each pair of sentences, neither empty, the links between their words' spans."""


def listed_words(forms: Sequence[str]) -> list[Word]:
    """Words given as a list, whose spans are their positions in it."""
    return [Word(position, position + 1, form or " ") for position, form in enumerate(forms)]


def links_of(record: Record) -> list[Link] | None:
    """The record's `alignment`, which must lie within its `text` and `translation`."""
    if record.get("alignment") is None or record.get("translation") is None:
        return None
    links = from_rows(integer_rows(record, "alignment", 4))
    for link in links:
        for span, field in zip(link, ("text", "translation"), strict=True):
            if not 0 <= span.start < span.end <= len(record[field]):
                raise RecordError(f'"alignment" has {list(span)}, which is no span of "{field}"')
    return links


def halves(pair: WordPair) -> tuple[WordPair, WordPair]:
    """A pair too long to align at once, cut at the middle of each side."""
    source, target = pair
    i, j = len(source) // 2, len(target) // 2
    return (source[:i] or source, target[:j] or target), (source[i:], target[j:])


def bounded(pair: WordPair, max_words: int) -> Iterator[WordPair]:
    if max(map(len, pair)) <= max_words:
        yield pair
    else:
        for half in halves(pair):
            yield from bounded(half, max_words)
