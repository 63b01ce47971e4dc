"""Telling which command wrote each record, and merging what each batch says."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from geotk.count.dates import Calendar
from geotk.errors import GeotkError, RecordError
from geotk.records import Record
from geotk.report import counts, scores, study
from geotk.report.outlines import Outlines
from geotk.report.parts import Section
from geotk.report.places import mentions
from geotk.report.places.section import Mentions
from geotk.report.users import guesses
from geotk.report.users import section as users

_CHECKS: dict[str, Callable[[Record], object]] = {
    "users": guesses.guess_of,
    "places": mentions.mentions_of,
    "counts": counts.check,
    "scores": scores.check,
    "study": study.check,
}


def _kinds(record: Record) -> list[str]:
    """A user's record may have been through both `geoparse` and `predict`."""
    if counts.measure_of(record):
        return ["counts"]
    found = ["users"] * ("predicted" in record) + ["places"] * mentions.has_places(record)
    if found:
        return found
    if "table" in record and "title" in record:
        return ["study"]
    if "signature" in record or ("error" in record and "cause" in record):
        return ["scores"]
    raise RecordError(
        "not a result: report takes what geoparse, geocode, count, predict, evaluate or study wrote"
    )


def check(record: Record) -> None:
    for kind in _kinds(record):
        _CHECKS[kind](record)


class Summary(NamedTuple):
    places: mentions.Batch
    users: list[tuple[str | None, guesses.Guess]]
    lines: dict[str, list[Record]]  # The kinds that are few, as they are.


@dataclass(frozen=True)
class Summariser:
    calendar: Calendar

    def __call__(self, records: list[Record]) -> Summary:
        kinds = defaultdict(list)
        for record in records:
            for kind in _kinds(record):
                kinds[kind].append(record)
        places = mentions.Batch.of(kinds.pop("places", []), self.calendar)
        return Summary(places, guesses.by_user(kinds.pop("users", [])), kinds)


def sections(inputs: Iterable[tuple[str, Iterable[Summary]]], outlines: Outlines) -> list[Section]:
    """Each named input is a run of its own."""
    places = Mentions()
    runs: dict[str, guesses.Guesses] = {}
    lines: Mapping[str, dict[str, list[Record]]] = defaultdict(dict)
    for name, summaries in inputs:
        rounds = guesses.Rounds()
        for summary in summaries:
            places.add(name, summary.places)
            rounds.add(summary.users)
            for kind, records in summary.lines.items():
                lines[kind].setdefault(name, []).extend(records)
        runs |= rounds.runs(name)
    found = [
        *([places.section(outlines)] if places else []),
        *counts.sections(lines["counts"], outlines),
        *([users.section(runs)] if runs else []),
        *([scores.section(lines["scores"])] if lines["scores"] else []),
        *study.sections(lines["study"]),
    ]
    if not found:
        raise GeotkError("there is nothing to report")
    return found
