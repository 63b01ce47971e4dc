"""Stretches of a text, in code points, end exclusive."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: Span) -> bool:
        return self.start < other.end and other.start < self.end

    def contains(self, other: Span) -> bool:
        return self.start <= other.start and other.end <= self.end

    def shifted(self, offset: int) -> Span:
        return Span(self.start + offset, self.end + offset)

    def trimmed(self, text: str) -> Span:
        """The span without white space at its ends."""
        inner = self.of(text)
        start = self.end - len(inner.lstrip())
        return Span(start, max(start, self.start + len(inner.rstrip())))


class Link(NamedTuple):
    """A span of a text and the span of its translation that answers to it."""

    source: Span
    target: Span


def as_rows(links: Iterable[Link]) -> list[list[int]]:
    return [[*link.source, *link.target] for link in links]


def from_rows(rows: Iterable[Sequence[int]]) -> list[Link]:
    return [Link(Span(*row[:2]), Span(*row[2:])) for row in rows]
