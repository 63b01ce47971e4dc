"""Telling apart the runs that follow one another in one input, and naming them."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from geotk.records import Record


def numbered[Run](name: str, runs: list[Run]) -> dict[str, Run]:
    if len(runs) == 1:
        return {name: runs[0]}
    return {f"{name}, run {number}": run for number, run in enumerate(runs, 1)}


def runs_of(name: str, lines: list[Record], subject: Sequence[str]) -> dict[str, list[Record]]:
    """A run has one line for each value of the subject's fields, so a second is another run's."""
    runs: dict[int, list[Record]] = defaultdict(list)
    seen: Counter[str] = Counter()
    for line in lines:
        values = str([line.get(field) for field in subject])
        runs[seen[values]].append(line)
        seen[values] += 1
    return numbered(name, list(runs.values()))


def of_run(title: str, run: str, runs: int) -> str:
    """A title, with the run's name if there are several."""
    return f"{title}: {run}" if runs > 1 else title
