"""The `count` command's work: telling documents from users, and adding up the batches."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from geotk.count.dates import Calendar
from geotk.count.documents import AREA_PREFIX, DocumentCounter, DocumentCounts
from geotk.errors import GeotkError, RecordError, UsageError
from geotk.records import Record

if TYPE_CHECKING:
    from geotk.count.residents import ResidentCounter
    from geotk.users.audience import Evidence

_LEVELS = {name: name for name in ("country", "region", "county", "place")} | {"city": "place"}

type Partial = tuple[DocumentCounts, Evidence | None]


@dataclass(frozen=True)
class Counting:
    by: str
    calendar: Calendar | None = None

    def __post_init__(self) -> None:
        is_area = self.by.startswith(AREA_PREFIX) and self.by != AREA_PREFIX
        if not is_area and self.by not in _LEVELS:
            raise UsageError(f"--by takes {', '.join(_LEVELS)} or area.FIELD, not {self.by!r}")

    @cached_property
    def _documents(self) -> DocumentCounter:
        return DocumentCounter(self.by, _LEVELS.get(self.by, self.by), self.calendar)

    @cached_property
    def _residents(self) -> ResidentCounter:
        from geotk.count.residents import ResidentCounter

        return ResidentCounter(self.by, self._documents.level, bool(self.calendar))

    def check(self, record: Record) -> None:
        if _is_user(record):
            self._residents.read(record)
        elif "places" in record or "place" in record:
            self._documents.read(record)
        else:
            raise RecordError(
                'nothing to count: count needs "places" (from geoparse), "place" (from geocode) '
                'or "predicted" (from predict)'
            )

    def summarise(self, records: list[Record]) -> Partial:
        users = list(filter(_is_user, records))
        documents = self._documents.count([record for record in records if not _is_user(record)])
        return documents, self._residents.count(users) if users else None

    def lines(self, partials: Iterable[Partial]) -> Iterator[Record]:
        counts, audience = DocumentCounts(), None
        for documents, evidence in partials:
            counts.add(documents)
            if evidence:
                from geotk.users.audience import Audience

                audience = audience or Audience()
                audience.add(evidence)
            if audience and counts.documents:
                raise GeotkError("the records mix places and predictions; count them apart")
        return self._residents.lines(audience) if audience else self._documents.lines(counts)


def _is_user(record: Record) -> bool:
    return "predicted" in record or "chances" in record
