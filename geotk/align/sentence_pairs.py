"""Which sentences of a text answer to which of its translation, judged by their lengths."""

import math
import re
from bisect import bisect_left
from itertools import accumulate, pairwise

from geotk.text.sentences import split_sentences
from geotk.text.spans import Link, Span

# How many sentences of each side a step takes, and its cost, after Gale and Church (1993).
_STEPS = {(1, 1): 0.0, (1, 2): 2.3, (2, 1): 2.3, (2, 2): 4.4, (1, 3): 4.6, (3, 1): 4.6}
_VARIANCE = 6.8
_BAND = 12  # How far, in sentences, a pairing may stray from the diagonal.
_SHORT_CHARS = 400  # Up to here the encoder does better with the whole text than with a guess.


def pair_sentences(text: str, lang: str, translation: str) -> list[Link]:
    """Stretches of the two texts that cover both, in order."""
    source, target = split_sentences(text, lang), split_sentences(translation, "en")
    if not source or not target:
        return []
    cuts = [(0, 0), (len(source), len(target))]
    if len(translation) > _SHORT_CHARS:
        cuts = _best_cuts(_sides(text, source), _sides(translation, target)) or _even_cuts(*cuts[1])
    return [
        Link(Span(source[i].start, source[k - 1].end), Span(target[j].start, target[m - 1].end))
        for (i, j), (k, m) in pairwise(cuts)
    ]


def _sides(text: str, sentences: list[Span]) -> tuple[list[int], list[frozenset[str]]]:
    """The running length of the sentences, and each one's numbers, which translation keeps."""
    numbers = [frozenset(re.findall("[0-9]+", span.of(text))) for span in sentences]
    return [0, *accumulate(span.end - span.start for span in sentences)], numbers


def _best_cuts(
    source: tuple[list[int], list[frozenset[str]]], target: tuple[list[int], list[frozenset[str]]]
) -> list[tuple[int, int]]:
    (ends, numbers), (target_ends, target_numbers) = source, target
    ratio = target_ends[-1] / ends[-1]
    best: dict[tuple[int, int], tuple[float, tuple[int, int]]] = {(0, 0): (0, (0, 0))}
    for i in range(1, len(ends)):
        middle = bisect_left(target_ends, ends[i] * ratio)
        for j in range(max(middle - _BAND, 1), min(middle + _BAND + 1, len(target_ends))):
            for (di, dj), cost in _STEPS.items():
                if before := best.get((i - di, j - dj)):
                    expected = (ends[i] - ends[i - di]) * ratio
                    length = target_ends[j] - target_ends[j - dj]
                    cost += before[0] + (length - expected) ** 2 / (_VARIANCE * (length + expected))
                    cost += len(numbers[i - 1] ^ target_numbers[j - 1]) * (di == dj == 1)
                    if cost < best.get((i, j), (math.inf,))[0]:
                        best[i, j] = (cost, (i - di, j - dj))
    cuts = [(len(numbers), len(target_numbers))]
    if cuts[0] not in best:
        return []
    while cuts[-1] != (0, 0):
        cuts.append(best[cuts[-1]][1])
    return cuts[::-1]


def _even_cuts(sources: int, targets: int) -> list[tuple[int, int]]:
    parts = min(sources, targets)
    return [(sources * part // parts, targets * part // parts) for part in range(parts + 1)]
