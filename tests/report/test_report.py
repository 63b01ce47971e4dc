"""Reports, opened in headless Chromium."""

import json
import random
from pathlib import Path

import pytest
from browser import chromium, show
from commands import EXAMPLES, needs, sh
from selenium.webdriver import ActionChains
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin

pytestmark = needs("chromium", "chromedriver")

HOSTILE = "</script><img src=x onerror='document.title=1'><a href=\"//x.invalid\">&amp;<!-- {{7*7}}"


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


class Page:
    def __init__(self, browser, script, records=()):
        self.browser = browser
        sh(f"{script} -o report.html", records)
        assert show(browser, "report.html") == []

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def texts(self, selector):
        return [element.get_attribute("textContent") for element in self.all(selector)]

    @property
    def facts(self):
        return dict(zip(self.texts(".facts dt"), self.texts(".facts dd"), strict=True))

    def traces(self, figure=0):
        return json.loads(self.texts("figure script")[figure])["traces"]


def document(text, written, id="d", lang="en", **place):
    start = text.index(written)
    found = {
        "text": written,
        "start": start,
        "end": start + len(written),
        "name": written,
        "kind": "city",
    }
    return {"id": id, "lang": lang, "text": text, "places": [found | place]}


def test_countries_are_shaded_cities_pinned_and_the_rest_counted(browser):
    text = "It was calm. 😂 Floods hit Lagos on Monday. More rain fell across Kenya and on Qwxz Street."
    page = Page(browser, f"geotk geoparse --fast --lang en --text '{text}' | geotk report")
    _, shaded, pinned = page.traces()
    assert (shaded["locations"], len(pinned["lat"])) == (["KE"], 1)
    assert (page.facts["mentions"], page.facts["unresolved mentions"]) == ("3", "1")
    assert page.texts("td") == ["Qwxz Street", "1"] and len(page.all(".choroplethlocation")) > 200
    (pin,) = page.all(".scattergeo .point")
    ActionChains(browser).move_to_element(pin).pause(0.3).click().perform()
    assert page.texts(".sources li p") == ["😂 Floods hit Lagos on Monday."]
    assert page.texts("mark") == ["Lagos"]
    page.all("input")[0].send_keys("ken")
    (kenya,) = page.all(".places button")
    kenya.click()
    assert page.texts("mark") == ["Kenya"]

    def zoom():
        return browser.execute_script(
            "return document.querySelector('.plot')._fullLayout.geo.projection.scale"
        )

    before = zoom()
    ActionChains(browser).scroll_from_origin(ScrollOrigin.from_element(pin), 0, -300).pause(
        0.5
    ).perform()
    assert zoom() > 1.2 * before


def test_right_to_left_sentences_are_set_so_even_after_a_handle(browser):
    beirut = {"lat": 33.9, "lon": 35.5, "name": "Beirut"}
    records = [
        document("RT @someone_or_other: انفجار كبير في بيروت اليوم", "بيروت", lang="ar", **beirut),
        document("A blast in Beirut (بيروت) today", "Beirut", **beirut),
    ]
    page = Page(browser, "geotk report", records)
    assert [p.value_of_css_property("direction") for p in page.all(".sources li p")] == [
        "rtl",
        "ltr",
    ]


def test_users_text_stays_text(browser):
    city = {"id": "1", "name": HOSTILE, "lat": 1, "lon": 2}
    records = [
        document(f"{HOSTILE} \ud83d", HOSTILE, HOSTILE, lat=1, lon=2, region=HOSTILE),
        document(HOSTILE, HOSTILE),
        {"user": HOSTILE, "city": city, "predicted": city | {"id": "2", "lat": 3}},
        {"group": HOSTILE, "precision": 1.0, "acc_161": 0.5, HOSTILE: 1, "signature": HOSTILE},
        {"table": "figure1", "title": HOSTILE, "lang": HOSTILE, "cumulative_share": [1]},
    ]
    page = Page(browser, "geotk report --title '<b>Q&A'", records)
    ActionChains(browser).move_to_element(page.all(".scattergeo .point")[0]).pause(0.5).perform()
    assert browser.title == "<b>Q&A" and page.all("img, b, a") == []
    assert page.texts("mark") == [HOSTILE] and page.texts("td").count(HOSTILE) >= 4
    assert HOSTILE in page.texts(".hovertext")[0] and HOSTILE in page.texts(".legendtext")


def test_predictions_get_maps_a_curve_and_evaluate_s_figures(browser, example):
    sh(f"geotk predict --model {example}/nb.geotk {example}/users.jsonl > predicted")
    (line,) = sh("geotk evaluate --averaging micro predicted").records
    page = Page(browser, "geotk report predicted")
    assert page.texts("h3")[:4] == [
        "Accuracy per city",
        "Error lines",
        "Accuracy against distance",
        "Accuracy by size of city",
    ]
    assert (page.facts["scored"], page.facts["in the right city"]) == (
        str(line["n"]),
        f"{line['acc']:.1%}",
    )
    assert len(page.traces(0)[1]["lat"]) == line["n_cities"] and page.all(".scattergeo .js-line")
    assert page.traces(2)[0]["y"][0] == pytest.approx(line["acc"], abs=1e-3)
    scores = (
        "(geotk evaluate --by lang --within 25,500 predicted; geotk evaluate --per-city predicted)"
    )
    page = Page(browser, f"{scores} | geotk report")
    assert page.texts("h3") == [
        "By group",
        "Accuracy against distance",
        "Accuracy per city",
        "Scores",
        "Cities",
    ]
    page = Page(
        browser, f"geotk predict --model {example}/nb.geotk {EXAMPLES}/posts.jsonl | geotk report"
    )
    assert page.texts("h3") == ["Predicted homes", "Predicted cities"]


def test_a_study_gets_the_paper_s_tables_and_figure(browser):
    study = f"geotk study {EXAMPLES}/posts.jsonl --min-users 20 --min-city-words 10 --samples 1"
    page = Page(browser, f"{study} | geotk report")
    titles = {title.partition(":")[0] for title in page.texts("h3")}
    assert {"Figure 1", *(f"Table {number}" for number in range(1, 9))} <= titles
    assert len(page.all(".scatterlayer .trace")) >= 2


def test_many_records_are_aggregated_and_none_goes_uncounted(browser):
    rng = random.Random(0)
    points = [{"lat": rng.uniform(-50, 60), "lon": rng.uniform(-180, 180)} for _ in range(9000)]
    records = [
        document(f"Item {n} is of Town{n % 9000}.", f"Town{n % 9000}", **points[n % 9000])
        for n in range(60_000)
    ]
    page = Page(browser, "geotk report", records)
    _, cells, pins = page.traces()
    counted = [
        int(text.rpartition(" ")[2]) for trace in (cells, pins) for text in trace["hovertext"]
    ]
    assert (page.facts["mentions"], page.facts["places"], sum(counted)) == (
        "60,000",
        "9,000",
        60_000,
    )
    assert len(counted) < 6500 and Path("report.html").stat().st_size < 8e6


def test_other_input_is_refused_with_its_cause():
    assert "nothing to report" in sh("geotk report -o report.html", status=1).err
    done = sh(
        "geotk report -o report.html", [{"text": "raw"}, document("In Oslo", "Oslo")], status=3
    )
    assert "<stdin>:1: not a result" in done.err and "Oslo" in Path("report.html").read_text()
