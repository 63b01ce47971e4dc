"""A batch of records as columns, with a row for each mention or for a document with none."""

import base64
import gzip
import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from geotk.count.dates import Calendar
from geotk.errors import RecordError
from geotk.records import Record, number_of, optional_text, point_of, text_of, wrong_type
from geotk.text.language_codes import UNDETERMINED, language_code

_NAMING = ("name", "kind", "region", "country", "id")
_FIELDS = (*_NAMING, "lat", "lon")


class Site(NamedTuple):
    """A place. One that the gazetteer lacks has its name as written, and its area's point."""

    name: str
    kind: str | None = None
    region: str | None = None
    country: str | None = None
    id: str | None = None
    point: tuple[float, float] | None = None
    within: str | None = None


class Mention(NamedTuple):
    site: Site | None
    start: int = 0
    end: int = 0
    confidence: int = 0  # In thousandths, plus one; 0 if it has none.


class Spelling(NamedTuple):
    site: Site | None
    written: str
    lang: str


def has_places(record: Record) -> bool:
    """A string under `place` is a column of the user's own."""
    return "places" in record or isinstance(record.get("place", ""), dict | None)


def _text(record: Record) -> str:
    """With `geocode --parts` there is no one text, so the place's name stands for it."""
    if "places" in record:
        return text_of(record) if record["places"] else ""
    text = record.get("text")
    return text if isinstance(text, str) else str((record["place"] or {}).get("name") or "")


def mentions_of(record: Record) -> list[Mention]:
    text = _text(record)
    if "places" not in record:
        whole = {"start": 0, "end": len(text)}
        places = [(record["place"] or {}) | whole] if text.strip() else []
    elif not isinstance(places := record["places"] or [], list):
        raise wrong_type("places", "a list of objects with start and end", places)
    return [_mention(text, place) for place in places]


def _mention(text: str, place: Any) -> Mention:
    if not (isinstance(place, dict) and type(place.get("start")) is type(place.get("end")) is int):
        raise wrong_type("places", "a list of objects with start and end", place)
    start, end, _ = slice(place["start"], place["end"]).indices(len(text))
    site = _site(place)
    if site.point is None:
        within = _site(place["within"]) if isinstance(place.get("within"), dict) else site
        name = within.name if within.point else None
        site = Site(text[start:end], None, within.region, within.country, None, within.point, name)
    elif not site.name:
        site = site._replace(name=text[start:end])
    confidence = number_of(place, "confidence")
    is_known = confidence is not None and 0 <= confidence <= 1
    return Mention(site, start, end, round(1000 * (confidence or 0)) + 1 if is_known else 0)


def _site(place: Record) -> Site:
    try:
        return _checked(*map(place.get, _FIELDS))
    except TypeError:  # Lists and objects cannot be a cache's keys.
        raise RecordError(f"a place's {', '.join(_FIELDS)} must be strings and numbers") from None


@lru_cache(maxsize=2**16)
def _checked(*values: Any) -> Site:
    place = dict(zip(_FIELDS, values, strict=True))
    name, kind, region, country = (optional_text(place, field) for field in _NAMING[:4])
    return Site(
        name or "", kind, region, country, place["id"] and str(place["id"]), point_of(place)
    )


def packed(data: bytes) -> str:
    return base64.b64encode(gzip.compress(data, compresslevel=3, mtime=0)).decode()


@dataclass(frozen=True)
class Batch:
    spellings: list[Spelling]
    rows: NDArray[np.int32]  # Columns: document, spelling, start, end, confidence.
    texts: list[str]
    ids: list[str]
    days: list[str | None]
    unprocessed: int

    @classmethod
    def of(cls, records: list[Record], calendar: Calendar) -> Batch:
        spellings: dict[Spelling, int] = {}
        rows, texts = [], list(map(_text, records))
        for document, (record, text) in enumerate(zip(records, texts, strict=True)):
            lang = language_code(record.get("lang")) or UNDETERMINED
            for site, start, end, confidence in mentions_of(record) or [Mention(None)]:
                number = spellings.setdefault(Spelling(site, text[start:end], lang), len(spellings))
                rows.append((document, number, start, end, confidence))
        return cls(
            list(spellings),
            np.array(rows, np.int32).reshape(-1, 5),
            texts,
            ["" if record.get("id") is None else str(record["id"]) for record in records],
            [_day(record, calendar) for record in records],
            sum(record.get("places", ()) is None for record in records),
        )

    @property
    def packed_ids(self) -> str:
        return packed(json.dumps(self.ids).encode())


def _day(record: Record, calendar: Calendar) -> str | None:
    """A date that can be read in two ways is none: the document's places still count."""
    try:
        return calendar.period(record.get("created_at"))
    except RecordError:
        return None
