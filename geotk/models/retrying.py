"""Trying a request again, with waits that double."""

from collections.abc import Callable, Iterator

import stamina
from stamina.instrumentation import LoggingOnRetryHook, set_on_retry_hooks

_FIRST_WAIT_S = 0.25

# Where structlog is installed, stamina would otherwise report each retry on stdout.
set_on_retry_hooks([LoggingOnRetryHook])


def attempts(
    most: int, judge: Callable[[BaseException], bool | float]
) -> Iterator[stamina.Attempt]:
    """Context managers to try the request in.

    `judge` says whether an error is worth another try, or how many seconds to wait before one.
    """
    return iter(
        stamina.retry_context(
            judge,
            attempts=most,
            timeout=None,
            wait_initial=_FIRST_WAIT_S,
            wait_max=60,
            wait_jitter=_FIRST_WAIT_S,
        )
    )


def is_passing(status: int) -> bool:
    """Whether an HTTP status tells of the server's state, and not of the request."""
    return status in (408, 429) or status >= 500
