"""Joining what the bridge and the direct route found in one text."""

from collections import Counter
from dataclasses import replace

from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.matching import candidates
from geotk.gazetteer.place import Kind
from geotk.places.mention import Mention, Via, without_overlaps

_LONE_BRIDGE, _LONE_DIRECT = 0.55, 0.75  # What is left of a score when the other route disagrees.
_SURE_BRIDGE, _SURE_DIRECT = 0.92, 0.5  # The least score of a place that one route alone found.


def merge_routes(
    gazetteer: Gazetteer, bridged: list[Mention], direct: list[Mention]
) -> list[Mention]:
    """Where the routes agree, the direct one has the better boundaries and the bridge the name."""
    carried = {position: mention for mention in bridged for position in range(*mention.span)}
    overlaps = [{carried[at] for at in range(*mention.span) if at in carried} for mention in direct]
    matched = Counter(other for others in overlaps for other in others)
    merged = []
    for mention, others in zip(direct, overlaps, strict=True):
        if len(others) == 1 and matched[other := next(iter(others))] == 1:
            score = max(mention.score, other.score)
            merged.append(replace(other, span=mention.span, score=score, via=Via.BOTH))
        elif others:
            merged.append(replace(mention, via=Via.BOTH))
        elif mention.score > _SURE_DIRECT:
            merged.append(replace(mention, score=mention.score * _LONE_DIRECT))
    for mention in bridged:
        if mention.is_demonym:
            merged.append(mention)
        elif not direct and _stands_alone(gazetteer, mention):
            merged.append(replace(mention, score=mention.score * _LONE_BRIDGE))
    return without_overlaps(merged)


def _stands_alone(gazetteer: Gazetteer, mention: Mention) -> bool:
    """The direct route knows every country, so one that it passed over is a team or government."""
    found = candidates(gazetteer, mention.english or "", "en")
    return mention.score > _SURE_BRIDGE and bool(found) and found[0].place.kind is not Kind.COUNTRY
