"""How fast a report on many records is made, opens and filters: report.py FOLDER [RECORDS]."""

import statistics
import sys
from contextlib import chdir
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import orjson
from running import header, row
from timing import timed

from geotk.gazetteer.lookup import load_gazetteer
from geotk.gazetteer.place import place_fields
from geotk.library.environment import this_host

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))

from browser import PROGRAMS, opened, show

PLACES = 20_000
LANGS = ("en",) * 6 + ("es", "es", "fr", "pt")
# Milliseconds from a change of one filter until the frame that shows it has been painted.
FILTER = """
const [name, value, done] = arguments;
const field = document.querySelector(`figure [name="${name}"]`);
field.dispatchEvent(new Event("focus"));
requestAnimationFrame(() => setTimeout(() => {
  const began = performance.now();
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  requestAnimationFrame(() => setTimeout(() => done(performance.now() - began)));
}));
"""
# Milliseconds from the start of loading until the frame with everything in it has been painted.
OPENED = "return Number(document.body.dataset.drawn)"
CHANGES = {
    "lang": "es",
    "kind": "city",
    "confidence": "50",
    "from": "2024-06-01",
    "search": "sa",
}


def generate(path: Path, count: int) -> None:
    """Posts over a year that name one or two places each, a few of them often and most seldom."""
    gazetteer, random = load_gazetteer(this_host()), np.random.default_rng(0)
    cities = sorted(gazetteer.cities(5000), key=lambda city: -city.population)[:PLACES]
    countries = filter(None, map(gazetteer.area, sorted({city.country or "" for city in cities})))
    places = [place_fields(place) for place in (*cities[:50], *countries, *cities[50:])]
    weights = 1 / np.arange(1, len(places) + 1)
    named = random.choice(len(places), (count, 2), p=weights / weights.sum()).tolist()
    draws = random.integers(0, 10**18, count).tolist()
    with path.open("wb") as file:
        for pair, draw in zip(named, draws, strict=True):
            text, found = "Heavy rain has closed the roads and schools this morning in", []
            for place in (places[number] for number in pair[: 1 + draw // 10 % 2]):
                text += f" {place['name']},"
                span = {"start": len(text) - 1 - len(place["name"]), "end": len(text) - 1}
                found.append(span | place | {"confidence": draw // 1000 % 1000 / 1000})
            day = date(2024, 1, 1) + timedelta(draw % 366)
            record = {"id": str(draw), "lang": LANGS[draw // 100 % 10], "created_at": day}
            file.write(orjson.dumps(record | {"text": text, "places": found}) + b"\n")


def measure(name: str) -> None:
    with opened(name, ".") as browser:
        openings = []
        for _ in range(3):
            show(browser, "report.html")
            openings.append(browser.execute_script(OPENED))
        changes = [
            browser.execute_async_script(FILTER, field, value)
            for _ in range(3)
            for field, chosen in CHANGES.items()
            for value in (chosen, "0" if field == "confidence" else "")
        ]
    times = statistics.median(openings), max(openings), statistics.median(changes), max(changes)
    row(name, *(f"{milliseconds:,.0f}" for milliseconds in times))


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    with chdir(sys.argv[1]):
        generate(Path("places.jsonl"), int(sys.argv[2]) if sys.argv[2:] else 1_000_000)
        timing = timed("geotk report -q places.jsonl -o report.html")
        header("Seconds to make", "Peak MB", "Page MB")
        size = Path("report.html").stat().st_size / 1e6
        row(f"{timing.seconds:.1f}", f"{timing.peak_mb:,.0f}", f"{size:.1f}")
        header("Browser", "Opening, median ms", "Slowest", "Filtering, median ms", "Slowest")
        for name in PROGRAMS:
            measure(name)
