"""The progress line on a terminal."""

import logging
import threading
import time
from typing import Any

from geotk.storage.progress import Step

_DELAY_S = 0.5  # Short tasks are not drawn, and do not wait for tqdm to be imported.
_OPEN_ENDED = "{desc}"
_BOUNDED = "{desc}, {percentage:.0f}%, {remaining} left |{bar}|"


class ProgressBar(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._task: str | None = None
        self._began = 0.0
        self._bar: Any = None

    def emit(self, record: logging.LogRecord) -> None:
        step: Step | None = vars(record)["step"]
        if (task := step and step.task) != self._task:
            if self._bar is not None:
                self._bar.close()
            self._task, self._began, self._bar = task, time.monotonic(), None
        if step and (seconds := time.monotonic() - self._began) > _DELAY_S:
            self._draw(step, seconds)

    def _draw(self, step: Step, seconds: float) -> None:
        from tqdm import tqdm

        amount = tqdm.format_sizeof(step.bytes_done, "B")
        if step.records is not None:
            rate = step.records / seconds
            amount = f"{step.records:,} in, {rate:,.{int(rate < 10)}f}/s"
        label = f"{step.task}: {amount}"
        if self._bar is None:
            tqdm.monitor_interval = 0  # Its thread would be there when workers are forked.
            tqdm.set_lock(threading.RLock())  # Its own would start a process to track it.
            self._bar = tqdm(
                desc=label,
                total=step.bytes_in_all,
                initial=step.bytes_done,
                bar_format=_BOUNDED if step.bytes_in_all else _OPEN_ENDED,
                leave=False,
                miniters=0,
                smoothing=0,
                dynamic_ncols=True,
            )
        self._bar.set_description_str(label, refresh=False)
        self._bar.update(min(step.bytes_done, step.bytes_in_all or 0) - self._bar.n)
