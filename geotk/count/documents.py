"""Counting documents and their mentions by place and period."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from geotk.count.dates import Calendar
from geotk.errors import RecordError, UsageError
from geotk.records import Record, point_of, wrong_type

log = logging.getLogger(__name__)

AREA_PREFIX = "area."
# The fields of a place that make up its group: the group's value, then what tells namesakes apart.
_GROUP_FIELDS = {
    "country": ("country",),
    "region": ("region", "country", "region_code"),
    "county": ("county", "region", "country", "county_code"),
    "place": ("name", "id", "kind", "region", "country"),
}
# These have a point, but lie in no one group of that level.
_TOO_LARGE = {
    "country": ("continent",),
    "region": ("continent", "country"),
    "county": ("continent", "country", "province"),
}

type Group = tuple[Any, ...]  # Empty for what could not be grouped.


@dataclass
class DocumentCounts:
    """Its size depends on the groups, periods and places that occur, not on the documents."""

    documents: Counter[tuple[Group, str | None]] = field(default_factory=Counter)
    mentions: Counter[tuple[Group, str | None]] = field(default_factory=Counter)
    points: Counter[tuple[Group, float, float]] = field(default_factory=Counter)
    had_areas: bool = False  # Whether --areas was given, even if no place lay in one.
    area_fields: set[str] = field(default_factory=set)

    def add(self, other: DocumentCounts) -> None:
        self.documents.update(other.documents)
        self.mentions.update(other.mentions)
        self.points.update(other.points)
        self.had_areas |= other.had_areas
        self.area_fields |= other.area_fields


@dataclass(frozen=True)
class DocumentCounter:
    by: str
    level: str  # `by` under its usual name.
    calendar: Calendar | None

    def read(self, record: Record) -> tuple[str | None, list[tuple[Group, Record]]]:
        """The record's period, and each of its places with its group."""
        field = "places" if "places" in record else "place"
        places = record[field]
        if field == "place" or places is None:
            places = [] if places is None else [places]
        if not isinstance(places, list) or not set(map(type, places)) <= {dict}:
            raise wrong_type(field, "as `geotk geoparse` or `geocode` writes it", record[field])
        period = self.calendar.period(record.get("created_at")) if self.calendar else None
        return period, list(map(self._grouped, places))

    def _grouped(self, mention: Record) -> tuple[Group, Record]:
        within = mention.get("within")
        place = within if mention.get("lat") is None and isinstance(within, dict) else mention
        if self.level.startswith(AREA_PREFIX):
            group: Group = (_area_of(place).get(self.level.removeprefix(AREA_PREFIX)),)
        elif place.get("kind") in _TOO_LARGE.get(self.level, ()):
            group = (None,)
        else:
            group = tuple(map(place.get, _GROUP_FIELDS[self.level]))
        if not {list, dict}.isdisjoint(map(type, group)):
            raise RecordError(f"a place's {self.by} must be a name or a number")
        point_of(place)
        return () if group[0] in (None, "") else group, place

    def count(self, records: list[Record]) -> DocumentCounts:
        counts = DocumentCounts()
        for period, mentions in map(self.read, records):
            for group in {group for group, _ in mentions} or {()}:
                counts.documents[group, period] += 1
            for group, place in mentions:
                counts.mentions[group, period] += 1
                if group and (point := point_of(place)):
                    counts.points[group, *point] += 1
                if "area" in place:
                    counts.had_areas = True
                    counts.area_fields.update(_area_of(place))
        return counts

    def lines(self, counts: DocumentCounts) -> Iterator[Record]:
        self._refuse_unknown_area(counts)
        if self.calendar and counts.documents and not any(p for _, p in counts.documents):
            log.warning("no record has a date in created_at; give --field created_at=NAME")
        centres = _centres(counts.points)

        def order(line: tuple[Group, str | None]) -> tuple[Any, ...]:
            group, period = line
            return period is None, period, not group, -counts.documents[line], str(group)

        for group, period in sorted(counts.documents, key=order):
            lacks = [] if group else [f"no {self.by}"]
            if self.calendar and not period:
                lacks.append("no date")
            yield {
                **self._described(group),
                **dict(zip(("lat", "lon"), centres.get(group, (None, None)), strict=True)),
                **({"period": period} if self.calendar else {}),
                "documents": counts.documents[group, period],
                "mentions": counts.mentions[group, period],
                "note": ", ".join(lacks) or None,
            }

    def _described(self, group: Group) -> Record:
        columns = (self.by, *_GROUP_FIELDS.get(self.level, ())[1:])
        line = dict.fromkeys(columns) | dict(zip(columns, group, strict=False))
        return line | {"name": country_name(line[self.by])} if self.level == "country" else line

    def _refuse_unknown_area(self, counts: DocumentCounts) -> None:
        if not (self.level.startswith(AREA_PREFIX) and counts.mentions):
            return
        if not counts.had_areas:
            raise UsageError(f"--by {self.by} needs places from a run with --areas FILE")
        known = sorted(counts.area_fields)
        if known and self.level.removeprefix(AREA_PREFIX) not in known:
            raise UsageError(f"--by {self.by}: the areas' fields are {', '.join(known)}")


def _area_of(place: Record) -> Record:
    area = place.get("area")
    return area if isinstance(area, dict) else {}


def country_name(code: str | None) -> str | None:
    from babel import Locale

    return code and Locale("en").territories.get(code)


def _centres(points: Counter[tuple[Group, float, float]]) -> dict[Group, tuple[float, float]]:
    """For each group, the middle of the places that were counted in it."""
    from geotk.gazetteer.distance import lat_lon, unit_vectors

    members = defaultdict(list)
    for (group, lat, lon), mentions in points.items():
        members[group].append((lat, lon, mentions))
    centres = {}
    for group, rows in members.items():
        lats, lons, mentions_of = zip(*rows, strict=True)
        middle = lat_lon(mentions_of @ unit_vectors(lats, lons))
        centres[group] = round(float(middle[0]), 5), round(float(middle[1]), 5)
    return centres
