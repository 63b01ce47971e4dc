import csv
import json
import pickle
from pathlib import Path

import pandas
import pytest
from commands import EXAMPLES, sh

from geotk import Geocoder


@pytest.fixture(scope="module")
def geocoder():
    return Geocoder()


@pytest.mark.parametrize(
    ("text", "name", "country"),
    [
        ("Boston", "Boston", "US"),
        ("nyc", "New York City", "US"),
        ("Boston, Lincolnshire", "Boston", "GB"),
        ("PERTH SCOTLAND", "Perth", "GB"),
        ("Venezuela / Carabobo / Valencia", "Valencia", "VE"),
        ("Tripoli, LBN", "Tripoli", "LB"),
        ("Cambridge, Ont.", "Cambridge", "CA"),
        ("London 🇨🇦", "London", "CA"),
        ("🇰🇪", "Kenya", "KE"),
        ("born and raised in Nairobi ❤️", "Nairobi", "KE"),
        ("Россия, г. Тверь", "Tver", "RU"),
        ("北海道札幌市", "Sapporo", "JP"),
        ("Kakuma refugee camp", "Kakuma", "KE"),
        ("Trinidad & Tobago", "Trinidad and Tobago", "TT"),
        ("𝐓𝐨𝐫𝐨𝐧𝐭𝐨", "Toronto", "CA"),
        ("Paris, Texas 75460", "Paris", "US"),
    ],
)
def test_any_order_case_script_and_abbreviation(geocoder, text, name, country):
    place = geocoder(text)
    assert (place.name, place.country, place.match) == (name, country, "exact")


def test_a_code_or_a_generic_word_chooses_among_namesakes(geocoder):
    texts = ["Springfield IL", "springfield, ma", "Portland, ME", "Portland, Or"]
    assert [geocoder(text).region for text in texts] == [
        "Illinois",
        "Massachusetts",
        "Maine",
        "Oregon",
    ]
    assert [geocoder(text).kind for text in ("Kano", "Kano State")] == ["city", "province"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Philadelpia", "Philadelphia"),
        ("Cincinatti OH", "Cincinnati"),
        ("Eldroet, Kenya", "Eldoret"),
    ],
)
def test_a_misspelling_is_mended_and_marked(geocoder, text, name):
    assert (geocoder(text).name, geocoder(text).match) == (name, "misspelt")


@pytest.mark.parametrize(
    "text",
    [
        "",
        " ",
        "n/a",
        "NA",
        "nan",
        "None",
        "-",
        "they/them",
        "planet Earth",
        "at home",
        "em casa",
        "12345",
        "@london",
        "Oslo " * 200,
    ],
)
def test_what_names_no_place_is_null(geocoder, text):
    assert geocoder(text) is None


@pytest.mark.parametrize("village", ["Umm Zabadiyat", "Springfield", "Paris"])
def test_a_place_that_is_not_listed_in_its_area_gives_the_area(geocoder, village):
    for place in (geocoder(f"{village}, South Darfur"), geocoder(village, "", "South Darfur")):
        assert (place.kind, place.country) == ("province", "SD")
        assert (place.match, place.unmatched) == ("parent", village)


def test_confidence_falls_where_namesakes_are_alike(geocoder):
    assert geocoder("Springfield").confidence < 0.7 < 0.95 < geocoder("Springfield IL").confidence
    assert Geocoder(min_confidence=0.7)("Springfield") is None
    others = Geocoder(candidates=2)("Springfield").candidates
    assert [other["name"] for other in others] == ["Springfield"] * 2


def test_inside_is_a_limit_and_country_only_leans():
    inside, leaning = Geocoder(inside="US"), Geocoder(country="US")
    assert inside("Paris").country == inside("Cairo").country == "US"
    assert inside("Paris, France") is inside("Khartoum") is inside("Earth") is None
    assert (leaning("Birmingham").country, leaning("Khartoum").country) == ("US", "SD")
    assert leaning("Earth") is None


def test_corrections_pin_and_ignore_names():
    Path("fixes.csv").write_text("text,lat,lon,ignore\nUmm Zabadiyat,12.1,24.9,\nYork,,,yes\n")
    geocoder = Geocoder(corrections="fixes.csv")
    assert (
        geocoder("umm zabadiyat").lat == geocoder("Umm Zabadiyat camp", "South Darfur").lat == 12.1
    )
    assert geocoder("York") is None and geocoder("York, England").name == "England"
    assert geocoder("New York, USA").name == "New York City"


def test_a_pandas_column_becomes_a_table_with_the_same_index(geocoder):
    frame = pandas.DataFrame({"town": ["Perth", None, "N/A"], "area": ["Scotland", "Kenya", None]})
    frame.index = [7, 3, 5]
    assert frame.join(geocoder.table(frame["town"]))["country"].fillna("").tolist() == [
        "AU",
        "",
        "",
    ]
    assert geocoder.table(frame)["country"].fillna("").to_dict() == {7: "GB", 3: "KE", 5: ""}
    assert frame["town"].map(pickle.loads(pickle.dumps(geocoder)))[7].name == "Perth"


def test_the_library_writes_what_the_command_does(geocoder):
    records = [{"id": 1, "text": "Lyon"}, {"text": None}, {"text": 75001}]
    written = sh("geotk geocode", records).records
    assert written == list(geocoder.annotate(records))
    assert [record["place"] and record["place"]["name"] for record in written] == [
        "Lyon",
        None,
        None,
    ]


def test_a_table_keeps_its_rows_and_columns():
    Path("in.csv").write_text("Place,Country,cases\nPerth,UK,3\n,Kenya,4\nN/A,,5\n")
    sh("geotk geocode in.csv --parts place,country -o out.csv")
    rows = list(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["cases"], row["place.name"]) for row in rows] == [
        ("3", "Perth"),
        ("4", "Kenya"),
        ("5", ""),
    ]
    assert "Perth" in {value for name, value in rows[0].items() if not name.startswith("place.")}


def test_a_part_that_no_record_has_is_an_error_but_one_record_may_lack_it():
    records = [{"village": "Perth", "country": "UK"}, {"country": "Kenya"}]
    assert len(sh("geotk geocode --parts village,country", records).records) == 2
    done = sh("geotk geocode --parts vilage,country -o out.jsonl", records, status=2)
    assert "'vilage'" in done.err and not Path("out.jsonl").exists()


def test_workers_give_the_same_places_with_their_areas():
    records = [{"text": text} for text in ("Nyala", "Sudan", "El Fasher")] * 2000
    command = f"geotk geocode --areas {EXAMPLES}/sdn_admin2.geojson"
    written = sh(f"{command} -j 2", records).records
    assert written == sh(f"{command} -j 1", records).records
    areas = json.loads((EXAMPLES / "sdn_admin2.geojson").read_text())["features"]
    assert [record["place"]["area"] for record in written[:2]] == [areas[0]["properties"], None]
