import os
import shutil
import sqlite3
from pathlib import Path

import pytest
from commands import ROOT, sh

from geotk.gazetteer.imported.store import imported_paths
from geotk.gazetteer.lookup import fingerprint, load_gazetteer
from geotk.library.environment import this_host
from geotk.models.host import Host
from geotk.stream.read.place_files import import_files


def import_one(file, place, name=None):
    path = Path(file)
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"name,lat,lon\n{place},10,10\n")
    return import_files(this_host(), [path], name, None).name


def keep_stored(version, folder):
    folder.mkdir(parents=True, exist_ok=True)
    return shutil.copy(ROOT / f"tests/stored/gazetteer-{version}.sqlite", folder / "kept.sqlite")


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ("sites.2026.csv", "sites.2027.csv", ["sites.2026", "sites.2027"]),
        ("2026/sites.csv", "2027/sites.csv", ["sites", "sites-2"]),
        ("sites.csv", "sites.txt", ["sites", "sites-2"]),
        ("my sites.csv", "my-sites.csv", ["my-sites", "my-sites-2"]),
    ],
)
def test_an_import_never_erases_that_of_another_file(first, second, names):
    assert [import_one(first, "Zornwick"), import_one(second, "Brask")] == names
    assert import_one(second, "Vrellow") == names[1]
    gazetteer = load_gazetteer(this_host())
    assert [len(gazetteer.named(key)) for key in ("zornwick", "brask", "vrellow")] == [1, 0, 1]


def test_a_given_name_or_a_moved_file_replaces():
    import_one("old/sites.csv", "Zornwick")
    shutil.rmtree("old")
    assert import_one("new/sites.csv", "Brask") == import_one("b.csv", "Brask", "sites") == "sites"


def test_the_fingerprint_follows_every_import():
    before = fingerprint(this_host())
    import_one("sites.csv", "Zornwick")
    once = fingerprint(this_host())
    assert once == fingerprint(this_host())
    import_one("sites.csv", "Brask")
    assert len({before, once, fingerprint(this_host())}) == 3


def test_imports_move_from_the_cache_to_the_data_folder(tmp_path, monkeypatch):
    home = os.environ["GEOTK_HOME"]
    assert this_host().data is None
    monkeypatch.delenv("GEOTK_HOME")
    host = Host(Path(home), data=tmp_path / "data")
    assert this_host().data not in (None, this_host().home)
    old = keep_stored(1, host.home / "imported")
    keep_stored(2, host.data / "imported")
    assert [path.name for path in imported_paths(host)] == ["kept-2.sqlite", "kept.sqlite"]
    assert not old.exists()
    assert len(load_gazetteer(host).named("kalobeyei")) == 2


def test_what_killed_imports_left_is_removed():
    folder = this_host().home / "imported"
    for name in (".big.sqlite.k3j_9x2a.part", ".big.sqlite.geotk.part"):
        (folder / name).mkdir(parents=True)
        (folder / name / "big.sqlite").write_text("half")
    import_one("sites.csv", "Zornwick")
    assert not list(folder.glob("*.part"))


@pytest.mark.parametrize("version", [1, 2])
def test_stored_gazetteers_open_whole(version):
    keep_stored(version, this_host().home / "imported")
    gazetteer = load_gazetteer(this_host())
    (named,) = gazetteer.named("kalobeyei")
    place = named.place
    assert (place.name, place.country_iso3, place.region_code) == (
        "Kalobeyei Settlement",
        "KEN",
        "KE-43",
    )
    assert gazetteer.by_id(place.id) == place
    assert "kalobeyei" in gazetteer.keys(6, within="KE")


def test_a_newer_format_is_refused():
    sqlite3.connect(keep_stored(2, this_host().home / "imported")).execute(
        "PRAGMA user_version = 3"
    )
    assert "upgrade geotk" in sh("geotk gazetteer info", status=1).err
