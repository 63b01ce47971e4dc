"""The progress line on a terminal, and the closing count."""

import sys
import time
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

from geotk.stream.chunk_job import Tally
from geotk.stream.read.sources import Source
from geotk.stream.settings import CLEAR_LINE


class Progress:
    def __init__(self, command: str, shown: bool) -> None:
        self._command = command
        self._shown = shown and sys.stderr.isatty()
        self.started = self._drawn = self._began = time.monotonic()
        self._total = 0

    def expect(self, sources: Sequence[Source]) -> None:
        """The files that are read next. With a pipe among them, there is no known end."""
        sizes = [source.size for source in sources] if self._shown else []
        self._total = 0 if None in sizes else sum(filter(None, sizes))
        self._began = time.monotonic()

    def advance(self, bytes_read: int, tally: Tally) -> None:
        now = time.monotonic()
        if self._shown and now - self._drawn > 0.5:
            self._drawn = now
            rate = tally.read / (now - self.started)
            line = f"{self._command}: {tally.read:,} in, {rate:,.{int(rate < 10)}f}/s"
            if 0 < bytes_read <= self._total:
                left = timedelta(
                    seconds=round((now - self._began) * (self._total / bytes_read - 1))
                )
                line += f", {bytes_read / self._total:.0%}, {left} left"
            sys.stderr.write(CLEAR_LINE + line)
            sys.stderr.flush()

    def clear(self) -> None:
        if self._shown:
            sys.stderr.write(CLEAR_LINE)
            sys.stderr.flush()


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
