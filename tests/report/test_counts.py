import json
from pathlib import Path

import pytest
from commands import EXAMPLES, jsonl, sh

REPORTS = [
    {"lang": "en", "text": f"Floods in {town} today.", "created_at": day}
    for town, day in [("Nyala", "2024-03-05"), ("Nyala", "2024-03-13"), ("Omdurman", "2024-03-14")]
]


def district(code, west, east):
    ring = [[west, 10], [east, 10], [east, 18], [west, 18], [west, 10]]
    geometry = {"type": "Polygon", "coordinates": [ring]}
    return {"type": "Feature", "properties": {"pcode": code}, "geometry": geometry}


@pytest.mark.parametrize("by", ["area.pcode", "region"])
def test_areas_are_shaded_and_follow_the_timeline(report, by):
    districts = [district("W", 22, 28), district("E", 28, 34), district("X", 34, 36)]
    Path("a.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": districts}))
    counts = f"geotk geoparse --fast --areas a.geojson | geotk count --by {by} --per week"
    page = report(f"{counts} | geotk report --areas a.geojson", REPORTS)

    def fills():
        return [area.get_attribute("fill") for area in page.all(".areas path")]

    assert len(set(fills())) == 2 and len(page.table("Counts")) == 3
    assert page.texts(".periods title") == ["2024-03-04: 1", "2024-03-11: 2"]
    page.point_at(".areas path").perform()
    assert "documents: 2" in page.texts(".tip")[0]
    page.set("to", "2024-03-10")
    assert len(fills()) == 1


def test_places_are_pinned_and_two_counts_are_not_added_up(report):
    lines = sh(
        "geotk geoparse --fast | geotk count --by place", [*REPORTS, {"text": "No."}]
    ).records
    page = report("geotk report", lines * 2)
    assert page.texts("h3")[:2] == ["Map: stdin, run 1", "Map: stdin, run 2"]
    assert len(page.all(".pin")) == 4 and len(page.table("Counts: stdin, run 1")) == 3


def test_estimates_are_shown_with_their_intervals(report, example):
    predict = f"geotk predict --model {example}/blend.geotk {EXAMPLES}/posts.jsonl"
    lines = sh(f"{predict} | geotk count --by country").records
    page, top = report("geotk report", lines), lines[0]
    assert page.texts(".bars > bdi")[0] == top["name"] and page.all(".areas path")
    assert (
        page.texts(".bars > .number")[0]
        == f"{top['users']:.0f} ({top['low']:.0f} to {top['high']:.0f})"
    )
    bar, interval = page.box(page.one(".bar")), page.box(page.one(".interval"))
    assert interval["left"] < bar["right"] <= interval["right"]


def test_areas_that_lack_the_field_are_refused():
    Path("a.geojson").write_text(json.dumps(district("W", 22, 28)))
    Path("counts").write_text(jsonl([{"area.name": "W", "documents": 1, "mentions": 1}]))
    assert 'no field "name"' in sh("geotk report counts --areas a.geojson -o r.html", status=2).err
