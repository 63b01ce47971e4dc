"""Each miss, false alarm and wrong place, traced to the step that made it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from geotk.evaluate.places import Toponym, error_km, matches, toponyms
from geotk.gazetteer.distance import NEAR_KM
from geotk.gazetteer.lookup import Gazetteer, load_gazetteer
from geotk.gazetteer.matching import candidates, find_names
from geotk.models.host import Host
from geotk.models.language_id import languages_of
from geotk.places.mention import Text
from geotk.places.recognize.english.recognizer import EnglishRecognizer
from geotk.records import Record, optional_text, text_of
from geotk.text.spans import Span
from geotk.text.spelling import sound_likeness
from geotk.text.words import split_words

_CONTEXT_CHARS = 40
_MIN_LIKENESS = 0.8


@dataclass(frozen=True)
class ErrorTracer:
    host: Host
    overlap: bool = False

    def check(self, record: Record) -> None:
        text_of(record)
        optional_text(record, "translation")
        toponyms(record, "gold")
        toponyms(record, "places")

    def trace(self, records: list[Record]) -> list[Record]:
        langs = languages_of(self.host, records)
        return [error for pair in zip(records, langs, strict=True) for error in self._errors(*pair)]

    def _errors(self, record: Record, lang: str) -> Iterator[Record]:
        text, gold, found = record["text"], toponyms(record, "gold"), toponyms(record, "places")
        translation = record.get("translation") if lang != "en" else None
        pairs = matches(gold, found, self.overlap)
        missed = [gold[index] for index in sorted(set(range(len(gold))) - set(pairs.values()))]
        false = [toponym for index, toponym in enumerate(found) if index not in pairs]

        def report(error: str, cause: str, span: Span, **details: object) -> Record:
            context = text[max(span.start - _CONTEXT_CHARS, 0) : span.end + _CONTEXT_CHARS]
            place = {
                "text": span.of(text),
                "start": span.start,
                "end": span.end,
                "context": context,
            }
            return {
                "id": record.get("id"),
                "lang": lang,
                "error": error,
                "cause": cause,
                **place,
                **details,
            }

        for index, position in pairs.items():
            if (km := error_km(gold[position], found[index])) and km > NEAR_KM:
                right, wrong = gold[position], found[index]
                yield report(
                    "wrong_place",
                    "resolver",
                    right.span,
                    km=round(km),
                    gold=right.fields,
                    found=wrong.fields,
                )
        recognised = []
        if missed and translation:
            recognised = [m.span for m in self._english.recognize([Text(translation, "en")])[0]]
        for toponym in missed:
            name = toponym.span.of(text)
            if record.get("places") is None:
                cause = "translation"
            elif near := next(
                (other for other in false if other.span.overlaps(toponym.span)), None
            ):
                cause = "alignment" if near.fields.get("via") == "bridge" else "recogniser"
            else:
                cause = _miss_cause(self._gazetteer, name, lang, translation, recognised)
            yield report("miss", cause, toponym.span, gold=toponym.fields)
        for toponym in false:
            cause = _false_alarm_cause(self._gazetteer, toponym, missed, text, lang)
            yield report("false_alarm", cause, toponym.span, found=toponym.fields)

    @property
    def _gazetteer(self) -> Gazetteer:
        return load_gazetteer(self.host)

    @cached_property
    def _english(self) -> EnglishRecognizer:
        return EnglishRecognizer(self.host)


def _renderings(gazetteer: Gazetteer, name: str, lang: str, english: str) -> list[Span]:
    """Where English text has the same place as the name, or words that sound like it."""
    meant = {place for place, _ in candidates(gazetteer, name, lang)}
    words = split_words(english, Span(0, len(english)))
    names = [n for n in find_names(gazetteer, words, "en") if any(p in meant for p, _ in n.named)]
    parts = [part for part in name.split() if not part.islower()]
    alike = [
        w for w in words if any(sound_likeness(w.form, part) >= _MIN_LIKENESS for part in parts)
    ]
    return [n.span for n in names] + [Span(word.start, word.end) for word in alike]


def _miss_cause(
    gazetteer: Gazetteer, name: str, lang: str, translation: str | None, recognised: list[Span]
) -> str:
    if not translation:
        return "recogniser"
    if not (spans := _renderings(gazetteer, name, lang, translation)):
        return "translation" if candidates(gazetteer, name, lang) else "unknown"
    return (
        "alignment"
        if any(span.overlaps(other) for span in spans for other in recognised)
        else "recogniser"
    )


def _false_alarm_cause(
    gazetteer: Gazetteer, toponym: Toponym, missed: list[Toponym], text: str, lang: str
) -> str:
    english = toponym.fields.get("english")
    if toponym.fields.get("via") != "bridge" or not isinstance(english, str):
        return "recogniser"
    if any(
        m.span.overlaps(toponym.span) or _renderings(gazetteer, m.span.of(text), lang, english)
        for m in missed
    ):
        return "alignment"
    # A known place that the source does not name was made up by the translation.
    invented = toponym.point and not _renderings(gazetteer, toponym.span.of(text), lang, english)
    return "translation" if invented else "recogniser"


def with_totals(batches: Iterable[list[Record]]) -> Iterator[Record]:
    """The errors, then a line with the `total` for each kind and cause."""
    counts: Counter[tuple[str, str]] = Counter()
    for batch in batches:
        counts.update((error["error"], error["cause"]) for error in batch)
        yield from batch
    for (error, cause), count in sorted(counts.items()):
        yield {"error": error, "cause": cause, "total": count}
