"""A prediction's `chances`: enough of its distribution for a group of users to be counted."""

from typing import NamedTuple

from geotk.errors import RecordError
from geotk.gazetteer.city import City, Level
from geotk.records import Record

LEAST_CHANCE = 0.004  # Less likely areas are not listed, which keeps a record to a few kilobytes.


class Chance(NamedTuple):
    """Stands in a record as one row: id, name, region, country, lat, lon, probability, prior."""

    area: City
    probability: float
    prior: float  # The area's probability before anything is known of the user.


def chances_of(record: Record, level: Level) -> list[Chance] | None:
    """The likeliest areas first; None for a user who gave no evidence."""
    if "chances" not in record:
        raise RecordError('no "chances" field; run `geotk predict` again, which now writes it')
    if record["chances"] is None:
        return None
    try:
        found = [
            Chance(City._make(area), float(probability), float(prior))
            for *area, probability, prior in record["chances"][level]
        ]
    except (KeyError, TypeError, ValueError) as error:
        raise RecordError('"chances" is not as `geotk predict` wrote it') from error
    if not all(0 <= chance.probability <= 1 and 0 < chance.prior <= 1 for chance in found):
        raise RecordError('"chances" has a probability that is not between 0 and 1')
    return found
