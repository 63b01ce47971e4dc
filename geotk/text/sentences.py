"""Sentence boundaries, with a cap on length for texts that have no punctuation."""

import re
from collections.abc import Iterator

import sentencex

from geotk.text.spans import Span

# Longer than almost any real sentence, and short enough for a translation model to finish.
MAX_SENTENCE_CHARS = 700
# Thai ends no sentence with a full stop, and a full stop with no space after it seldom ends one.
_ABBREVIATION = re.compile(r"[\u0e00-\u0e7f]\. ?\Z|\w\.\Z")


def without_surrogates(text: str) -> str:
    """The text with the same offsets, but safe for native libraries: half an emoji becomes '?'."""
    return text.encode("utf-8", "replace").decode()


def split_sentences(text: str, lang: str, max_chars: int = MAX_SENTENCE_CHARS) -> list[Span]:
    """Spans that together hold every non-space character of the text."""
    safe = without_surrogates(text)
    cuts = [found["end_index"] for found in sentencex.get_sentence_boundaries(lang, safe)]
    cuts = [cut for cut in cuts if not _ABBREVIATION.search(safe, max(cut - 4, 0), cut)]
    sentences = [Span(*ends) for ends in zip([0, *cuts], [*cuts, len(text)], strict=True)]
    parts = (part.trimmed(text) for span in sentences for part in cap_length(text, span, max_chars))
    return [part for part in parts if part.start < part.end]


def cap_length(text: str, span: Span, max_chars: int) -> Iterator[Span]:
    """Cut a span into parts of at most `max_chars`, after a clause or else a word."""
    start = span.start
    while span.end - start > max_chars:
        earliest, latest = start + max_chars // 2, start + max_chars
        cut = latest
        for marks in (("\n", ". ", "。"), ("; ", ", ", "، ", "，", "、"), (" ",)):
            found = max(text.rfind(mark, earliest, latest) for mark in marks)
            if found >= 0:
                cut = found + 1
                break
        yield Span(start, cut)
        start = cut
    yield Span(start, span.end)
