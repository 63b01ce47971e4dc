"""How often each place was named, with a bounded number of the sentences that name it."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from geotk.evaluate.places import toponyms
from geotk.records import Record, optional_text, point_of, text_of
from geotk.text.language_codes import UNDETERMINED, language_code

CONTEXT_CHARS = 200
_MOST_SOURCES, _SOURCES_IN_ALL = 64, 20_000
_NAMING = ("name", "kind", "region", "country")


class Site(NamedTuple):
    """A place, or for one that the gazetteer lacks, its name as written."""

    name: str
    kind: str | None = None
    region: str | None = None
    country: str | None = None
    point: tuple[float, float] | None = None


class Source(NamedTuple):
    """A mention in three strings, since JavaScript would count offsets in other units."""

    before: str
    written: str
    after: str
    document: str
    lang: str


def check(record: Record) -> None:
    if found := toponyms(record, "places"):
        text_of(record)
    for toponym in found:
        for name in _NAMING:
            optional_text(toponym.fields, name)


@dataclass
class PlaceTally:
    documents: Counter[str] = field(default_factory=Counter)
    mentions: Counter[Site] = field(default_factory=Counter)
    sources: dict[Site, list[Source]] = field(default_factory=dict)
    _most: int = _MOST_SOURCES
    _kept: int = 0

    @classmethod
    def of(cls, records: list[Record]) -> PlaceTally:
        tally = cls()
        for record in records:
            places = record["places"]
            tally.documents["placed" if places else "failed" if places is None else "empty"] += 1
            for place in places or ():
                tally._count(record, place)
        return tally

    def _count(self, record: Record, place: Record) -> None:
        text, start, end, point = record["text"], place["start"], place["end"], point_of(place)
        site = Site(text[start:end])
        if point:
            _, kind, region, country = map(place.get, _NAMING)
            site = Site(place.get("name") or site.name, kind, region, country, point)
        self.mentions[site] += 1
        if len(sources := self.sources.setdefault(site, [])) < self._most:
            before, after = (
                text[max(start - CONTEXT_CHARS, 0) : start],
                text[end : end + CONTEXT_CHARS],
            )
            document = "" if record.get("id") is None else f"{record['id']!s:.200}"
            lang = language_code(record.get("lang")) or UNDETERMINED
            sources.append(Source(before, text[start:end], after, document, lang))

    def add(self, other: PlaceTally) -> None:
        self.documents.update(other.documents)
        self.mentions.update(other.mentions)
        for site, found in other.sources.items():
            sources = self.sources.setdefault(site, [])
            taken = found[: self._most - len(sources)]
            sources += taken
            self._kept += len(taken)
        while self._kept > _SOURCES_IN_ALL + len(self.sources) and self._most > 2:
            self._most //= 2
            for sources in self.sources.values():
                del sources[self._most :]
            self._kept = sum(map(len, self.sources.values()))
