"""Fetching a model's files from Hugging Face."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import httpx
from huggingface_hub import constants, get_token, hf_hub_download, hf_hub_url

from geotk.errors import FetchError

_PROBE_TIMEOUT = httpx.Timeout(30, connect=4)


@cache
def _connection_fault() -> str | None:
    """Asked once, as the hub's own client retries an unreachable host for minutes."""
    try:
        httpx.head(constants.ENDPOINT, timeout=_PROBE_TIMEOUT)
    except httpx.HTTPError as error:
        return f"{constants.ENDPOINT} cannot be reached ({error})"
    return None


def has_file(repository: str, name: str) -> bool:
    if fault := _connection_fault():
        raise FetchError(f"could not fetch {repository}: {fault}")
    headers = {"Authorization": f"Bearer {token}"} if (token := get_token()) else {}
    try:
        reply = httpx.head(hf_hub_url(repository, name), headers=headers, timeout=_PROBE_TIMEOUT)
    except (httpx.HTTPError, ValueError) as error:
        raise FetchError(f"could not fetch {repository}: {error}") from error
    return not reply.is_client_error


@contextmanager
def downloaded(repository: str, parent: Path, names: Sequence[str]) -> Iterator[Path]:
    """config.json and the named files, in a folder under `parent` that is removed afterwards."""
    if not has_file(repository, "config.json"):
        raise FetchError(f"{repository} is not available on Hugging Face")
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        try:
            for name in ("config.json", *names):
                hf_hub_download(repository, name, local_dir=folder)
        except Exception as error:  # The hub's errors share no narrower base class.
            raise FetchError(f"could not fetch {repository}: {error}") from error
        yield Path(folder)
