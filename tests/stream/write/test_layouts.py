import csv
import io
import json
from pathlib import Path

import pytest
from commands import jsonl, needs, sh

TEXTS = [
    {"id": 1, "lang": "en", "text": "Flights from Lima to Sydney, via Qwxz Street."},
    {"id": 2, "lang": "en", "text": "nothing here"},
]


def test_geojson_has_longitude_first_and_keeps_unresolved_places():
    collection = json.loads(sh("geotk geoparse --fast --format geojson", TEXTS).out)
    lima, sydney, street = collection.pop("features")
    assert collection == {"type": "FeatureCollection"}
    assert lima["geometry"] == {"type": "Point", "coordinates": pytest.approx([-77, -12], abs=0.1)}
    assert (sydney["properties"]["document"], sydney["properties"]["country"]) == (1, "AU")
    assert (street["type"], street["geometry"], street["properties"]["text"]) == (
        "Feature",
        None,
        "Qwxz Street",
    )


@pytest.mark.parametrize("records", [[], TEXTS[1:]])
def test_no_places_still_make_a_sound_file(records):
    assert json.loads(sh("geotk geoparse --fast --format geojson", records).out)["features"] == []
    assert sh("geotk geoparse --fast --format csv", records).out.startswith("id,text,")


@needs("ogrinfo")
@pytest.mark.parametrize(
    ("command", "count"),
    [
        ("geoparse --fast many.jsonl", 9000),
        ("home-city many.jsonl", 1),
        ("predict --model {example}/nb.geotk many.jsonl", 1),
        ("predict -q --model {example}/nb.geotk one.jsonl | geotk evaluate --per-city", 2),
        ("gazetteer search --limit 2 Perth", 2),
    ],
)
def test_gdal_opens_it(example, command, count):
    Path("many.jsonl").write_text(jsonl([TEXTS[0] | {"user": "a", "lat": -12, "lon": -77}] * 3000))
    sh("geotk home-city many.jsonl -o one.jsonl")
    sh(f"geotk {command.format(example=example)} --format geojson > out.geojson")
    done = sh("ogr2ogr out.gpkg out.geojson && ogrinfo -al -so out.gpkg")
    assert f"Feature Count: {count}\n" in done.out and "Geometry: Point" in done.out
    assert done.err == ""


def test_csv_has_a_column_that_only_a_late_record_has():
    records = [{"text": "a" * 500, "lang": "en"}] * 3000 + [
        {"text": "=1+1", "lang": "en", "late": 7}
    ]
    rows = list(csv.DictReader(io.StringIO(sh("geotk split-lang --format csv", records).out)))
    assert (len(rows), rows[0]["late"], rows[-1]["late"], rows[-1]["text"]) == (
        3001,
        "",
        "7",
        "'=1+1",
    )
