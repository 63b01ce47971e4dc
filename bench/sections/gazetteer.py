"""The gazetteer alone, with no recogniser."""

from collections import Counter
from pathlib import Path

from running import header, read, row

from geotk.gazetteer.distance import NEAR_KM, distance_km
from geotk.gazetteer.lookup import load_embedded
from geotk.gazetteer.matching import candidates
from geotk.gazetteer.place import Kind
from geotk.library.environment import this_host
from geotk.text.language_codes import language_code


def codes(data: Path) -> None:
    """Against GeoNames' own table of codes, which the build does not read."""
    gazetteer = load_embedded(this_host())
    lines = (data / "geonames/admin1CodesASCII.txt").read_text("utf-8").splitlines()
    listed = {int(cells[3]): cells[0] for cells in (line.split("\t") for line in lines)}
    provinces = [place for place in gazetteer.places(Kind.PROVINCE) if place.geonameid in listed]
    wrong = [place for place in provinces if place.province_code != listed[place.geonameid]]
    large = gazetteer.cities(100_001)
    header("Provinces in both", "With another code", "Towns of over 100,000", "With a region_code")
    coded = sum(bool(town.region_code) for town in large) / len(large)
    row(len(provinces), len(wrong), len(large), coded)


def names(data: Path) -> None:
    """Gold spans with coordinates: whether any candidate, and the first, is within 161 km."""
    gazetteer = load_embedded(this_host())
    header("Corpus", "Spans", "Some candidate", "The first", "Matched by sound", "Of those, right")
    for path in sorted((data / "places/geocoded").glob("*.jsonl.gz")):
        counts = Counter()
        for record in read(path):
            for gold in record["gold"]:
                if gold.get("lat") is None:
                    continue
                found = candidates(gazetteer, gold["text"], language_code(record["lang"]))
                near = [
                    c.place.geonameid == gold.get("geonameid", 0)
                    or distance_km(c.place.lat, c.place.lon, gold["lat"], gold["lon"]) <= NEAR_KM
                    for c in found[:20]
                ]
                by_sound = bool(found) and found[0].likeness < 1
                counts.update(spans=1, some=int(any(near)), first=int(any(near[:1])))
                counts.update(sound=int(by_sound), right=int(by_sound and near[0]))
        if spans := counts["spans"]:
            shares = (counts["some"] / spans, counts["first"] / spans)
            row(path.name.partition(".")[0], spans, *shares, counts["sound"], counts["right"])
