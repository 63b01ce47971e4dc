"""`geotk.Geoparser`: what the `geoparse` command does, for texts in memory."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from geotk.errors import GeotkError
from geotk.places import geoparser
from geotk.places.resolver import Bias
from geotk.places.results import Presentation
from geotk.records import Record, Unfinished
from geotk.stream.settings import NEURAL
from geotk.translate.chain import Chain
from geotk.translate.engines import parse_plan
from geotk.translate.translator import EngineSettings


@dataclass(frozen=True)
class Toponym:
    """A place that a text names. `name` to `geonameid` are None if the gazetteer lacks it."""

    text: str
    start: int
    end: int
    english: str | None
    name: str | None
    kind: str | None
    country: str | None
    region: str | None
    lat: float | None
    lon: float | None
    geonameid: int | None
    confidence: float
    via: str


class Geoparser:
    """Finds places, with the settings of the command's options. Models load when first needed.

    >>> [place.country for place in Geoparser().parse("Flooding in Perth, Scotland")]
    ['GB', 'GB']
    """

    def __init__(
        self,
        *,
        lang: str | None = None,
        route: geoparser.Route = "auto",
        fast: bool = False,
        demonyms: bool = False,
        phrases: bool = False,
        near: tuple[float, float] | None = None,
        country: str | Sequence[str] = (),
        min_confidence: float = 0,
        recognizer: str = "bert",
        engine: str = "argos",
        cache: bool = True,
    ) -> None:
        self._parser = geoparser.Geoparser(
            Chain(parse_plan([engine], ["argos"]), EngineSettings(may_fetch=False), cache),
            route,
            recognizer,
            demonyms,
            lang,
            Bias.of(near, country.split(",") if isinstance(country, str) else country),
            Presentation(min_confidence, phrases=phrases),
            fast=fast,
        )

    def parse(
        self, text: str, lang: str | None = None, translation: str | None = None
    ) -> list[Toponym]:
        """The places in one text, in order. `translation` is its English, if you have that."""
        (record,) = self.annotate([{"text": text, "lang": lang, "translation": translation}])
        return _toponyms(record)

    def parse_many(self, texts: Iterable[str]) -> Iterator[list[Toponym]]:
        """The places in each text. Batches make this faster than `parse` in a loop."""
        if isinstance(texts, str):
            raise TypeError("parse_many takes many texts; use parse for one")
        return map(_toponyms, self.annotate({"text": text} for text in texts))

    def annotate(self, records: Iterable[Mapping[str, Any]]) -> Iterator[Record]:
        """Copies of the records with `places` added, just as the command writes them."""
        batch: list[Record] = []
        chars = 0
        for record in map(dict, records):
            geoparser.check(record)
            batch.append(record)
            if (chars := chars + len(record["text"]) + 1) >= NEURAL.chunk_chars:
                yield from self._annotated(batch)
                batch, chars = [], 0
        yield from self._annotated(batch)

    def _annotated(self, batch: list[Record]) -> Iterator[Record]:
        for record, outcome in zip(batch, self._parser.annotate(batch), strict=True):
            if isinstance(outcome, Unfinished):
                raise GeotkError(f"{record['text']!r:.60} could not be parsed: {outcome.reason}")
            yield record


def _toponyms(record: Record) -> list[Toponym]:
    return [Toponym(**place) for place in record["places"]]
