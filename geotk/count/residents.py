"""Counting predicted users by where they live."""

from collections.abc import Iterator
from typing import cast

from geotk.count.documents import country_name
from geotk.errors import UsageError
from geotk.gazetteer.city import City, Level
from geotk.records import Record
from geotk.users.audience import Audience, Estimate, Evidence
from geotk.users.chances import Chance, chances_of

_LEVELS = {"country": "country", "region": "region", "place": "city"}


class ResidentCounter:
    def __init__(self, by: str, level: str, is_dated: bool) -> None:
        if level not in _LEVELS or is_dated:
            raise UsageError("predictions are counted --by country, region or city, with no --per")
        self._by = by
        self._level = cast("Level", _LEVELS[level])

    def read(self, record: Record) -> list[Chance] | None:
        return chances_of(record, self._level)

    def count(self, records: list[Record]) -> Evidence:
        return Evidence.of(list(map(self.read, records)))

    def lines(self, audience: Audience) -> Iterator[Record]:
        listed, elsewhere = audience.estimates()
        for area, estimate in listed:
            line = self._described(area)
            note = None if line[self._by] else f"no {self._level}"
            yield line | estimate._asdict() | {"note": note}
        unknown = Estimate(*[audience.without_evidence] * 3)
        for note, estimate in (("elsewhere", elsewhere), ("no evidence", unknown)):
            if estimate.users:
                yield self._described(None) | estimate._asdict() | {"note": note}

    def _described(self, area: City | None) -> Record:
        place: Record = area._asdict() if area else dict.fromkeys(City._fields)
        if self._level == "country":
            line = {self._by: place["country"], "name": country_name(place["country"])}
        elif self._level == "region":
            line = {self._by: place["region"], "country": place["country"]}
        else:
            line = {self._by: place["name"]} | {n: place[n] for n in ("id", "region", "country")}
        return line | {"lat": place["lat"], "lon": place["lon"]}
