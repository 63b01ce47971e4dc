"""Resolved mentions as the fields that `geoparse` adds to a record."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from geotk.gazetteer.containment import contains
from geotk.gazetteer.generic_words import kind_of_word
from geotk.gazetteer.place import Kind, Place, place_fields
from geotk.places.mention import Mention
from geotk.places.resolve.neighbours import is_dateline, nestings
from geotk.places.resolve.resolver import Resolution
from geotk.records import Record
from geotk.text.spans import Span

_FOCUS_WEIGHTS = {Kind.CONTINENT: 0.4, Kind.COUNTRY: 0.8, Kind.PROVINCE: 0.9}
_INHERITED = 0.5  # What a mention adds to each place named in the text that contains it.
_MAX_FOCUS_PLACES = 50


@dataclass(frozen=True)
class Presentation:
    min_confidence: float = 0
    candidates: int = 0
    focus: bool = False
    phrases: bool = False

    def fields(self, text: str, mentions: Sequence[Mention], found: Sequence[Resolution]) -> Record:
        spans = _phrases(text, mentions, found) if self.phrases else [m.span for m in mentions]
        places, kept = [], []
        for span, mention, resolution in zip(spans, mentions, found, strict=True):
            confidence = mention.score * resolution.probability
            if span and confidence >= self.min_confidence:
                places.append(self._place(text, span, mention, resolution, confidence))
                kept.append((span, resolution.place, confidence))
        return {"places": places} | ({"focus": _focus(text, kept)} if self.focus else {})

    def _place(
        self, text: str, span: Span, mention: Mention, resolution: Resolution, confidence: float
    ) -> Record:
        place = resolution.place
        english = span.of(text) if mention.via == "english" else place and place.name
        fields = {
            "text": span.of(text),
            "start": span.start,
            "end": span.end,
            "english": mention.english or english,
            **place_fields(place),
            "confidence": round(confidence, 3),
            "via": mention.via.value,
        }
        if self.candidates:
            runners_up = resolution.ranked[resolution.is_listed :][: self.candidates]
            fields["candidates"] = [
                place_fields(other) | {"confidence": round(mention.score * share, 3)}
                for other, share in runners_up
            ]
        return fields


def _phrases(
    text: str, mentions: Sequence[Mention], found: Sequence[Resolution]
) -> Sequence[Span | None]:
    """Each mention's span grown over the neighbours that contain it, which get None."""
    spans: list[Span | None] = [mention.span for mention in mentions]
    keeper = list(range(len(mentions)))
    for inner, outer, _ in nestings(text, mentions):
        inside, around = found[inner].place, found[outer].place
        if around and (contains(around, inside) if inside else around.kind is not Kind.CITY):
            kept, absorbed = spans[keeper[inner]], spans[keeper[outer]]
            if kept and absorbed:
                spans[keeper[outer]], keeper[outer] = None, keeper[inner]
                end = max(kept.end, absorbed.end)
                end += text[end : end + 1] == ")" and "(" in text[kept.end : end]
                spans[keeper[inner]] = Span(min(kept.start, absorbed.start), end)
    return [
        span and _with_generic_word(text, span) if span != mention.span else span
        for span, mention in zip(spans, mentions, strict=True)
    ]


def _with_generic_word(text: str, span: Span) -> Span:
    """The phrase with the "region" of "Spain's northern Basque region"."""
    following = re.match(r" ([a-z]+)", text[span.end : span.end + 20])
    return (
        Span(span.start, span.end + following.end())
        if following and kind_of_word(following[1])
        else span
    )


def _focus(text: str, places: list[tuple[Span, Place | None, float]]) -> Record | None:
    """The place named most, counting early mentions more and a place's parts towards it."""
    own: dict[Place, float] = defaultdict(float)
    for order, (span, place, confidence) in enumerate(places):
        if place:
            own[place] += confidence * (1 + 0.5 / (1 + order) + is_dateline(text, span))
    leading = sorted(own, key=lambda place: -own[place])[:_MAX_FOCUS_PLACES]

    def weight(place: Place) -> float:
        parts = [own[other] for other in leading if contains(place, other)]
        # One part alone, as in "Perth, Scotland", does not make the whole the subject.
        inherited = _INHERITED * (sum(parts) - max(parts, default=0))
        return (own[place] + inherited) * _FOCUS_WEIGHTS.get(place.kind, 1)

    return place_fields(max(leading, key=weight)) if leading else None
