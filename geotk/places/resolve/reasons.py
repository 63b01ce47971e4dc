"""Why each place was chosen, in a few words, for --explain."""

from geotk.gazetteer.containment import contains
from geotk.gazetteer.distance import NEAR_KM, distance_km
from geotk.gazetteer.place import Kind, Place
from geotk.places.guidance import Guidance
from geotk.places.resolve.neighbours import Tie
from geotk.places.resolve.resolution import Parse, Resolution

_REACH = 30  # How many mentions on each side are looked at.


def reasons(parse: Parse, guidance: Guidance) -> list[str]:
    places = [resolution.place for resolution in parse.resolutions]
    outers = {inner: places[outer] for inner, outer, tie in parse.ties if tie is not Tie.BESIDE}
    return [
        _reason(resolution, outers.get(i), places[max(i - _REACH, 0) : i + _REACH], guidance)
        for i, resolution in enumerate(parse.resolutions)
    ]


def _reason(
    resolution: Resolution, outer: Place | None, around: list[Place | None], guidance: Guidance
) -> str:
    place, count = resolution.place, len(resolution.namesakes)
    if place is None:
        cause = "no listed namesake fits the text" if count else "no listed place has this name"
        return cause + (f"; the text puts it in {area.name}" if (area := resolution.within) else "")
    if resolution.source:
        return f"from {resolution.source}"
    if outer and contains(outer, place):
        return f"the text puts it in {outer.name}"
    if count == 1:
        return "the only match" + (" inside the limit" if guidance.inside else "")
    if guidance.leaning(place) > 1:
        return "favoured by --near or --country"
    others = [other for other in dict.fromkeys(around) if other and other != place]
    if place == resolution.namesakes[0]:
        relation = _relation(place, others)
        return f"the best known of {count} matches" + (f", and {relation}" if relation else "")
    return _relation(place, others) or f"of {count} matches, fits the words and language best"


def _relation(place: Place, others: list[Place]) -> str | None:
    """The closest tie to another place of the text."""
    km = {other: float(distance_km(place.lat, place.lon, other.lat, other.lon)) for other in others}
    areas = sorted((o for o in others if contains(o, place)), key=lambda area: area.radius_km)
    if areas and areas[0].kind is not Kind.COUNTRY:
        return f"lies in {areas[0].name}"
    if inner := next((other for other in others if contains(place, other)), None):
        return f"contains {inner.name}"
    nearest = min((o for o in others if o not in areas), key=km.__getitem__, default=None)
    if nearest and km[nearest] <= NEAR_KM:
        return f"lies {km[nearest]:.0f} km from {nearest.name}"
    if areas:
        return f"lies in {areas[0].name}"
    compatriot = next((o for o in others if o.country and o.country == place.country), None)
    return f"lies in the same country as {compatriot.name}" if compatriot else None
