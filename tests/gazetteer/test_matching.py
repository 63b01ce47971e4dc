import pytest
from commands import sh
from geopy.distance import great_circle

from geotk.gazetteer.distance import distance_km
from geotk.gazetteer.matching import candidates
from geotk.gazetteer.place import Form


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


@pytest.mark.parametrize(("code", "country"), [("UK", "GB"), ("USA", "US"), ("UAE", "AE")])
def test_a_country_s_code_is_no_village(gazetteer, code, country):
    found = candidates(gazetteer, code, "en")
    assert found[0].place.country == country and found[0].form is Form.CODE
    assert all(c.form is Form.CODE or c.place.prominence > 5 for c in found)
