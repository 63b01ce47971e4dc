"""Algorithm 2 of LanguageBridge: the source of an English span of several words."""

from collections.abc import Sequence

from geotk.text.spans import Link, Span
from geotk.text.spelling import is_unspaced

_MAX_GAP_CHARS = 8  # Room for a linking word or two, such as "de la".
_MAX_UNSPACED_GAP_CHARS = 3


def project(span: Span, links: Sequence[Link], text: str) -> Span | None:
    """Join the source words of the span's English words, each once.

    Where they lie far apart some links are stray, and the largest cluster is the answer.
    """
    clusters: list[list[Span]] = []
    for source in sorted(link.source for link in links if link.target.overlaps(span)):
        if clusters and _bridgeable(text[max(s.end for s in clusters[-1]) : source.start]):
            clusters[-1].append(source)
        else:
            clusters.append([source])
    if not clusters:
        return None
    best = max(clusters, key=lambda cluster: sum(source.end - source.start for source in cluster))
    return Span(best[0].start, max(source.end for source in best))


def _bridgeable(gap: str) -> bool:
    if any(mark in gap for mark in ",;:()，、；（）،"):
        return False
    return len(gap) <= (_MAX_UNSPACED_GAP_CHARS if gap and is_unspaced(gap) else _MAX_GAP_CHARS)
