"""Maps of where users were placed, and how well."""

from collections import Counter
from collections.abc import Iterable

from geotk.count.documents import country_name
from geotk.gazetteer.city import City, Level, city_of
from geotk.records import Record
from geotk.report.parts import Map, Mark

PLURALS: dict[Level, str] = {"city": "cities", "region": "regions", "country": "countries"}
_MAX_LINES = 1000


def _is_country(area: City) -> bool:
    return area.id == area.country


def name_of(area: City) -> str:
    if _is_country(area):
        return country_name(area.country) or area.id
    return ", ".join(dict.fromkeys(filter(None, (area.name or area.id, area.region, area.country))))


def _mark(area: City, count: float, share: float | None = None, about: str = "") -> Mark:
    name, _, rest = name_of(area).partition(", ")
    outline = area.id if _is_country(area) else None
    about = "; ".join(filter(None, (rest, about)))
    return Mark(name, count, (area.lat, area.lon), outline, share, about)


def accuracy(title: str, lines: Iterable[Record]) -> Map:
    """From the lines of `evaluate --per-city`."""
    homes = [(city, line) for line in lines if line.get("n") and (city := city_of(line))]
    marks = []
    for home, line in homes:
        share = round(float(line.get("recall") or 0), 3)
        marks.append(_mark(home, abs(line["n"]), share, f"placed here: {share:.0%}"))
    note = "Colour is the share of the users who live there that were placed there."
    return Map(title, marks, "users", note)


def errors(title: str, confusions: Counter[tuple[City, City]]) -> Map:
    placed: Counter[City] = Counter()
    for (_, predicted), count in confusions.items():
        placed[predicted] += count
    lines = [
        ((home.lat, home.lon), (predicted.lat, predicted.lon), count)
        for (home, predicted), count in confusions.most_common(_MAX_LINES)
    ]
    note = "Each line runs from a home to what was predicted in its place, which is marked."
    if len(lines) < len(confusions):
        note += f" The lines are the commonest {len(lines):,} of {len(confusions):,}."
    marks = [_mark(area, count) for area, count in placed.items()]
    return Map(title, marks, "users wrongly placed here", note, lines=lines)


def homes(title: str, placed: Counter[City]) -> Map:
    return Map(title, [_mark(area, count) for area, count in placed.items()], "users")
