import json
import os
import sqlite3
import zipfile
from pathlib import Path

import pytest
from commands import EXAMPLES, ROOT, sh
from geopy.distance import great_circle

from geotk.gazetteer.distance import distance_km
from geotk.gazetteer.matching import candidates

HAMLET = "99000001\tVrellow\tVrellow\tVrellau\t47.5\t11.5\tP\tPPL\tDE\t\t02\t\t\t\t40\t\t600\tEurope/Berlin\t2020-01-01\n"
NAMES = "1\t99000001\tru\tВреллов\t1\t\t\t\t\t\n2\t99000001\tlink\thttps://example.com\t\t\t\t\t\t\n3\t2867714\t\tBeerburg\t\t\t\t\t\t\n"


def test_distances_are_geopy_s():
    assert distance_km(-33.9, 151.2, 51.5, -0.1) == pytest.approx(
        great_circle((-33.9, 151.2), (51.5, -0.1)).km
    )


@pytest.mark.parametrize(
    ("name", "lang", "expected", "kind"),
    [
        ("Казани", "ru", "Kazan", "city"),
        ("Нижнем Новгороде", "ru", "Nizhniy Novgorod", "city"),
        ("Саудовской Аравии", "ru", "Saudi Arabia", "country"),
        ("Zagrebu", "hr", "Zagreb", "city"),
        ("Warszawie", "pl", "Warsaw", "city"),
        ("Helsingissä", "fi", "Helsinki", "city"),
        ("İzmir'den", "tr", "İzmir", "city"),
        ("ببغداد", "ar", "Baghdad", "city"),
        ("للقاهرة", "ar", "Cairo", "city"),
        ("부산에서", "ko", "Busan", "city"),
        ("廣東省", "zh", "Guangdong", "province"),
        ("舊金山", "zh", "San Francisco", "city"),
        ("จังหวัดภูเก็ต", "th", "Phuket", "province"),
        ("Sao Paulo", "pt", "São Paulo", "city"),
        ("Mississippi River", "en", "Mississippi", "river"),
        ("Cook County", "en", "Cook County", "county"),
        ("northern Iraq", "en", "Iraq", "country"),
        ("Gaza City", "en", "Gaza", "city"),
        ("Mer Noire", "fr", "Black Sea", "sea"),
        ("Sahel", "en", "Sahel", "region"),
        ("Ваймар", "bg", "Weimar", "city"),
    ],
)
def test_names_as_they_are_written(gazetteer, name, lang, expected, kind):
    best = candidates(gazetteer, name, lang)[0].place
    assert (best.name, best.kind) == (expected, kind)


def test_search_reverse_and_info():
    assert [p["country"] for p in sh("geotk gazetteer search Perth --limit 1").records] == ["AU"]
    assert sh("geotk gazetteer search Perth --country gb").records[0]["region"] == "Scotland"
    assert sh("geotk gazetteer reverse -31.952 115.861").records[0]["name"] == "Perth"
    assert sh("geotk gazetteer reverse -16.8 -179.99").records[0]["country"] == "FJ"
    assert "swapped" in sh("geotk gazetteer reverse 115.8 -31.9", status=2).err
    (embedded,) = sh("geotk gazetteer info").records
    assert {"country", "province", "county", "city", "sea", "region"} <= embedded["kinds"].keys()


def test_geonames_dumps_add_places_and_names_to_known_ones():
    with zipfile.ZipFile("DE.zip", "w") as archive:
        archive.writestr("readme.txt", "x" * 1000)
        archive.writestr("DE.txt", HAMLET)
    Path("alternateNamesV2.txt").write_text(NAMES)
    sh("geotk gazetteer import DE.zip alternateNamesV2.txt")
    (found,) = sh("geotk gazetteer search Вреллове").records
    assert (found["geonameid"], found["region"], found["lat"]) == (99000001, "Bavaria", 47.5)
    assert sh("geotk gazetteer search Beerburg").records[0]["name"] == "Munich"
    Path("DE.txt").write_text(HAMLET + HAMLET[:30])
    assert "DE.txt:2" in sh("geotk gazetteer import DE.txt", status=1).err
    assert sh("geotk gazetteer search Vrellau").records == [found]
    assert sh("geotk gazetteer remove DE && geotk gazetteer search Vrellau").records == []


def test_own_places_are_recognised_and_resolved():
    ring = [[[10, 50], [10.2, 50], [10.2, 50.2], [10, 50.2], [10, 50]]]
    feature = {
        "type": "Feature",
        "properties": {"Name": "Zornwick"},
        "geometry": {"type": "Polygon", "coordinates": ring},
    }
    Path("own.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": [feature]}))
    sh(f"geotk gazetteer import own.geojson {EXAMPLES}/sites.csv")
    places = sh("geotk geoparse --text 'The trucks drove from Zornwick to Kalobeyei.'").records[0][
        "places"
    ]
    assert [(round(p["lat"], 1), p["country"]) for p in places] == [(50.1, "DE"), (3.8, "KE")]
    Path("bad.csv").write_text("name,lat,lon\nHere,140,20\n")
    assert "bad.csv:2" in sh("geotk gazetteer import bad.csv", status=1).err
    assert sh("geotk gazetteer import own.geojson --name ../up", status=2)


def test_a_format_1_gazetteer_opens_and_a_newer_one_is_refused():
    path = Path(os.environ["GEOTK_HOME"], "imported", "kept.sqlite")
    path.parent.mkdir()
    path.write_bytes((ROOT / "tests/stored/gazetteer-1.sqlite").read_bytes())
    assert sh("geotk gazetteer search kalobeyei").records[0]["name"] == "Kalobeyei Settlement"
    sqlite3.connect(path).execute("PRAGMA user_version = 2")
    assert "upgrade geotk" in sh("geotk gazetteer info", status=1).err


def test_the_real_geonames_samples(shared):
    sh(
        f"cd {shared}/geonames; geotk gazetteer import SG.zip sample/UA.txt sample/alternateNames.txt"
    )
    assert sh("geotk gazetteer search 'Pulau Ubin'").records[0]["country"] == "SG"
