import csv
import json
from pathlib import Path

import pytest
from commands import sh

SUDAN = {
    "name": "Sudan",
    "kind": "country",
    "country": "SD",
    "lat": 15.0,
    "lon": 30.0,
    "area": None,
}
DARFUR = SUDAN | {"name": "South Darfur", "kind": "province", "region": "South Darfur", "lat": 11.5}
NYALA = DARFUR | {"name": "Nyala", "kind": "city", "county": "Nyala North", "lat": 12.0}
NYALA |= {"area": {"pcode": "SD01"}}
UNLISTED = dict.fromkeys(NYALA) | {"text": "Umm Zabad", "within": None}
DOCUMENTS = [
    {"created_at": "2024-03-05", "places": [NYALA, NYALA, SUDAN]},
    {"created_at": "10 March 2024", "places": [UNLISTED | {"within": NYALA}]},
    {"created_at": "2024-03-11", "places": [DARFUR, UNLISTED]},
    {"created_at": "2024-03-11", "places": []},
    {"created_at": "soon", "place": NYALA},
    {"place": None},
]


def counted(by, records=DOCUMENTS, options=""):
    lines = sh(f"geotk count --by {by} {options}", records).records
    names = (by, "period", "documents", "mentions")
    return [tuple(line[name] for name in names if name in line) for line in lines]


@pytest.mark.parametrize(
    ("by", "lines"),
    [
        ("country", [("SD", 4, 6), (None, 3, 1)]),
        ("region", [("South Darfur", 4, 5), (None, 4, 2)]),
        ("county", [("Nyala North", 3, 4), (None, 4, 3)]),
        ("area.pcode", [("SD01", 3, 4), (None, 4, 3)]),
        ("place", [("Nyala", 3, 4), ("South Darfur", 1, 1), ("Sudan", 1, 1), (None, 3, 1)]),
    ],
)
def test_a_document_counts_once_in_a_group_and_every_mention_somewhere(by, lines):
    assert counted(by) == lines


def test_periods_come_in_order_and_the_undated_last():
    assert counted("country", options="--per week") == [
        ("SD", "2024-03-04", 2, 4),
        ("SD", "2024-03-11", 1, 1),
        (None, "2024-03-11", 2, 1),
        ("SD", None, 1, 1),
        (None, None, 1, 0),
    ]


def test_namesakes_are_counted_apart():
    punjabs = [{"place": NYALA | {"region": "Punjab", "country": code}} for code in ("IN", "PK")]
    lines = sh("geotk count --by region", punjabs).records
    assert [(line["region"], line["country"]) for line in lines] == [
        ("Punjab", "IN"),
        ("Punjab", "PK"),
    ]


def test_a_country_does_not_count_for_the_county_at_its_centre():
    assert counted("county", [{"place": SUDAN | {"county": "Bara"}}]) == [(None, 1, 1)]


def test_an_ambiguous_date_is_rejected_with_its_line_and_remedy():
    records = [{"created_at": day, "place": NYALA} for day in ("2024-03-05", "03/04/2024")]
    done = sh("geotk count --per month", records, status=3)
    assert ':2: the date "03/04/2024" is ambiguous' in done.err and "--date-order" in done.err
    assert [line["documents"] for line in done.records] == [1]
    assert len(counted("country", records, "--per month --date-order dmy")) == 2


def test_workers_give_the_same_lines():
    assert counted("place", DOCUMENTS * 2000, "-j 2") == counted("place", DOCUMENTS * 2000, "-j 1")


def test_counts_are_written_as_tables_and_maps():
    sh("geotk count --by area.pcode -o counts.csv", DOCUMENTS)
    rows = list(csv.DictReader(Path("counts.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["area.pcode"], row["documents"]) for row in rows] == [("SD01", "3"), ("", "4")]
    features = json.loads(sh("geotk count --by county --format geojson", DOCUMENTS).out)["features"]
    assert [f["geometry"] and f["geometry"]["coordinates"] for f in features] == [[30, 12], None]
    assert sh("geotk count --format table", DOCUMENTS).out.split()[-4:] == [
        "3",
        "1",
        "no",
        "country",
    ]


@pytest.mark.parametrize(
    ("options", "records", "status", "cause"),
    [
        ("--by continent", DOCUMENTS, 2, "area.FIELD"),
        ("--by area.code", DOCUMENTS, 2, "fields are pcode"),
        ("--by area.code", [{"place": {"lat": 1, "lon": 2}}], 2, "--areas"),
        ("--per day --time-zone Mars", DOCUMENTS, 2, "--time-zone"),
        ("", [{"text": "Nyala"}], 3, "nothing to count"),
        ("", [{"place": "Nyala"}], 3, "geocode"),
        ("", [{"place": {"country": ["SD"]}}], 3, "must be a name"),
        ("", [{"predicted": None}], 3, "geotk predict"),
        ("--by county", [{"predicted": None, "chances": None}], 2, "country, region or city"),
        ("", [{"place": None}, {"predicted": None, "chances": None}], 1, "mix"),
    ],
)
def test_what_cannot_be_counted_is_refused_with_the_cause(options, records, status, cause):
    assert cause in sh(f"geotk count {options}", records, status=status).err
