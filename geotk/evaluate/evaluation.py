"""The `evaluate` command's work: telling the task from the records, and scoring them by group."""

import json
import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from geotk.errors import GeotkError, RecordError, UsageError
from geotk.evaluate import alignments, places, users
from geotk.evaluate.measures import rounded
from geotk.evaluate.settings import Scoring
from geotk.records import Dropped, Record, value_at

log = logging.getLogger(__name__)


class Task(NamedTuple):
    read: Callable[[Record, Scoring], Any]
    score: Callable[[Sequence[Any], Scoring], Iterator[Record]]


# Each task is known by the field that holds the answer to be scored.
TASKS = {
    "predicted": Task(users.read, users.score),
    "places": Task(places.read, places.score),
    "links": Task(alignments.read, alignments.score),
}
_GOLD = {"predicted": "city", "places": "gold", "links": "sure"}


class Row(NamedTuple):
    task: str
    group: Any
    item: Any


def _task_of(record: Record) -> str:
    answered = [task for task in TASKS if task in record]
    if not answered:
        raise RecordError(
            'nothing to score: evaluate needs "predicted" (from predict), "places" (from geoparse) '
            'or "links" (from align)'
        )
    return next((task for task in answered if _GOLD[task] in record), answered[0])


@dataclass(frozen=True)
class Evaluation:
    scoring: Scoring

    def check(self, record: Record) -> Row:
        task = _task_of(record)
        group = value_at(record, self.scoring.by) if self.scoring.by else "all"
        group = json.dumps(group) if isinstance(group, dict | list) else group
        return Row(task, group, TASKS[task].read(record, self.scoring))

    def read(self, records: list[Record]) -> list[Row]:
        return list(map(self.check, records))

    def usable(self, batches: Iterable[list[Row]], dropped: Counter[str]) -> list[Row]:
        rows = [row for batch in batches for row in batch]
        left_out = Counter(row.item.reason for row in rows if isinstance(row.item, Dropped))
        dropped += left_out
        rows = [row for row in rows if not isinstance(row.item, Dropped)]
        if not rows:
            causes = "; ".join(f"{reason}: {count:,}" for reason, count in left_out.items())
            raise GeotkError("there is nothing to score" + (f" ({causes})" if causes else ""))
        if len(tasks := sorted({row.task for row in rows})) > 1:
            raise GeotkError(f"the records mix {' and '.join(tasks)}; score one task at a time")
        if self.scoring.by and all(row.group is None for row in rows):
            raise GeotkError(f'no record has the field "{self.scoring.by}" that --by names')
        return rows

    def lines(self, rows: list[Row], others: list[Row] | None = None) -> Iterator[Record]:
        scoring, task = self.scoring, rows[0].task
        score = self._scorer(task, others)
        groups: dict[Any, list[Any]] = defaultdict(list)
        for row in rows:
            groups[row.group].append(row.item)
        for group in sorted(groups, key=lambda group: (-len(groups[group]), str(group))):
            for line in score(groups[group], scoring):
                yield {"group": group} | rounded(line)
        if scoring.also_by_language and not scoring.by and task != "links":
            by_language = [Row(task, row.item.lang, row.item) for row in rows]
            if len({row.group for row in by_language}) > 1:
                yield from Evaluation(replace(scoring, by="lang")).lines(by_language, others)

    def _scorer(
        self, task: str, others: list[Row] | None
    ) -> Callable[[Sequence[Any], Scoring], Iterator[Record]]:
        scoring = self.scoring
        if task != "predicted":
            if others or scoring.per_city or "weighted" in scoring.averagings:
                raise UsageError("--against, --per-city and weighted averaging are for users")
            return TASKS[task].score
        if others:
            from geotk.evaluate.significance import compare

            located = [row.item for row in others if row.task == task]
            return lambda items, scoring: compare(items, located, scoring)
        if scoring.per_city:
            return users.score_cities
        if not scoring.training and "weighted" in (scoring.averagings or users.AVERAGINGS):
            log.info("weighting by test frequencies; --model gives the training ones")
        return users.score
