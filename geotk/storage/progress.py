"""How far reading or fetching a file has come, as log events for an interface to draw."""

import logging
from typing import NamedTuple

log = logging.getLogger(__name__)


class Step(NamedTuple):
    task: str
    bytes_done: int
    bytes_in_all: int | None
    records: int | None = None


def show(step: Step | None) -> None:
    """None ends the task."""
    log.debug("%s", step, extra={"step": step})
