import json
import zipfile
from pathlib import Path

import pytest
from commands import EXAMPLES, sh

from geotk.errors import RecordError
from geotk.gazetteer.imported.own_places import own_place


def square(lat, lon, size=0.1):
    corners = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
    return {
        "type": "Polygon",
        "coordinates": [[[lon + x * size, lat + y * size] for x, y in corners]],
    }


def collection(*features):
    items = [{"type": "Feature", "properties": p, "geometry": g} for p, g in features]
    return json.dumps({"type": "FeatureCollection", "features": items})


def found(name):
    return sh(f"geotk gazetteer search '{name}'").records


def test_own_places_are_recognised_and_resolved():
    Path("own.geojson").write_text(collection(({"Name": "Zornwick"}, square(50.1, 10.1))))
    sh(f"geotk gazetteer import own.geojson {EXAMPLES}/sites.csv")
    (record,) = sh("geotk geoparse --text 'The trucks drove from Zornwick to Kalobeyei.'").records
    assert [(round(p["lat"], 1), p["country"]) for p in record["places"]] == [
        (50.1, "DE"),
        (3.8, "KE"),
    ]
    assert record["places"][0]["region_code"] == "DE-BY"
    Path("bad.csv").write_text("name,lat,lon\nHere,140,20\n")
    assert "bad.csv:2" in sh("geotk gazetteer import bad.csv", status=1).err
    assert sh("geotk gazetteer import own.geojson --name ../up", status=2)


@pytest.mark.parametrize(
    ("cell", "country"),
    [
        ("Switzerland", "CH"),
        ("CHE", "CH"),
        ("ch", "CH"),
        ("Schweiz", "CH"),
        ("UK", "GB"),
        ("NA", "NA"),
        (None, "DE"),
    ],
)
def test_a_given_country_stands_whatever_the_nearest_town(gazetteer, cell, country):
    place = own_place(
        gazetteer, {"name": "Depot", "lat": 47.68, "lon": 9.17, "country": cell}
    ).place
    assert place.country == country
    assert place.region_code == ("DE-BW" if country == "DE" else None)


def test_an_unknown_country_is_refused(gazetteer):
    with pytest.raises(RecordError, match="Qwertia"):
        own_place(gazetteer, {"name": "Depot", "lat": 47.7, "lon": 9.2, "country": "Qwertia"})


def test_a_given_region_gets_its_codes(gazetteer):
    row = {"name": "Depot", "lat": 47.66, "lon": 9.17, "country": "CH", "region": "Thurgau"}
    assert own_place(gazetteer, row).place.region_code == "CH-TG"


@pytest.mark.parametrize(
    ("cell", "people"),
    [
        *[
            (cell, 4500)
            for cell in (
                "4,500",
                "4.500",
                "4 500",
                "4\u202f500",
                "4'500",
                "4500.0",
                "4,500.00",
                4500,
            )
        ],
        *[(cell, 1_250_000) for cell in ("1,250,000", "1.250.000", "12,50,000", "1.25E+06")],
        ("n/a", 0),
    ],
)
def test_populations_as_spreadsheets_write_them(gazetteer, cell, people):
    row = {"name": "Depot", "lat": 10, "lon": 10, "population": cell}
    assert own_place(gazetteer, row).place.population == people


def test_rows_that_are_no_place_are_skipped_and_counted():
    Path("camps.csv").write_text(
        'name,lat,lon,population\nZornwick,10,10,"4,500"\nVrellow,,,20\nTotal,10,10,"4,520"\n'
    )
    Path("more.geojson").write_text(
        collection(
            ({"name": "Quolm"}, None), (None, square(9, 9)), ({"name": "Brask"}, square(9, 9))
        )
    )
    report = sh("geotk gazetteer import camps.csv more.geojson").err
    assert "2 places" in report
    assert "2 with no lat and lon" in report
    assert "1 with no name" in report
    assert found("Zornwick")[0]["population"] == 4500
    assert not [place for place in found("Total") if place["name"] == "Total"]


def test_an_id_outlasts_added_rows():
    Path("camps.csv").write_text("name,lat,lon\nZornwick,10,10\n")
    sh("geotk gazetteer import camps.csv")
    before = found("Zornwick")[0]["id"]
    Path("camps.csv").write_text("name,lat,lon\nVrellow,11,11\nZornwick,10,10\n")
    sh("geotk gazetteer import camps.csv")
    assert found("Zornwick")[0]["id"] == before != found("Vrellow")[0]["id"]


@pytest.mark.parametrize(
    "properties",
    [
        {
            "adm2_name": "Zornwick",
            "adm2_name1": "زورنويك",
            "adm2_name2": None,
            "adm2_pcode": "SD02199",
            "adm1_name": "North Darfur",
            "adm1_pcode": "SD02",
            "adm3_name": None,
            "lang": "en",
            "lang1": "ar",
            "center_lat": 14.0,
            "center_lon": 25.0,
        },
        {
            "ADM2_EN": "Zornwick",
            "ADM2_AR": "زورنويك",
            "ADM2_PCODE": "SD02199",
            "ADM2ALT1EN": None,
            "ADM1_EN": "North Darfur",
            "ADM1_PCODE": "SD02",
            "ADM0_EN": "Sudan",
            "ADM0_PCODE": "SD",
        },
        {
            "admin2Name_ar": "زورنويك",
            "admin2Name_en": "Zornwick",
            "admin2Pcode": "SD02199",
            "admin1Name_en": "North Darfur",
        },
    ],
)
def test_cod_ab_in_each_of_its_layouts(properties):
    with zipfile.ZipFile("sdn.geojson.zip", "w") as archive:
        archive.writestr("sdn_admin2.geojson", collection((properties, square(14, 25))))
    sh("geotk gazetteer import sdn.geojson.zip")
    place = found("زورنويك")[0]
    assert (place["name"], place["id"], place["kind"]) == ("Zornwick", "pcode:SD02199", "county")
    assert (place["country"], place["region"], place["region_code"]) == (
        "SD",
        "North Darfur",
        "SD-DN",
    )
    assert (place["lat"], place["lon"], round(place["radius_km"])) == (14, 25, 12)
    assert found("SD02199") == [place]


def test_geoboundaries_come_before_the_table_s_own_areas_but_not_before_cities():
    def area(name, level, iso, *point):
        properties = {
            "shapeName": name,
            "shapeISO": iso,
            "shapeID": name.upper(),
            "shapeGroup": "USA",
            "shapeType": level,
        }
        return properties, square(*point)

    Path("usa.geojson").write_text(
        collection(
            area("Texas", "ADM1", "US-TX", 31.5, -99), area("Paris", "ADM3", "ADM3", 33.6, -95.5)
        )
    )
    sh("geotk gazetteer import usa.geojson")
    texas = found("Texas")[0]
    assert (texas["id"], texas["region_code"], texas["country_iso3"]) == (
        "geoboundaries:TEXAS",
        "US-TX",
        "USA",
    )
    assert found("Paris")[0]["country"] == "FR"
