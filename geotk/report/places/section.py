"""Every batch's mentions, merged into the typed columns that the page filters."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geotk.records import Record
from geotk.report.outlines import Outlines
from geotk.report.parts import Explorer, Section
from geotk.report.places.mentions import Batch, Site, Spelling, packed
from geotk.report.places.sentences import SentenceSample


def _numbered[Key: Hashable](numbers: dict[Key, int], keys: Iterable[Key]) -> NDArray[np.intp]:
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)


def _column(values: NDArray[Any]) -> Record:
    narrow = values.astype(np.min_scalar_type(values.max()).newbyteorder("<"))
    return {"bytes": narrow.itemsize, "packed": packed(narrow.tobytes())}


class Mentions:
    def __init__(self) -> None:
        self._spellings: dict[tuple[Spelling, str], int] = {}  # With the name of its input.
        self._days: dict[str | None, int] = {}
        self._blocks: list[NDArray[np.int32]] = []
        self._rows = self._unprocessed = 0
        self._ids: list[str] = []
        self._sample = SentenceSample()

    def __bool__(self) -> bool:
        return bool(self._rows)

    def add(self, run: str, batch: Batch) -> None:
        if not batch.ids:
            return
        documents, own, _, _, confidences = batch.rows.T
        spellings = _numbered(self._spellings, ((each, run) for each in batch.spellings))[own]
        days = _numbered(self._days, batch.days)[documents]
        opens = np.diff(documents, prepend=-1)
        self._blocks.append(np.array([spellings, confidences, days, opens], np.int32))
        self._sample.offer(batch, spellings, self._rows)
        self._rows += len(batch.rows)
        self._ids.append(batch.packed_ids)
        self._unprocessed += batch.unprocessed

    def section(self, outlines: Outlines) -> Section:
        sites: dict[Site | None, int] = {None: 0}
        numbers = _numbered(sites, (spelling.site for spelling, _ in self._spellings)).tolist()
        columns = map(_column, np.concatenate(self._blocks, axis=1))
        data = {
            "sites": list(sites),
            "spellings": [
                (number, spelling.written, spelling.lang, run)
                for number, (spelling, run) in zip(numbers, self._spellings, strict=True)
            ],
            "days": list(self._days),
            "columns": dict(zip(("spelling", "confidence", "day", "opens"), columns, strict=True)),
            "sentences": self._sample.sentences(),
            "borders": outlines.of_all_areas(),
        }
        note = f"{self._unprocessed:,} documents were not processed." * bool(self._unprocessed)
        return Section("Places", [Explorer(data, self._ids, note=note)])
