"""The wall time and peak memory of a pipe of whole processes."""

import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil
from running import ENVIRONMENT

_LONGEST_PAUSE_S = 1.0


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_mb: float  # Of all the stages at one moment.
    stage_peaks_mb: list[float]


def _memory_mb(stage: subprocess.Popen) -> float:
    """A stage with its workers. A page that processes share is divided among them."""
    total = 0
    with suppress(psutil.Error):
        first = psutil.Process(stage.pid)
        for process in (first, *first.children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total / 1e6


def timed(pipe: str) -> Timing:
    """Run shell commands joined by " | ". The last one's output is thrown away."""
    commands = pipe.split(" | ")
    stages: list[subprocess.Popen] = []
    started = time.monotonic()
    for number, command in enumerate(commands, 1):
        source = stages[-1].stdout if stages else subprocess.DEVNULL
        sink = subprocess.DEVNULL if number == len(commands) else subprocess.PIPE
        arguments = ["bash", "-c", command]
        stages.append(subprocess.Popen(arguments, stdin=source, stdout=sink, env=ENVIRONMENT))
        if number > 1:
            source.close()
    samples, finished = [[0.0] * len(stages)], threading.Event()

    def watch() -> None:
        while not finished.wait(min(0.04 + (time.monotonic() - started) / 20, _LONGEST_PAUSE_S)):
            samples.append(list(map(_memory_mb, stages)))

    watcher = threading.Thread(target=watch)
    watcher.start()
    statuses = [stage.wait() for stage in stages]
    seconds = time.monotonic() - started
    finished.set()
    watcher.join()
    if any(statuses):
        raise SystemExit(f"failed with {statuses}: {pipe}")
    return Timing(seconds, max(map(sum, samples)), list(map(max, zip(*samples, strict=True))))
