"""Fetching a model's files from Hugging Face."""

import logging
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import httpx
from huggingface_hub import constants, get_token, hf_hub_download, hf_hub_url

from geotk.errors import FetchError

log = logging.getLogger(__name__)

_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_TOKENIZER_FILES = (
    "tokenizer.json",
    "tokenizer_config.json",
    "vocab.txt",
    "vocab.json",
    "source.spm",
    "target.spm",
    "spiece.model",
)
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


def checkpoint_files(repository: str) -> list[str]:
    """The tokeniser files and the weights that a model has, for transformers to load."""
    if not has_file(repository, "config.json"):
        return []
    log.info("fetching %s (once)", repository)
    weights = next((name for name in _WEIGHTS if has_file(repository, name)), _WEIGHTS[0])
    return [*(name for name in _TOKENIZER_FILES if has_file(repository, name)), weights]
