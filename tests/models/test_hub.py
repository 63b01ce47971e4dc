"""Fetching from a local stand-in for Hugging Face."""

import hashlib
from pathlib import Path

import pytest
from commands import sh
from marian_model import build_marian
from servers import serving

from geotk.models.hub import REVISIONS
from geotk.models.pretrained import MULTILINGUAL

COMMIT = "c0ffee" * 6 + "c0de"


@pytest.fixture
def hub(t5_small):
    """It has new/name, which was once old/name."""
    files = {path.name: path.read_bytes() for path in build_marian(t5_small, Path("m")).iterdir()}

    def answer(request):
        name = request.path.rpartition("/")[2]
        if request.path.startswith("/old/"):
            return 307, b"", {"Location": request.path.replace("/old/", "/new/")}
        if request.path.startswith("/gated/"):
            return 401, b"", {"X-Error-Code": "GatedRepo"}
        if not request.path.startswith("/new/"):
            return 401, b"", {"X-Error-Code": "RepoNotFound"}
        if name in server.troubles:
            return server.troubles.pop(name), b"", {"Retry-After": 0}
        if name not in files:
            return 404, b"", {"X-Error-Code": "EntryNotFound"}
        etag = hashlib.sha1(files[name]).hexdigest()
        return 200, files[name], {"X-Repo-Commit": COMMIT, "ETag": etag}

    with serving(answer) as server:
        server.troubles = {}
        yield server


def pull(hub, name, status=0, **env):
    return sh(f"geotk models pull {name}", status=status, HF_ENDPOINT=hub.url, **env).err


def revisions(hub):
    return [r.path.split("/")[4] for r in hub.requests if "/resolve/" in r.path]


def test_a_renamed_model_is_followed_and_every_file_is_from_one_commit(hub):
    pull(hub, "old/name")
    assert revisions(hub)[:2] == ["main", "main"] and set(revisions(hub)[2:]) == {COMMIT}


def test_a_timeout_of_years_does_not_overflow(hub):
    pull(hub, "new/name", HF_HUB_ETAG_TIMEOUT="1500000000")
    assert "new--name" in sh("geotk models list").out


def test_throttling_and_faults_say_nothing_about_a_file(hub):
    hub.troubles = {"vocab.json": 429, "vocab.txt": 503}
    pull(hub, "new/name")
    assert not hub.troubles


def test_a_revision_can_be_named_and_geotk_s_own_models_have_one(hub):
    pull(hub, "new/name@v2")
    assert revisions(hub)[0] == "v2"
    hub.requests.clear()
    pull(hub, MULTILINGUAL.name, status=1, GEOTK_HOME="empty")
    assert revisions(hub) == [REVISIONS[MULTILINGUAL.repository]]


@pytest.mark.parametrize(("name", "cause"), [("gated/name", "gated"), ("no/name", "no such model")])
def test_a_refusal_names_its_cause(hub, name, cause):
    assert cause in pull(hub, name, status=1).replace(name, "")


def test_the_hub_s_own_offline_switch_stops_every_request(hub):
    assert "HF_HUB_OFFLINE" in pull(hub, "new/name", status=1, HF_HUB_OFFLINE="1")
    assert not hub.requests


@pytest.mark.parametrize(("status", "falls_back"), [(404, True), (429, False)])
def test_only_a_missing_model_gives_way_to_the_fallback(status, falls_back):
    with serving(lambda _: (status, b"", {"Retry-After": 0})) as server:
        sh("geotk translate", [{"text": "hola", "lang": "es"}], status=3, HF_ENDPOINT=server.url)
    assert any("flan-t5" in request.path for request in server.requests) == falls_back
