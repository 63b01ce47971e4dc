"""The `geotk` command: how it starts, and how each way of ending is reported."""

import gc
import os
import signal
import sys
from typing import NoReturn

from geotk.errors import GeotkError, UsageError

FAILED, WRONG_USAGE, INCOMPLETE = 1, 2, 3
_SIGNALLED = 128


def main() -> NoReturn:
    gc.set_threshold(100_000)  # Records are many and have no cycles, so collecting seldom pays.
    # geotk's arrays are small, and idle BLAS threads spin on cores that other stages need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(_SIGNALLED + number))
    status = _run()
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    except OSError:
        status = status or _SIGNALLED + signal.SIGPIPE
    os._exit(status)  # Freeing models and records one by one would only take time.


def _run() -> int:
    from geotk.cli.app import app
    from geotk.cli.display import messages

    try:
        app(prog_name="geotk")
    except SystemExit as stop:
        return int(stop.code or 0)
    except Exception as error:
        if messages.shows_tracebacks:
            sys.excepthook(type(error), error, error.__traceback__)
        messages.report(_describe(error))
        return WRONG_USAGE if isinstance(error, UsageError) else FAILED
    return 0


def _describe(error: Exception) -> str:
    if isinstance(error, GeotkError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "out of memory"
    return f"unexpected {type(error).__name__}: {error} (--debug shows where)"
