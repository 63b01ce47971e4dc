"""Results in the order of their input, with a bounded amount of work in flight."""

import threading
from collections.abc import Callable, Iterator
from queue import Queue
from typing import Protocol


class Future[Promised](Protocol):
    def result(self) -> Promised: ...


def in_order[Item, Value](
    submit: Callable[[Item], Future[Value]], items: Iterator[Item], in_flight: int
) -> Iterator[Value]:
    pending: Queue[Future[Value] | Exception | None] = Queue(in_flight)

    def feed() -> None:
        # A thread of its own, so that results are written while a slow producer is awaited.
        try:
            for item in items:
                pending.put(submit(item))
        except Exception as error:
            pending.put(error)
        pending.put(None)

    threading.Thread(target=feed, daemon=True).start()
    while (future := pending.get()) is not None:
        if isinstance(future, Exception):
            raise future
        yield future.result()
