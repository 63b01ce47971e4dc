"""A bounded sample of the sentences that name each place, spread evenly over the input."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from geotk.report.places.mentions import Batch
from geotk.text.sentences import split_sentences
from geotk.text.spans import Span

_CONTEXT_CHARS = 200
_FIRSTS = 50_000  # So many spellings keep their first sentence, whatever else is kept.
_OTHERS = 25_000


class _Quote(NamedTuple):
    """A mention in three strings, since JavaScript would count offsets in other units."""

    row: int
    spelling: int
    lot: float
    before: str
    written: str
    after: str
    document: str
    lang: str


class SentenceSample:
    """Each mention draws a lot, and is kept while that is under its spelling's share of a quota."""

    def __init__(self) -> None:
        self._lots = np.random.default_rng(0)
        self._counts = np.zeros(0, int)
        self._quota = float(_OTHERS)
        self._firsts: list[_Quote] = []
        self._others: list[_Quote] = []

    def offer(self, batch: Batch, spellings: NDArray[np.intp], first_row: int) -> None:
        """`spellings` numbers the batch's rows as in the whole report."""
        known = len(self._counts)
        counts = np.bincount(spellings, minlength=known)
        counts[:known] += self._counts
        self._counts = counts
        lots = self._lots.random(len(spellings))
        numbers, firsts = np.unique(spellings, return_index=True)
        lots[firsts[(numbers >= known) & (numbers < _FIRSTS)]] = 0
        for row in np.flatnonzero(lots * counts[spellings] < self._quota).tolist():
            document, own, start, end, _ = batch.rows[row].tolist()
            site, written, lang = batch.spellings[own]
            if site:
                text, name = batch.texts[document], f"{batch.ids[document]:.200}"
                before = text[max(start - _CONTEXT_CHARS, 0) : start]
                after = text[end : end + _CONTEXT_CHARS]
                drawn = first_row + row, int(spellings[row]), float(lots[row])
                kept = self._others if lots[row] else self._firsts
                kept.append(_Quote(*drawn, before, written, after, name, lang))
        if len(self._others) > _OTHERS:
            self._thin()

    def _thin(self) -> None:
        counts = self._counts.tolist()
        demands = np.array([quote.lot * counts[quote.spelling] for quote in self._others])
        self._quota = min(self._quota, float(np.quantile(demands, 0.75)))
        self._others = [self._others[kept] for kept in np.flatnonzero(demands < self._quota)]

    def sentences(self) -> list[tuple[int, str, str, str]]:
        """Each one's row, what stands before and after the name, and its document's id."""
        return [
            (quote.row, *_own_sentence(quote), quote.document)
            for quote in sorted(self._firsts + self._others)
        ]


def _own_sentence(quote: _Quote) -> tuple[str, str]:
    """The context cut down to the name's sentence, with an ellipsis where that runs on."""
    text = quote.before + quote.written + quote.after
    span = Span(len(quote.before), len(quote.before) + len(quote.written))
    own = [found for found in split_sentences(text, quote.lang) if found.overlaps(span)] or [span]
    start, end = min(own[0].start, span.start), max(own[-1].end, span.end)
    opening = "…" * (len(quote.before) == _CONTEXT_CHARS and start <= 1)
    closing = "…" * (len(quote.after) == _CONTEXT_CHARS and end >= len(text) - 1)
    return opening + text[start : span.start], text[span.end : end] + closing
