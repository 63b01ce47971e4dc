"""Running chunks on several cores, in order and with a bounded number in flight."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from queue import Queue
from typing import Any, TypeVar

from geotk import home
from geotk.errors import GeotkError

Item = TypeVar("Item")
Value = TypeVar("Value")

_work: Callable[[Any], Any]


def map_in_order(
    work: Callable[[Item], Value], items: Iterator[Item], jobs: int
) -> Iterator[Value]:
    pending: Queue[Future[Value] | None] = Queue(2 * jobs)
    threads = max(home.cores() // jobs, 1)
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(work, threads))

    def feed() -> None:
        # A thread of its own, so that results are written while a slow producer is awaited.
        try:
            for item in items:
                pending.put(pool.submit(_run, item))
        except Exception as error:
            failure: Future[Value] = Future()
            failure.set_exception(error)
            pending.put(failure)
        pending.put(None)

    try:
        pool.submit(int).result()  # Fork before there is a second thread.
        threading.Thread(target=feed, daemon=True).start()
        while future := pending.get():
            yield future.result()
    except BrokenExecutor as error:
        raise GeotkError("a worker process died; is memory short for this many jobs?") from error
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _start_worker(work: Callable[[Any], Any], threads: int) -> None:
    global _work
    _work = work
    os.environ["GEOTK_THREADS"] = str(threads)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(item: Any) -> Any:
    return _work(item)
