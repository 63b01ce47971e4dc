"""Fetching a large file over a connection that may break."""

from collections.abc import Mapping
from pathlib import Path

import httpx

from geotk.models import retrying
from geotk.storage.progress import Step, show

_ATTEMPTS = 5
_TIMEOUT = httpx.Timeout(60, connect=10)


def download(url: str, target: Path, headers: Mapping[str, str] | None = None) -> None:
    """Raises httpx's errors. A new try goes on where the last broke, if the file is unchanged."""
    version = None
    for attempt in retrying.attempts(_ATTEMPTS, _is_passing):
        wanted = {"Accept-Encoding": "identity", **(headers or {})}
        if version:
            wanted |= {"Range": f"bytes={target.stat().st_size}-", "If-Range": version}
        request = httpx.stream("GET", url, headers=wanted, follow_redirects=True, timeout=_TIMEOUT)
        with attempt, request as reply:
            version = reply.raise_for_status().headers.get("last-modified")
            _save(reply, target)


def _save(reply: httpx.Response, target: Path) -> None:
    with target.open("ab" if reply.status_code == httpx.codes.PARTIAL_CONTENT else "wb") as file:
        rest = reply.headers.get("content-length")
        size = file.tell() + int(rest) if rest else None
        try:
            for block in reply.iter_bytes():
                file.write(block)
                show(Step(target.name, file.tell(), size))
        finally:
            show(None)


def _is_passing(error: BaseException) -> bool:
    if isinstance(error, httpx.HTTPStatusError):
        return retrying.is_passing(error.response.status_code)
    return isinstance(error, httpx.TransportError)
