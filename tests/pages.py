"""A report as its reader meets it, and records to make one of."""

import csv
import io

from browser import show
from commands import sh
from selenium.webdriver import ActionChains
from selenium.webdriver.support.wait import WebDriverWait


def place(name, lat, lon, kind="city", **fields):
    return {"name": name, "kind": kind, "lat": lat, "lon": lon, "confidence": 0.9} | fields


def document(text, places, lang="en", **fields):
    """`places` has each name as it is written in the text, and its fields."""
    spans = {written: text.index(written) for written in places}
    found = [{"start": at, "end": at + len(name)} | places[name] for name, at in spans.items()]
    return {"lang": lang, "text": text, "places": found} | fields


class Page:
    def __init__(self, browser, script, records=(), **size):
        self.browser = browser
        sh(f"{script} -o report.html", records)
        show(browser, "report.html", **size)

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def one(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.browser.execute_script(script, selector)

    def box(self, element):
        return self.browser.execute_script("return arguments[0].getBoundingClientRect()", element)

    def middle(self, selector):
        box = self.box(self.one(selector))
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def set(self, name, value):
        """Give a filter a value, as typing or choosing it does."""
        self.browser.execute_script(
            "const [field, value] = arguments; field.value = value;"
            "field.dispatchEvent(new Event('input', {bubbles: true}))",
            self.one(f"figure [name={name}]"),
            value,
        )

    def press(self, label):
        self.browser.find_element("xpath", f"//button[normalize-space() = '{label}']").click()

    def point_at(self, selector):
        element = self.one(selector)
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        return ActionChains(self.browser, duration=0).move_to_element(element)

    def until(self, condition):
        return WebDriverWait(self.browser, 30, poll_frequency=0.05).until(lambda _: condition())

    @property
    def facts(self):
        return dict(zip(self.texts(".facts dt"), self.texts(".facts dd"), strict=True))

    @property
    def listed(self):
        names, counts = self.texts(".places button > bdi"), self.texts(".places .number")
        return dict(zip(names, map(int, counts), strict=True))

    def figure(self, title):
        return self.browser.find_element("xpath", f"//figure[h3 = '{title}']")

    def table(self, title):
        script = "return [...arguments[0].querySelectorAll('tr')].map((row) => [...row.cells].map((cell) => cell.textContent))"
        names, *rows = self.browser.execute_script(script, self.figure(title))
        return [dict(zip(names, row, strict=True)) for row in rows]

    def saved(self, label, name):
        """The text of the file that a button saves."""
        file = self.browser.downloads / name
        file.unlink(missing_ok=True)
        self.press(label)
        self.until(lambda: file.exists() and file.stat().st_size)
        return file.read_bytes().decode()

    def saved_rows(self):
        text = self.saved("Save rows as CSV", "places.csv").removeprefix("\ufeff")
        return list(csv.DictReader(io.StringIO(text, newline="")))
