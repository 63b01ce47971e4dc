"""Fetching a model's files from Hugging Face, all from one commit."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from huggingface_hub import (
    HfFileMetadata,
    constants,
    get_hf_file_metadata,
    get_session,
    hf_hub_download,
    hf_hub_url,
)
from huggingface_hub.errors import GatedRepoError, HfHubHTTPError, RepositoryNotFoundError

from geotk.errors import FetchError
from geotk.models.store import NotOffered

log = logging.getLogger(__name__)

# The commits that geotk's figures were measured with. `main` can move.
REVISIONS = {
    "google-bert/bert-base-multilingual-cased": "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
    "dslim/bert-base-NER": "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc",
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
}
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
_PROBE_TIMEOUT_S = 8
# People set this very high to mean "wait for ever", which overflows the client's socket call.
constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 86_400)


@contextmanager
def downloaded(model: str, parent: Path) -> Iterator[Path]:
    """The configuration, tokeniser and weights of OWNER/NAME or OWNER/NAME@REVISION.

    They are in a folder under `parent` that is removed afterwards.
    """
    if fault := _connection_fault():
        raise FetchError(f"could not fetch {model}: {fault}")
    repository, _, revision = model.partition("@")
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        try:
            commit = _commit(repository, revision or REVISIONS.get(repository, "main"))
            sizes = _file_sizes(repository, commit)
            megabytes = sum(sizes.values()) / 1e6
            log.info("fetching %s@%.7s (%d MB, once)", repository, commit, megabytes)
            for name in sizes:
                hf_hub_download(repository, name, revision=commit, local_dir=folder)
        except Exception as error:  # The hub's errors share no narrower base class.
            kind, cause = _fault(error)
            raise kind(f"could not fetch {model}: {cause}") from error
        yield Path(folder)


@cache
def _connection_fault() -> str | None:
    """Asked once, as the hub's own client retries an unreachable host for minutes."""
    if constants.HF_HUB_OFFLINE:
        return "HF_HUB_OFFLINE is set"
    try:
        get_session().head(constants.ENDPOINT, timeout=_PROBE_TIMEOUT_S, follow_redirects=False)
    except Exception as error:
        return f"{constants.ENDPOINT} cannot be reached ({error})"
    return None


def _metadata(repository: str, name: str, revision: str) -> HfFileMetadata | None:
    """None only where the hub says that there is no such file: 429 and 5xx are waited out."""
    try:
        url = hf_hub_url(repository, name, revision=revision)
        return get_hf_file_metadata(
            url, timeout=constants.HF_HUB_ETAG_TIMEOUT, retry_on_errors=True
        )
    except HfHubHTTPError as error:
        if error.response.status_code == 404:
            return None
        raise


def _commit(repository: str, revision: str) -> str:
    if not (config := _metadata(repository, "config.json", revision)):
        raise NotOffered(f"Hugging Face has no such model at revision {revision}")
    return config.commit_hash or revision


def _file_sizes(repository: str, commit: str) -> dict[str, int]:
    """The files to fetch, which end with the first kind of weights that the model has."""
    sizes = {}
    for name in ("config.json", *_TOKENIZER_FILES, *_WEIGHTS):
        if found := _metadata(repository, name, commit):
            sizes[name] = found.size or 0
            if name in _WEIGHTS:
                return sizes
    raise NotOffered(f"it has neither {' nor '.join(_WEIGHTS)}")


def _fault(error: Exception) -> tuple[type[FetchError], str]:
    if isinstance(error, GatedRepoError):
        return NotOffered, "it is gated; accept its terms on Hugging Face and set HF_TOKEN"
    if isinstance(error, RepositoryNotFoundError):
        return NotOffered, "Hugging Face has no such model, or it is private and needs HF_TOKEN"
    if isinstance(error, HfHubHTTPError):
        answer = f"Hugging Face answered HTTP {error.response.status_code}"
        if error.response.status_code in (401, 403):
            return NotOffered, f"{answer}; check HF_TOKEN"
        return FetchError, f"{answer}; try again later"
    return NotOffered if isinstance(error, NotOffered) else FetchError, str(error)
