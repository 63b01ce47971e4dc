"""A training text with what is known of its places."""

import gzip
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from geotk.text.spans import Span


@dataclass(frozen=True)
class Example:
    text: str
    lang: str
    places: list[Span]
    group: str
    convention: int = 0  # 0 is geotk's own. The network is told where a corpus differs.
    unknown: list[Span] = field(default_factory=list)  # Nothing is learnt from these.
    by_english_tagger: bool = False  # Its labels take the place of `places`.


def records(path: Path) -> Iterator[dict]:
    with gzip.open(path) as lines:
        yield from map(json.loads, lines)


def assembled(parts: Iterable[tuple[str, bool]]) -> tuple[str, list[Span]]:
    """A text and its places, from parts that are each a place or not."""
    text, places = "", []
    for part, is_place in parts:
        if is_place:
            places.append(Span(len(text), len(text) + len(part)))
        text += part
    return text, places
