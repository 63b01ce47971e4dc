"""Resolved mentions as the fields that `geoparse` adds to a record."""

import re
from functools import lru_cache

from geotk.gazetteer.containment import contains
from geotk.gazetteer.generic_words import kind_of_word
from geotk.places.focus import Located, focus
from geotk.places.guidance import Guidance
from geotk.places.mention import Mention, Via
from geotk.places.resolve.neighbours import Tie
from geotk.places.resolve.reasons import reasons
from geotk.places.resolve.resolution import Parse, Resolution
from geotk.places.settings import GeoparseSettings
from geotk.records import Record
from geotk.text.spans import Span


class Presentation:
    def __init__(self, settings: GeoparseSettings, guidance: Guidance) -> None:
        self._settings = settings
        self._guidance = guidance
        self._place_fields = lru_cache(maxsize=20_000)(guidance.fields)

    def fields(self, parse: Parse) -> Record:
        settings, limit, text = self._settings, self._guidance.inside, parse.text.text
        spans = _phrases(parse) if settings.phrases else [m.span for m in parse.mentions]
        why = reasons(parse, self._guidance) if settings.explain else None
        places, located = [], []
        for index, span in enumerate(spans):
            mention, resolution = parse.mentions[index], parse.resolutions[index]
            confidence = mention.score * resolution.probability
            where = resolution.place or resolution.within
            if not span or confidence < settings.min_confidence:
                continue
            if limit and resolution.place and not limit.holds(resolution.place):
                continue
            places.append(self._place(text, span, mention, resolution, confidence))
            if why:
                places[-1]["why"] = why[index]
            if where and settings.focus:
                located.append(Located(span, where, confidence))
        if not settings.focus:
            return {"places": places}
        main = focus(text, located)
        return {"places": places, "focus": main and self._guidance.fields(main)}

    def _place(
        self, text: str, span: Span, mention: Mention, resolution: Resolution, confidence: float
    ) -> Record:
        place, written = resolution.place, span.of(text)
        english = written if mention.via is Via.ENGLISH else place and place.name
        within = resolution.within and self._guidance.fields(resolution.within)
        fields: Record = {
            "text": written,
            "start": span.start,
            "end": span.end,
            "english": mention.english or english,
            **self._place_fields(place),
            "within": within,
            "confidence": round(confidence, 3),
            "via": mention.via.value,
        }
        if within and "area" in within:
            fields["area"] = within["area"]
        if self._settings.candidates:
            limit = self._guidance.inside
            others = [pair for pair in resolution.runners_up() if not limit or limit.holds(pair[0])]
            fields["candidates"] = [
                self._place_fields(other) | {"confidence": round(mention.score * share, 3)}
                for other, share in others[: self._settings.candidates]
            ]
        return fields


def _phrases(parse: Parse) -> list[Span | None]:
    """Each mention's span grown over the neighbours that contain it, which get None."""
    text = parse.text.text
    spans: list[Span | None] = [mention.span for mention in parse.mentions]
    keeper = list(range(len(spans)))
    for inner, outer, tie in parse.ties:
        if not _are_one_phrase(parse, inner, outer, tie):
            continue
        kept, absorbed = spans[keeper[inner]], spans[keeper[outer]]
        if kept and absorbed:
            spans[keeper[outer]], keeper[outer] = None, keeper[inner]
            end = max(kept.end, absorbed.end)
            end += text[end : end + 1] == ")" and "(" in text[kept.end : end]
            spans[keeper[inner]] = Span(min(kept.start, absorbed.start), end)
    return [
        _with_generic_word(text, span) if span and span != mention.span else span
        for span, mention in zip(spans, parse.mentions, strict=True)
    ]


def _are_one_phrase(parse: Parse, inner: int, outer: int, tie: Tie) -> bool:
    inside, around = parse.resolutions[inner], parse.resolutions[outer]
    if tie is Tie.BESIDE:
        # "From Athens, Georgia, and Lima" only looks like a list.
        gap = parse.text.text[parse.mentions[inner].span.end : parse.mentions[outer].span.start]
        if gap.strip() != "," or inside.place is None:
            return False
    if inside.place and around.place:
        return contains(around.place, inside.place)
    if around.place:
        return inside.within == around.place
    return tie is Tie.STATED


def _with_generic_word(text: str, span: Span) -> Span:
    """The phrase with the "region" of "Spain's northern Basque region"."""
    following = re.match(r" ([a-z]+)", text[span.end : span.end + 20])
    return (
        Span(span.start, span.end + following.end())
        if following and kind_of_word(following[1])
        else span
    )
