from pathlib import Path

from commands import EXAMPLES, jsonl, sh


def city(name, lat, lon, country):
    return {"id": name, "name": name, "region": None, "country": country, "lat": lat, "lon": lon}


OSLO, LIMA, ROME = (
    city("Oslo", 60, 11, "NO"),
    city("Lima", -12, -77, "PE"),
    city("Rome", 42, 12, "IT"),
)
HOMES = [OSLO] * 5 + [LIMA] * 3 + [ROME] * 2


def run(guesses):
    pairs = enumerate(zip(HOMES, guesses, strict=True))
    return [{"user": f"u{n}", "city": home, "predicted": guess} for n, (home, guess) in pairs]


GOOD, POOR = run([*HOMES[:8], OSLO, None]), run([LIMA] * 10)


def test_scores_are_evaluate_s_and_stand_beside_the_baseline(report, example):
    sh(f"geotk predict --model {example}/nb.geotk {example}/users.jsonl > predicted")
    (line,) = sh("geotk evaluate --averaging macro predicted").records
    page = report("geotk report predicted")
    scores = {row["measure"]: row for row in page.table("Scores")}
    assert page.facts["scored"] == str(line["n"])
    assert scores["macro_f1"]["this model"] == f"{line['f1']:.3f}"
    assert scores["acc"]["majority baseline"] == f"{line['baseline_acc']:.3f}"
    page = report(f"geotk predict --model {example}/nb.geotk {EXAMPLES}/posts.jsonl | geotk report")
    assert page.texts("h3") == ["Predicted homes", "Predicted cities"]


def test_two_runs_are_side_by_side_and_named(report):
    Path("good").write_text(jsonl(GOOD))
    Path("poor").write_text(jsonl(POOR))
    page = report(f"geotk report {Path.cwd()}/good poor")
    acc = {"measure": "acc", "good": "0.800", "poor": "0.300", "majority baseline": "0.500"}
    assert page.table("Scores")[0] == acc
    left, right = (page.box(page.figure(f"Accuracy per city: {name}")) for name in ("good", "poor"))
    assert left["y"] == right["y"] and left["right"] < right["x"]
    page = report("cat good poor | geotk report")
    assert [row["run"] for row in page.table("Runs")] == ["stdin, run 1", "stdin, run 2"]
    assert report("geotk report", GOOD + GOOD[:1]).facts["users"] == "11"
    page = report("(geotk evaluate good; geotk evaluate poor) | geotk report")
    assert page.texts(".bars > bdi")[:3] == ["stdin, run 1", "stdin, run 2", "majority baseline"]
    assert page.texts(".bars > .number")[:3] == ["0.800", "0.300", "0.500"]


def test_cities_sort_and_confusions_are_listed(report):
    page = report("geotk report", POOR)

    def sorted_by(column):
        page.figure("Cities").find_element("xpath", f".//th/button[. = '{column}']").click()
        return [row["city"][:4] for row in page.table("Cities")]

    assert sorted_by("city") == ["Lima", "Oslo", "Rome"]
    assert sorted_by("users") == ["Oslo", "Lima", "Rome"] == sorted_by("users")[::-1]
    confusions = [list(row.values())[:3] for row in page.table("Commonest confusions")]
    assert confusions == [["Oslo, NO", "Lima, PE", "5"], ["Rome, IT", "Lima, PE", "2"]]


def test_everyone_wrongly_placed_is_counted_though_not_every_line_is_drawn(report):
    homes = [city(f"T{n}", n / 30, 20, "XX") for n in range(1200)]
    page = report("geotk report", [{"city": home, "predicted": LIMA} for home in homes])
    page.point_at("figure:has(.lines path) .pin").perform()
    assert "wrongly placed here: 1,200" in page.texts("figure:has(.lines path) .tip")[0]


def test_countries_are_called_countries(report):
    def country(guess):
        return guess and guess | {
            "id": guess["country"],
            "name": guess["country"],
            "level": "country",
        }

    page = report(
        "geotk report", [user | {"predicted": country(user["predicted"])} for user in GOOD]
    )
    assert [row["country"] for row in page.table("Countries")] == ["Norway", "Peru", "Italy"]
    assert "In the right country" in page.texts("h4") and "cit" not in page.one("main").text.lower()


def test_evaluate_s_and_study_s_lines_are_drawn(report):
    Path("good").write_text(jsonl(GOOD))
    page = report(
        "(geotk evaluate --within 25,500 good; geotk evaluate --per-city good) | geotk report"
    )
    assert {"Accuracy against distance", "Accuracy on the map", "Cities"} < {*page.texts("h3")}
    columns = list(page.table("Scores")[0])
    assert columns[columns.index("acc") + 1] == "baseline_acc"
    study = f"geotk study {EXAMPLES}/posts.jsonl --min-users 20 --min-city-words 10 --samples 1"
    page = report(f"{study} | geotk report")
    titles = {title.partition(":")[0] for title in page.texts("h3")}
    assert {"Figure 1", *(f"Table {number}" for number in range(1, 9))} <= titles
    assert len(page.all(".curves polyline")) >= 2
