import random
from pathlib import Path
from xml.etree import ElementTree

import pytest
from commands import jsonl, sh, texts_of
from pages import document, place
from selenium.webdriver import Keys

LAGOS = place("Lagos", 6.45, 3.39, country="NG", id="geonames:2332459")
KENYA = place("Kenya", 0.5, 38, "country", country="KE")
MALTA = place("Malta", 35.9, 14.4, "country", country="MT")
KAZAN = place("Kazan", 55.8, 49.1, country="RU")
PAULO = place("São Paulo", -23.5, -46.6, country="BR")
UNLISTED = {"lat": None, "lon": None, "confidence": 0.4}
NEWS = [
    document("It was calm. 😂 Floods hit Lagos on Monday. Kenya is dry.", {"Lagos": LAGOS, "Kenya": KENYA}, id="=a", created_at="2024-03-01T10:00:00Z"),
    document("Lagos again, and Malta.", {"Lagos": LAGOS | {"confidence": 0.3}, "Malta": MALTA}, id="b", created_at="Tue Mar 05 10:00:00 +0000 2024"),
    document("Рейсы из Казани отменили.", {"Казани": KAZAN}, "ru", created_at="2024-03-09"),
    document("Chuva em São Paulo e em Qwxz.", {"São Paulo": PAULO, "Qwxz": UNLISTED | {"within": place("Bahia", -12, -42)}}, "pt"),
    document("Rain on Zzyx Street.", {"Zzyx Street": UNLISTED}),
    document("Nothing here.", {}, created_at="2024-03-01"),
]  # fmt: skip


def test_totals_list_and_map_follow_each_filter(report):
    page = report("geotk report", NEWS)

    def shown():
        pins = len(page.all(".pin, .within"))
        return [int(count) for count in page.facts.values()], page.listed, pins

    everything = shown()
    assert (everything[0], everything[2]) == ([6, 5, 8, 5, 2], 4)
    page.set("lang", "ru")
    assert shown() == ([1, 1, 1, 1, 0], {"Kazan": 1}, 1)
    page.press("Clear")
    page.until(lambda: shown() == everything)
    page.set("kind", "country")
    assert shown() == ([6, 2, 2, 2, 0], {"Kenya": 1, "Malta": 1}, 0)
    page.set("kind", "")
    page.set("confidence", 90)
    assert shown()[0] == [6, 4, 5, 5, 0] and page.listed["Lagos"] == 1
    page.set("confidence", 0)
    page.set("to", "2024-03-04")
    assert shown() == ([2, 1, 2, 2, 0], {"Lagos": 1, "Kenya": 1}, 1)
    assert page.texts(".periods title") == ["2024-03-01: 2", "2024-03-05: 2", "2024-03-09: 1"]
    page.point_at(".periods rect:last-child").click().perform()
    assert shown()[1] == {"Kazan": 1}


def test_search_ignores_accents_and_finds_a_name_as_written(report):
    page = report("geotk report", NEWS)
    for typed, found in {"sao paulo": "São Paulo", "КАЗАНИ": "Kazan", "kazan": "Kazan"}.items():
        page.one("[name=search]").clear()
        page.one("[name=search]").send_keys(typed)
        assert page.listed == {found: 1}


def test_the_list_drives_the_map_and_the_map_the_sentences(report):
    page = report("geotk report", NEWS)
    assert page.texts(".sentences li p") == [
        "😂 Floods hit Lagos on Monday.",
        "Lagos again, and Malta.",
    ]
    assert page.texts(".sentences .number") == ["confidence 90%", "confidence 30%"]
    page.point_at(".small-area").click().perform()
    assert page.texts("mark") == ["Malta"] == page.texts("[aria-current] > bdi")
    page.point_at(".areas path").click().perform()
    assert page.texts("mark") == ["Kenya"]
    page.all(".places button")[list(page.listed).index("Kazan")].click()
    assert page.middle("circle.chosen") == pytest.approx(page.middle(".map svg"), abs=2)
    assert page.texts(".labels text") == ["Kazan"] and len(page.all(".pin")) == 1


def test_a_large_pin_is_labelled_and_on_top_and_an_area_looks_different(report):
    suburbs = [
        document(f"In S{n}", {f"S{n}": place(f"S{n}", 6.45, 3.39 + n / 99)}) for n in range(9)
    ]
    page = report("geotk report", NEWS + suburbs)
    radii = [float(pin.get_attribute("r")) for pin in page.all(".pin")]
    assert radii[-1] > max(radii[:-1]) and "Lagos" in page.texts(".labels text")
    dashes = [
        page.one(pin).value_of_css_property("stroke-dasharray") for pin in (".pin", ".within")
    ]
    assert dashes[0] == "none" != dashes[1]
    assert page.texts(".unresolved td") == ["Qwxz", "Bahia", "1", "Zzyx Street", "-", "1"]


def test_the_map_opens_across_the_date_line(report):
    islands = {"Suva": place("Suva", -18, 178), "Apia": place("Apia", -14, -172)}
    page = report("geotk report", [document("Suva, Apia", islands)])
    left_first = sorted(page.all(".labels text"), key=lambda label: page.box(label)["x"])
    assert [label.text for label in left_first] == ["Suva", "Apia"]


def test_marks_are_saved_as_a_file_that_corrects_the_next_run(report):
    parse = "geotk geoparse --fast --lang en --text 'From Oslo to Perth, then Lima.'"
    page = report(f"{parse} | geotk report")
    for entry in page.all(".places button"):
        entry.click()
        page.press("Wrong")
    _, perth, lima = page.all(".corrections input")
    perth.send_keys("Scotland")
    assert perth.get_property("validationMessage")
    perth.clear()
    perth.send_keys("geonames:2640358")
    lima.send_keys("40.74, -84.1")
    Path("fixes.csv").write_text(page.saved("Save corrections", "corrections.csv"))
    (record,) = sh(f"{parse} --corrections fixes.csv").records
    assert texts_of(record) == ["Perth", "Lima"]
    assert [found["country"] for found in record["places"]] == ["GB", "US"]


def test_the_filtered_rows_and_the_map_are_saved(report):
    page = report("geotk report", NEWS)
    page.set("search", "lagos")
    first, second = page.saved_rows()
    assert (first["id"], first["date"], first["lat"], first["place_id"]) == (
        "'=a",
        "2024-03-01",
        "6.45",
        LAGOS["id"],
    )
    assert (second["confidence"], second["sentence"]) == ("0.3", "Lagos again, and Malta.")
    picture = ElementTree.fromstring(page.saved("Save SVG", "map.svg"))
    assert "Lagos" in [text.text for text in picture.iterfind(".//{*}text")]


@pytest.mark.parametrize(
    ("text", "lang", "direction"),
    [
        ("RT @someone_or_other: انفجار في Port Au Prince", "ar", "rtl"),
        ("Port Au Prince تغرق اليوم", "und", "rtl"),
        ("Port Au Prince הוצפה", "he", "rtl"),
        ("A blast in Port Au Prince (بور) today", "en", "ltr"),
    ],
)
def test_a_sentence_keeps_its_order_around_a_latin_name(report, text, lang, direction):
    page = report("geotk report", [document(text, {"Port Au Prince": LAGOS}, lang)])
    assert page.one(".sentences li p").value_of_css_property("direction") == direction


def test_geocode_s_places_and_each_file_can_be_explored(report):
    Path("a.jsonl").write_text(jsonl(NEWS))
    Path("b.jsonl").write_text(
        jsonl([{"text": "lagos, ng", "place": LAGOS}, {"text": "N/A", "place": None, "note": ""}])
    )
    page = report("geotk report a.jsonl b.jsonl")
    page.set("run", "b.jsonl")
    assert page.listed == {"Lagos": 1, "N/A": 1} and page.texts("mark") == ["lagos, ng"]
    page.one("[name=search]").send_keys("n/a", Keys.ENTER)
    assert page.texts("mark") == ["N/A"]


def test_many_records_are_all_counted_and_sentences_are_sampled_from_start_to_end(report):
    rng = random.Random(0)
    towns = [place(f"T{n}", rng.uniform(-50, 60), rng.uniform(-180, 180)) for n in range(3000)]
    named = (towns[n // 2 % 3000] if n % 2 else LAGOS for n in range(60_000))
    records = [
        document("In it.", {"it": town}, id=n, created_at=f"{2000 + n // 3000}-01-01")
        for n, town in enumerate(named)
    ]
    page = report("geotk report", records)
    assert (page.facts["mentions"], page.facts["places"]) == ("60,000", "3,001")
    assert len(page.all(".pin")) == 300 and page.one(".dots").get_attribute("d").count("M") > 1500
    page.set("search", "lagos")
    page.set("from", "2010-01-01")
    assert page.texts(".sentences li") and "15,000, of which" in page.texts(".sentences > p")[0]
    assert [int(row["id"]) for row in page.saved_rows()] == list(range(30_000, 60_000, 2))
