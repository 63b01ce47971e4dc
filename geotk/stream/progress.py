"""The progress line on a terminal, and the closing count."""

import sys
import time
from collections import Counter

from geotk.stream.settings import CLEAR_LINE
from geotk.stream.work import Tally


class Progress:
    def __init__(self, command: str, total_bytes: int, shown: bool) -> None:
        self._command = command
        self._total = total_bytes
        self._shown = shown and sys.stderr.isatty()
        self._done = 0
        self.started = self._drawn = time.monotonic()

    def advance(self, chars: int, tally: Tally) -> None:
        self._done += chars
        now = time.monotonic()
        if self._shown and now - self._drawn > 0.5:
            self._drawn, elapsed = now, now - self.started
            line = f"{self._command}: {tally.read:,} in, {tally.read / elapsed:,.0f}/s"
            if 0 < self._done < self._total:
                left = round(elapsed * (self._total / self._done - 1))
                line += f", {self._done / self._total:.0%}, {left // 60}:{left % 60:02} left"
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
