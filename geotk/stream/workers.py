"""Running chunks in worker processes on this machine."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any

from geotk.errors import GeotkError
from geotk.stream.ordering import in_order

_work: Callable[[Any], Any]


def on_cores[Item, Value](
    work: Callable[[Item], Value], items: Iterator[Item], jobs: int
) -> Iterator[Value]:
    # Forked, whatever the default, so that the workers share one copy of a large model.
    forking = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(jobs, forking, _start_worker, (work,))
    try:
        pool.submit(int).result()  # Fork before there is a second thread.
        yield from in_order(lambda item: pool.submit(_run, item), items, 2 * jobs)
    except BrokenExecutor as error:
        raise GeotkError("a worker process died; is memory short for this many jobs?") from error
    except BaseException:
        pool.shutdown(wait=False, cancel_futures=True)
        raise
    pool.shutdown()


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(item: Any) -> Any:
    return _work(item)
