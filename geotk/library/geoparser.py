"""`geotk.Geoparser`: what the `geoparse` command does, for texts in memory."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from geotk.errors import GeotkError
from geotk.library.environment import this_host
from geotk.library.guidance import read_guidance
from geotk.places import geoparser
from geotk.places.settings import GeoparseSettings
from geotk.records import Record, Unfinished
from geotk.stream.settings import NEURAL


@dataclass(frozen=True)
class Toponym:
    """A place that a text names. If the gazetteer lacks it, `name`, `lat`, `id` and the like are
    None, and `within` is the area that the text puts it in, as in the command's records.
    """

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
    id: str | None = None
    county: str | None = None
    country_iso3: str | None = None
    region_code: str | None = None
    county_code: str | None = None
    radius_km: float | None = None
    # Dicts have no hash, and a Toponym does.
    within: Record | None = field(default=None, hash=False)
    area: Record | None = field(default=None, hash=False)  # With `areas`.
    candidates: list[Record] | None = field(default=None, hash=False)  # With `candidates`.
    why: str | None = None  # With `explain`.


class Geoparser(GeoparseSettings):
    """Finds places. Its keywords are the command's options, and models load when first needed.

    >>> [place.country for place in Geoparser().parse("Flooding in Perth, Scotland")]
    ['GB', 'GB']
    """

    @cached_property
    def _parser(self) -> geoparser.Geoparser:
        host = this_host()
        return geoparser.Geoparser(host, self, read_guidance(host, self))

    def __post_init__(self) -> None:
        super().__post_init__()
        _ = self._parser  # An unknown engine or country is refused now, not at the first text.

    def __getstate__(self) -> dict[str, Any]:
        """Another process has its own folders and models."""
        return {setting.name: getattr(self, setting.name) for setting in fields(self)}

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
