"""What holds for every part of a report."""

from pathlib import Path

from commands import sh
from pages import document, place
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin

HOSTILE = "</script><img src=x onerror='document.title=1'><a href=\"//x.invalid\">&amp;<!-- {{7*7}}"


def of_every_kind(name):
    city = {"id": "1", "name": name, "lat": 1, "lon": 2}
    return [
        document(
            f"{name} \ud83d", {name: place(name, 1, 2, region=name)}, id=name, created_at=1.7e9
        ),
        document(name, {name: place(name, 9, 9, name)}, "fr"),
        document(name, {name: {}}),
        {"user": name, "city": city, "predicted": city | {"id": "2", "lat": 3}},
        {"group": name, "f1": 1.0, "acc_25": 0.1, "acc_161": 0.5, name: 1, "signature": name},
        {"table": "figure1", "title": name, "lang": name, "cumulative_share": [1]},
        {"county": name, "lat": 1, "lon": 2, "users": 5.5, "low": 4, "high": 7, "note": name},
    ]


def view(page):
    return page.one(".map svg > g").get_attribute("transform")


def test_users_text_stays_text(report):
    page = report("geotk report --title '<b>Q&A'", of_every_kind(HOSTILE))
    page.press("Wrong")
    page.point_at(".pin").perform()
    assert page.browser.title == "<b>Q&A" and page.all("img, b, a") == []
    assert page.texts("mark") == [HOSTILE] and page.texts("td").count(HOSTILE) >= 4
    assert HOSTILE in page.texts(".tip")[0] and HOSTILE in page.texts(".key li")[-1]


def test_nothing_is_wider_than_a_phone(report):
    page = report("geotk report", of_every_kind("Llanfairpwllgwyngyll" * 4), width=375, height=667)
    page.press("Wrong")
    widths = "return [innerWidth, document.documentElement.scrollWidth]"
    window, content = page.browser.execute_script(widths)
    assert content <= window == 375 and page.box(page.one(".map svg"))["width"] > 330


def test_the_keyboard_reaches_everything_and_shows_where_it_is(report):
    page = report("geotk report", of_every_kind("Oslo"))
    browser, reached = page.browser, []

    def press(*keys):
        ActionChains(browser).send_keys(*keys).perform()
        return browser.switch_to.active_element

    controls = [e for e in page.all("button, input, select, [tabindex]") if e.is_displayed()]
    while len(reached) < 200 and controls[-1] not in reached:
        reached.append(press(Keys.TAB))
        if reached[-1].get_attribute("type") != "date":  # Its own parts show the focus.
            assert reached[-1].value_of_css_property("outline-style") == "solid"
    assert [e for e in controls if e not in reached] == page.all(".places button")[1:]
    browser.execute_script("arguments[0].focus()", page.one(".map svg"))
    for key in ("+", Keys.ARROW_LEFT):
        before = view(page)
        press(key)
        page.until(lambda before=before: view(page) != before)
    browser.execute_script("arguments[0].focus()", page.one(".places button"))
    assert press(Keys.ARROW_DOWN) == page.all(".places button")[1] == page.one("[aria-current]")
    browser.execute_script("arguments[0].focus()", page.all(".places button")[1])
    assert press(Keys.TAB, Keys.ENTER).get_attribute("aria-pressed") == "true"


def test_the_wheel_scrolls_the_page_and_zooms_only_with_control(report):
    page = report("geotk report", of_every_kind("Oslo"))
    before, origin = view(page), ScrollOrigin.from_element(page.one(".map svg"))
    ActionChains(page.browser).scroll_from_origin(origin, 0, 120).perform()
    page.until(lambda: page.browser.execute_script("return scrollY") > 0)
    assert view(page) == before
    zoom = ActionChains(page.browser).key_down(Keys.CONTROL).scroll_from_origin(origin, 0, -120)
    zoom.key_up(Keys.CONTROL).perform()
    page.until(lambda: view(page) != before)


def test_one_finger_leaves_the_map_alone_and_the_mouse_drags_it(report):
    page = report("geotk report", of_every_kind("Oslo"))
    before, surface = view(page), page.one(".map svg")
    finger = ActionBuilder(page.browser, mouse=PointerInput("touch", "finger"))
    finger.pointer_action.move_to(surface).pointer_down().move_by(40, -80).pointer_up()
    finger.perform()
    assert view(page) == before and surface.value_of_css_property("touch-action") == "pan-y"
    page.point_at(".map svg").click_and_hold().move_by_offset(40, 40).release().perform()
    page.until(lambda: view(page) != before)


def test_other_input_is_refused_with_its_cause():
    assert "nothing to report" in sh("geotk report -o report.html", status=1).err
    sound = document("In Oslo", {"Oslo": place("Oslo", 60, 11)})
    records = [{"text": "raw"}, sound | {"places": [{"start": 0, "end": 1, "name": []}]}, sound]
    done = sh("geotk report -o report.html", records, status=3)
    assert "<stdin>:1: not a result" in done.err and "<stdin>:2: a place's name" in done.err
    assert "Oslo" in Path("report.html").read_text()
