import csv
import gzip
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
    lima, sydney, street, nowhere = collection.pop("features")
    assert collection == {"type": "FeatureCollection"}
    assert lima["geometry"] == {"type": "Point", "coordinates": pytest.approx([-77, -12], abs=0.1)}
    assert (sydney["properties"]["document"], sydney["properties"]["country"]) == (1, "AU")
    assert (street["type"], street["geometry"], street["properties"]["text"]) == (
        "Feature",
        None,
        "Qwxz Street",
    )
    assert (nowhere["geometry"], nowhere["properties"]["input_text"]) == (None, "nothing here")


def test_no_records_still_make_a_sound_file():
    assert json.loads(sh("geotk geoparse --fast --format geojson").out)["features"] == []
    assert sh("geotk geoparse --fast --format csv").out.startswith("id,text,")


def rows_of(text, **dialect):
    return list(csv.DictReader(io.StringIO(text, newline=""), **dialect))


def test_each_row_has_its_record_s_columns_and_none_shares_a_name():
    given = {"source": "radio", "Country": "?", "lat": 1.5, "input_lat": "x", "place_id": 7}
    done = sh("geotk geoparse --fast --format csv", [record | given for record in TEXTS])
    lima, _, _, nowhere = rows_of(done.out)
    assert done.out.startswith(
        "id,text,start,end,english,name,kind,country,region,lat,lon,geonameid,confidence,via,"
    )
    assert (lima["id"], lima["text"], lima["country"], lima["lat"][:3]) == (
        "1",
        "Lima",
        "PE",
        "-12",
    )
    assert (lima["place_id"], lima["input_text"]) == ("geonames:3936456", TEXTS[0]["text"])
    assert (nowhere["id"], nowhere["text"], nowhere["lat"]) == ("2", "", "")
    kept = ("source", "input_Country", "input_input_lat", "input_lat", "input_place_id")
    for row in (lima, nowhere):
        assert [row[name] for name in kept] == ["radio", "?", "1.5", "x", "7"]
    assert "Country as input_Country" in done.err


def test_a_nested_field_and_a_dotted_name_get_a_column_each():
    records = [{"a": None, "a.b": "flat"}, {"a": {"b": "nested"}}]
    rows = rows_of(sh("geotk split-lang --format csv", [TEXTS[1] | r for r in records]).out)
    assert [(row["a.b"], row["input_a.b"]) for row in rows] == [("", "flat"), ("nested", "")]
    assert "a" not in rows[0]


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("out.csv", b"id,text,"),
        ("OUT.CSV.GZ", b"id,text,"),
        ("out.tsv", b"id\ttext\t"),
        ("out.geojson.gz", b'{"type":"FeatureCollection"'),
        ("out.csv --format jsonl", b'{"id":1,'),
    ],
)
def test_the_format_follows_the_file_s_name(name, start):
    sh(f"geotk geoparse --fast -o {name}", TEXTS)
    written = Path(name.split()[0]).read_bytes()
    assert (gzip.decompress(written) if name.lower().endswith("gz") else written).startswith(start)


def test_text_in_csv_cannot_become_a_formula():
    ids = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "'=1"]
    records = [{"id": i, "text": "Snow in Chicago.", "lang": "en"} for i in ids]
    rows = rows_of(sh("geotk geoparse --fast --format csv", records).out)
    assert [row["id"] for row in rows] == [f"'{i}" for i in ids]
    assert rows[0]["lon"].startswith("-87.")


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
