"""The `geocode` command's work on records."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from geotk.errors import RecordError, UsageError
from geotk.gazetteer.lookup import load_gazetteer
from geotk.models.host import Host
from geotk.places.geocode.locator import Location, Locator
from geotk.places.guidance import Guidance
from geotk.places.settings import GuidanceSettings
from geotk.records import Record, named_value, required, standard_name, wrong_type
from geotk.text.language_codes import language_code


@dataclass(frozen=True, kw_only=True)
class GeocodeSettings(GuidanceSettings):
    parts: Sequence[str] = ()  # The columns to join, smallest first, in place of `text`.
    lang: str | None = None  # Of the records that do not say.
    min_confidence: float = 0
    candidates: int = 0

    def __post_init__(self) -> None:
        if self.lang and not language_code(self.lang):
            raise UsageError(f"--lang: {self.lang!r} is not a language code")


class Geocoder:
    def __init__(self, host: Host, settings: GeocodeSettings, guidance: Guidance) -> None:
        self._host = host
        self._settings = settings
        self._guidance = guidance
        self._locator = Locator(load_gazetteer(host), guidance)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process opens its own gazetteer."""
        return Geocoder, (self._host, self._settings, self._guidance)

    def cells(self, record: Record) -> tuple[str, ...]:
        """What a record says of its place. This is also the record's check."""
        parts = self._settings.parts
        if not parts:
            return (
                _cell("text", record["text"] if "text" in record else required(record, "text")),
            )
        cells = tuple(_cell(name, named_value(record, name)) for name in parts)
        if not any(cells) and not any(_has_column(record, name) for name in parts):
            raise RecordError(f"none of the columns that --parts names ({', '.join(parts)})")
        return cells

    def annotate(self, records: list[Record]) -> list[Record]:
        for record in records:
            if self._settings.lang and not record.get("lang"):
                record["lang"] = language_code(self._settings.lang)
            place = self.place(self.cells(record), record.get("lang"))
            if not isinstance(record.get("place"), dict | None):
                record["input_place"] = record["place"]
            record["place"] = place
        return records

    def annotate_and_miss(self, records: list[Record]) -> tuple[list[Record], list[str]]:
        """Also the parts that are a column of none of the records."""
        parts = self._settings.parts
        absent = [name for name in parts if not any(_has_column(r, name) for r in records)]
        return self.annotate(records), absent

    def place(self, cells: tuple[str, ...], lang: Any = None) -> Record | None:
        found = self._locator.locate_cells(cells, language_code(lang or self._settings.lang) or "")
        if found.place is None or found.confidence < self._settings.min_confidence:
            return None
        fields = self._guidance.fields(found.place)
        fields["confidence"] = round(found.confidence, 3)
        fields["match"] = found.match
        fields["unmatched"] = found.unmatched
        if self._settings.candidates:
            fields["candidates"] = self._runners_up(found)
        return fields

    def _runners_up(self, found: Location) -> list[Record]:
        return [
            self._guidance.fields(place) | {"confidence": round(probability, 3)}
            for place, probability in found.ranked[1 : 1 + self._settings.candidates]
        ]


def _cell(column: str, value: Any) -> str:
    if isinstance(value, list | dict):
        raise wrong_type(column, "a string", value)
    return "" if value is None else str(value)


def _has_column(record: Record, name: str) -> bool:
    is_filled = named_value(record, name) is not None
    return is_filled or standard_name(name) in map(standard_name, record)
