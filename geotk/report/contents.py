"""Telling which command wrote each record, and merging what each batch says."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from geotk.errors import GeotkError, RecordError
from geotk.records import Record
from geotk.report import place_tally, places, scores, users
from geotk.report.parts import Section
from geotk.report.place_tally import PlaceTally
from geotk.report.users import UserTally

_CHECKS: dict[str, Callable[[Record], None]] = {
    "predicted": users.check,
    "places": place_tally.check,
    "scores": scores.check,
    "study": scores.check_study,
}


def _kinds(record: Record) -> list[str]:
    """A user's record may have been through both `geoparse` and `predict`."""
    found: list[str] = [name for name in ("predicted", "places") if name in record]
    if found:
        return found
    if "table" in record and "title" in record:
        return ["study"]
    if "signature" in record or ("error" in record and "cause" in record):
        return ["scores"]
    raise RecordError("not a result: report takes what geoparse, predict, evaluate or study wrote")


def check(record: Record) -> None:
    for kind in _kinds(record):
        _CHECKS[kind](record)


@dataclass
class Summary:
    places: PlaceTally = field(default_factory=PlaceTally)
    users: UserTally = field(default_factory=UserTally)
    scores: list[Record] = field(default_factory=list)
    study: list[Record] = field(default_factory=list)


def summarise(records: list[Record]) -> Summary:
    kinds = defaultdict(list)
    for record in records:
        for kind in _kinds(record):
            kinds[kind].append(record)
    tallies = PlaceTally.of(kinds["places"]), UserTally.of(kinds["predicted"])
    return Summary(*tallies, kinds["scores"], kinds["study"])


def sections(summaries: Iterable[Summary]) -> list[Section]:
    whole = Summary()
    for summary in summaries:
        whole.places.add(summary.places)
        whole.users.add(summary.users)
        whole.scores += summary.scores
        whole.study += summary.study
    found = [
        *([places.section(whole.places)] if whole.places.documents else []),
        *([users.section(whole.users)] if whole.users.predicted else []),
        *([scores.section(whole.scores)] if whole.scores else []),
        *([scores.study_section(whole.study)] if whole.study else []),
    ]
    if not found:
        raise GeotkError("there is nothing to report")
    return found
