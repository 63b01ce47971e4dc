"""What recognisers read, and what they find."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Protocol

from geotk.text.spans import Span

# F1 peaks when a span is kept at a probability of about half the F1 that can be reached.
MIN_SCORE = 0.4


class Via(StrEnum):
    ENGLISH = "english"
    BRIDGE = "bridge"
    DIRECT = "direct"
    BOTH = "both"


class Text(NamedTuple):
    text: str
    lang: str


@dataclass(frozen=True)
class Mention:
    """A toponym, with the probability that it is one."""

    span: Span
    score: float
    via: Via
    english: str | None = None
    is_demonym: bool = False


class Recognizer(Protocol):
    def recognize(self, texts: Sequence[Text]) -> list[list[Mention]]:
        """For each text, mentions that do not overlap, in text order."""


def without_overlaps(mentions: Sequence[Mention]) -> list[Mention]:
    """The mentions in text order; of two that overlap, the one given first."""
    taken: set[int] = set()
    kept = []
    for mention in mentions:
        if taken.isdisjoint(range(*mention.span)):
            taken.update(range(*mention.span))
            kept.append(mention)
    return sorted(kept, key=lambda mention: mention.span)
