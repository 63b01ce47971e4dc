"""The place that a text is mostly about."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from geotk.gazetteer.containment import contains
from geotk.gazetteer.place import Kind, Place
from geotk.places.resolve.neighbours import dateline
from geotk.text.spans import Span

# A large area is more often named in passing, or as an actor, than as where something happened.
_KIND_WEIGHTS = {Kind.CONTINENT: 0.4, Kind.COUNTRY: 0.8, Kind.PROVINCE: 0.9}
_DATELINE_WEIGHT = 0.1  # Where the reporter sat is the focus only if no other place is named.
_INHERITED = 0.5  # What a mention adds to each place named in the text that contains it.
_MAX_PLACES = 50


class Located(NamedTuple):
    span: Span
    place: Place
    confidence: float


def focus(text: str, places: Sequence[Located]) -> Place | None:
    """The place named most, counting early mentions more and a place's parts towards it."""
    opening = dateline(text, [located.span for located in places])
    own: dict[Place, float] = defaultdict(float)
    order = 0
    for span, place, confidence in places:
        if opening and opening.overlaps(span):
            own[place] += confidence * _DATELINE_WEIGHT
        else:
            order += 1
            own[place] += confidence * (1 + 0.5 / order)
    leading = sorted(own, key=lambda place: -own[place])[:_MAX_PLACES]

    def weight(place: Place) -> float:
        parts = [own[other] for other in leading if contains(place, other)]
        # One part alone, as in "Perth, Scotland", does not make the whole the subject.
        inherited = _INHERITED * (sum(parts) - max(parts, default=0))
        return (own[place] + inherited) * _KIND_WEIGHTS.get(place.kind, 1)

    return max(leading, key=weight, default=None)
