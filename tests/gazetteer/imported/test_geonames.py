from pathlib import Path

import pytest
from commands import sh
from geonames_dumps import HAMLET, NAMES, zipped


def found(name):
    return sh(f"geotk gazetteer search '{name}'").records


def test_dumps_add_places_and_names_to_known_ones():
    Path("DE.zip").write_bytes(zipped("DE.txt", HAMLET))
    Path("alternateNamesV2.txt").write_text(NAMES)
    assert "2 alternate names" in sh("geotk gazetteer import DE.zip alternateNamesV2.txt").err
    (place,) = found("Вреллове")
    assert (place["id"], place["region"], place["region_code"]) == (
        "geonames:99000001",
        "Bavaria",
        "DE-BY",
    )
    assert found("Beerburg")[0]["name"] == "Munich"
    assert found("09180999") == []
    Path("DE.txt").write_text(HAMLET + HAMLET[:30])
    assert "DE.txt:2" in sh("geotk gazetteer import DE.txt --name DE", status=1).err
    assert found("Vrellau") == [place]
    assert sh("geotk gazetteer remove DE && geotk gazetteer search Vrellau").records == []


def test_pull_imports_and_refreshes(dumps):
    sh("geotk gazetteer pull de")
    assert found("Вреллов")[0]["population"] == 40
    dumps.files["/DE.zip"] = zipped("DE.txt", HAMLET.replace("\t40\t", "\t41\t"))
    sh("geotk gazetteer pull DE")
    assert found("Вреллов")[0]["population"] == 41
    assert [row["name"] for row in sh("geotk gazetteer info").records] == ["embedded", "DE"]


def test_pull_retries_and_goes_on_where_it_broke(dumps):
    whole = dumps.files["/DE.zip"]
    broken = {"Content-Length": len(whole), "Last-Modified": "Tue, 05 Jan 2027 02:00:00 GMT"}
    dumps.faults += [(503, b""), (200, whole[:100], broken)]
    sh("geotk gazetteer pull DE")
    assert dumps.requests[2].headers["range"] == "bytes=100-"
    assert found("Vrellow")


@pytest.mark.parametrize("damage", [None, b"<html>Sign in</html>", zipped("DE.txt", "Sorry")])
def test_a_failed_pull_keeps_what_was_there(dumps, damage):
    sh("geotk gazetteer pull DE")
    dumps.files["/alternatenames/DE.zip"] = damage
    if damage is None:
        del dumps.files["/alternatenames/DE.zip"]
    assert "DE.zip" in sh("geotk gazetteer pull DE", status=1).err
    assert found("Вреллов")


def test_pull_all_and_wrong_uses(dumps):
    assert "'XQ' is no country" in sh("geotk gazetteer pull DE XQ", status=2).err
    assert "--offline" in sh("geotk gazetteer pull DE --offline", status=1).err
    assert not dumps.requests
    dumps.files["/allCountries.zip"] = dumps.files["/DE.zip"]
    dumps.files["/alternateNamesV2.zip"] = dumps.files["/alternatenames/DE.zip"]
    sh("geotk gazetteer pull all")
    assert found("Вреллов")


def test_the_real_samples_add_villages_and_displace_nothing(shared, dumps):
    dumps.files["/SG.zip"] = (shared / "geonames/SG.zip").read_bytes()
    dumps.files["/alternatenames/SG.zip"] = zipped(
        "SG.txt", (shared / "geonames/sample/alternateNames.txt").read_text()
    )
    famous = ("Singapore", "Paris", "Dover", "Raffles", "Canberra", "Kyiv")
    before = {name: [place["id"] for place in found(name)[:1]] for name in famous}
    sh(f"geotk gazetteer pull SG; geotk gazetteer import {shared}/geonames/sample/UA.txt")
    assert found("Pulau Ubin")[0]["country"] == "SG"
    assert all(found(name)[0]["id"] == ids[0] for name, ids in before.items() if ids)
