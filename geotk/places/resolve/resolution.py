"""What the resolver makes of a text."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from geotk.gazetteer.place import Place
from geotk.places.mention import Mention, Text
from geotk.places.resolve.neighbours import Neighbours


@dataclass(frozen=True, slots=True)
class Resolution:
    """The place that a mention means; None if the gazetteer lacks it."""

    place: Place | None = None
    probability: float = 1.0  # That the right place is within 161 km of this one.
    namesakes: Sequence[Place] = ()
    shares: Sequence[float] = ()  # The probability of each namesake.
    within: Place | None = None
    source: str | None = None  # Where the place is from, if the ranker did not choose it.

    def runners_up(self) -> list[tuple[Place, float]]:
        others = (p for p in zip(self.namesakes, self.shares, strict=True) if p[0] != self.place)
        return sorted(others, key=lambda pair: -pair[1])


@dataclass(slots=True)
class Parse:
    text: Text
    mentions: list[Mention]
    ties: list[Neighbours]
    resolutions: list[Resolution] = field(default_factory=list)  # One for each mention.
