"""What a run has counted, and says as it ends."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from geotk.records import Outcome, Unfinished
from geotk.stream.chunk_job import Tally, Written, encode_outcomes
from geotk.stream.settings import Count, Remark

type Remarked = Counter[tuple[int, str]]  # By the number of the remark, and what it counted.


def encode_and_count(
    outcomes: Iterable[Outcome], counters: Sequence[Count]
) -> tuple[Written, Remarked]:
    counts: Remarked = Counter()
    if counters:
        outcomes = list(outcomes)
        kept = (o.record if isinstance(o, Unfinished) else o for o in outcomes)
        for record in (record for record in kept if isinstance(record, dict)):
            for number, count in enumerate(counters):
                counts.update((number, item) for item in count(record))
    return encode_outcomes(outcomes), counts


def remark_lines(remarks: Sequence[Remark], counts: Remarked, tally: Tally) -> Iterator[str]:
    """The remarks that have a line of their own. The others join the tally's notes."""
    for number, remark in enumerate(remarks):
        own = Counter({item: n for (owner, item), n in counts.items() if owner == number})
        if remark.say is None:
            tally.notes.update(own)
        elif own and (line := remark.say(own)):
            yield line


def summary(tally: Tally) -> str:
    parts = [f"{tally.read:,} in", f"{tally.written:,} out"]
    if tally.rejected:
        parts.append(f"{tally.rejected:,} rejected")
    for name, reasons in (("dropped", tally.dropped), ("not processed", tally.unfinished)):
        if reasons:
            parts.append(f"{reasons.total():,} {name} ({_listed(reasons)})")
    return ", ".join(parts) + (f"; {_listed(tally.notes)}" if +tally.notes else "")


def _listed(reasons: Counter[str]) -> str:
    return "; ".join(f"{reason}: {count:,}" for reason, count in (+reasons).most_common())
