import json
from pathlib import Path

import pytest
from commands import sh, texts_of

import geotk

PERTH_IN_SCOTLAND = "geonames:2640358"


def places(text, lang="en", **settings):
    return geotk.Geoparser(**settings).parse(text, lang)


def corrections(*rows):
    Path("fixes.csv").write_text("\n".join(["text,lang,id,lat,lon,ignore", *rows]))
    return "fixes.csv"


def box(west, south, east, north, **properties):
    ring = [[west, south], [east, south], [east, north], [west, north], [west, south]]
    geometry = {"type": "Polygon", "coordinates": [ring]}
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def areas(*features):
    collection = {"type": "FeatureCollection", "features": features}
    Path("areas.geojson").write_text(json.dumps(collection), encoding="utf-8-sig")
    return "areas.geojson"


def test_a_name_is_pinned_to_an_id_or_a_point_or_ignored():
    fixes = corrections(f"Perth,,{PERTH_IN_SCOTLAND},,,", "Oslo,,,10.5,20.5,", "Lima,,,,,yes")
    found = places("We flew from Lima to Perth and then to OSLO.", corrections=fixes)
    assert [(p.text, round(p.lat, 1), p.confidence) for p in found] == [
        ("Perth", 56.4, 1),
        ("OSLO", 10.5, 1),
    ]


def test_a_pinned_name_is_found_where_the_recogniser_misses_it_and_informs_its_neighbours():
    text = "Lorries went from the old depot to Perth."
    assert [p.country for p in places(text)] == ["AU"]
    found = places(text, corrections=corrections("old depot,,,56.46,-2.97,"))
    assert [(p.text, p.country) for p in found] == [("old depot", "GB"), ("Perth", "GB")]


def test_a_pin_leaves_longer_names_common_words_and_other_languages_alone():
    fixes = corrections("York,,,1,1,", "Mobile,,,1,1,", "Madrid,es,,1,1,")
    found = places("Sales of mobile phones rose in New York and Madrid.", corrections=fixes)
    assert [(p.text, p.country) for p in found] == [("New York", "US"), ("Madrid", "ES")]


@pytest.mark.parametrize(
    ("name", "lang", "text", "written"),
    [
        ("Зорнов", "ru", "Он живёт в Зорнове.", "Зорнове"),
        ("甲乙", "zh", "他住在甲乙附近。", "甲乙"),
    ],
)
def test_a_pin_holds_through_case_endings_and_without_spaces(name, lang, text, written):
    found = places(text, lang, corrections=corrections(f"{name},,,10,20,"))
    assert [(p.text, p.lat) for p in found] == [(written, 10)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Perth,,geonames:1,,,", "no place has the id"),
        ("Perth,,,,,", "just one of"),
        ("Perth,,2640358,,,yes", "just one of"),
        ("Perth,,,56,,", "both lat and lon"),
        ("Perth,,,156,3,", "out of range"),
        ("Perth,,,,,maybe", "yes or no"),
        ("Perth,nonsense!,,,,yes", "not a language"),
        ("LIMA,,,1,1,", "corrected twice"),
        (",,,1,1,", "needs a name"),
    ],
)
def test_a_row_that_cannot_be_used_is_named(row, cause):
    with pytest.raises(geotk.GeotkError, match=rf"fixes\.csv:3: .*{cause}"):
        geotk.Geoparser(corrections=corrections("Lima,,,,,yes", row))


@pytest.mark.parametrize("inside", ["GB", ["uk", "IE"], "-8,50,2,59", (-8, 50, 2, 59)])
def test_inside_is_a_hard_limit(inside):
    found = places("Flights from Tokyo to Perth resumed.", inside=inside, candidates=5)
    assert [(p.text, p.country) for p in found] == [("Perth", "GB")]
    assert {other["country"] for other in found[0].candidates} <= {"GB"}


def test_inside_leaves_out_a_country_and_keeps_an_unlisted_place():
    found = places("Farms near Paris and the village of Quorvendahl sell to China.", inside="US")
    assert [(p.text, p.country) for p in found] == [("Paris", "US"), ("Quorvendahl", None)]


def test_a_box_may_cross_the_date_line():
    found = places("Ships left Suva for Apia and Lima.", inside="170,-25,-165,0")
    assert [p.text for p in found] == ["Suva", "Apia"]


@pytest.mark.parametrize("inside", ["XX", "1,2,3", "0,50,10,40", "SD,5", "0,0,nan,1"])
def test_a_wrong_limit_is_refused(inside):
    with pytest.raises(geotk.GeotkError, match="--inside"):
        geotk.Geoparser(inside=inside)


def test_a_place_gets_the_smallest_polygon_that_can_hold_it():
    nothing = {"type": "Feature", "properties": None, "geometry": None}
    file = areas(box(-3, 38, -8, 42, code="wide"), box(-4.5, 39, -2.5, 41, code="small"), nothing)
    found = places(
        "Rain fell in Madrid, in Valladolid and in Rome, but not all over Spain.", areas=file
    )
    assert [p.area and p.area["code"] for p in found] == ["small", "wide", None, None]


def test_an_unlisted_place_gets_the_area_of_what_it_lies_within():
    file = areas(box(-4.5, 39, -2.5, 41, code="small"))
    unlisted, _ = places("They met in Quorvendahl, a district of Madrid.", areas=file)
    assert unlisted.area == unlisted.within["area"] == {"code": "small"}


@pytest.mark.parametrize(
    ("feature", "cause"),
    [
        (box(4e5, 4e6, 5e5, 5e6), "WGS 84"),
        ({"geometry": {"type": "Point", "coordinates": [1, 2]}}, "no polygons"),
        ({"geometry": {"type": "Polygon"}}, "feature 1"),
    ],
)
def test_unusable_areas_are_refused(feature, cause):
    with pytest.raises(geotk.GeotkError, match=cause):
        geotk.Geoparser(areas=areas(feature))


def test_the_options_work_together_in_worker_processes():
    options = (
        f"--inside ES --corrections {corrections('Quorvendahl,,,40.1,-3.1,')} "
        f"--areas {areas(box(-4.5, 39, -2.5, 41, code='small'))} --explain -j 2"
    )
    records = [{"text": "They drove from Paris to Madrid and on to Quorvendahl.", "lang": "en"}]
    (record,) = sh(f"geotk geoparse {options}", records).records
    assert texts_of(record) == ["Madrid", "Quorvendahl"]
    assert [place["area"] for place in record["places"]] == [{"code": "small"}] * 2
    assert record["places"][1]["why"] == "from your corrections"
