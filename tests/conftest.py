import os

import argos_package
import pytest
from commands import EXAMPLES, SHARED, sh
from geonames_dumps import serving_dumps
from servers import serving
from services import KEY, SERVICES

from geotk.gazetteer.lookup import load_gazetteer
from geotk.library import catalogue
from geotk.library.environment import this_host
from geotk.places.geoparser import Geoparser
from geotk.places.settings import GeoparseSettings

NOWHERE = "http://127.0.0.1:9/"
# For the stock packages, whose hub client overflows on the timeouts that some machines set.
os.environ["HF_HUB_ETAG_TIMEOUT"] = "86400"


def _home_with(models, folder):
    folder.mkdir()
    for name in catalogue.BASIC:
        (folder / name).symlink_to(models / name)
    return str(folder)


@pytest.fixture(scope="session", autouse=True)
def models(tmp_path_factory):
    """The real models, fetched once. Tests see them through a GEOTK_HOME with nothing else in it."""
    for name in catalogue.BASIC:
        catalogue.pull(this_host(), name)
    real, scratch = this_host().home, tmp_path_factory.mktemp("session")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("GEOTK_")]:
            patch.delenv(name)
        patch.setenv("GEOTK_HOME", _home_with(real, scratch / "home"))
        patch.setenv("ARGOS_PACKAGE_INDEX", NOWHERE)
        patch.setenv("ARGOS_PACKAGES_DIR", str(scratch / "argos"))
        patch.setenv("GEOTK_GEOCODER_URL", NOWHERE)
        patch.setenv("GEOTK_GEONAMES_URL", NOWHERE)
        patch.setenv("XDG_DATA_HOME", str(scratch / "data"))
        for name in SERVICES:
            patch.setenv(f"GEOTK_{name.upper()}_URL", NOWHERE)
        yield real


@pytest.fixture(autouse=True)
def own_folders(models, tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GEOTK_HOME", _home_with(models, tmp_path_factory.mktemp("own") / "home"))


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the shared corpora are not here")
    return SHARED


@pytest.fixture(scope="session")
def example(tmp_path_factory, models):
    """A folder with the example posts as users, split in two, and a model of each method."""
    folder = tmp_path_factory.mktemp("example")
    sh(
        f"""set -e; cd {folder}
        geotk split-lang {EXAMPLES}/posts.jsonl | geotk home-city -o users.jsonl
        for part in train test; do geotk holdout --part $part users.jsonl -o $part.jsonl; done
        for method in blend nb logistic majority; do
          geotk train --method $method --model $method.geotk --min-users 20 --min-city-words 5 train.jsonl
        done"""
    )
    return folder


@pytest.fixture(scope="session")
def t5_small():
    return argos_package.t5_small()


@pytest.fixture(scope="session")
def argosmodel(t5_small, tmp_path_factory):
    return argos_package.build_package(t5_small, tmp_path_factory.mktemp("argos"))


@pytest.fixture
def service(monkeypatch):
    """Start the stand-in for a translation service, and point its engine at it."""
    from contextlib import ExitStack

    with ExitStack() as stack:

        def start(name):
            server = stack.enter_context(serving(SERVICES[name]))
            monkeypatch.setenv(f"GEOTK_{name.upper()}_URL", server.url)
            monkeypatch.setenv(f"GEOTK_{name.upper()}_KEY", KEY)
            return server

        yield start


@pytest.fixture
def dumps(monkeypatch):
    """Start the stand-in for GeoNames' download server, and point `gazetteer pull` at it."""
    with serving_dumps() as server:
        monkeypatch.setenv("GEOTK_GEONAMES_URL", server.url)
        yield server


@pytest.fixture(scope="session")
def host(models):
    """For work in this process, where the models stay loaded. It sees no test's own GEOTK_HOME."""
    return this_host()


@pytest.fixture(scope="session")
def gazetteer(host):
    return load_gazetteer(host)


@pytest.fixture(scope="session")
def geoparse(host):
    """Returns the record."""

    def parse(text, lang="en", translation=None, **settings):
        record = {"text": text, "lang": lang, "translation": translation}
        return Geoparser(host, GeoparseSettings(**settings)).annotate([record])[0]

    return parse
