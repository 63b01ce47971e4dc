"""`geocode` beside carmen.

CARMEN_PYTHON is the interpreter of an environment with carmen in it; without it, geotk runs alone.
"""

import json
import os
import random
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from statistics import mean

from running import BENCH, header, read, row, run
from timing import timed

from geotk.gazetteer.distance import NEAR_KM, distance_km
from geotk.gazetteer.lookup import load_gazetteer
from geotk.library.environment import this_host

GEOCODERS = {"`geocode`": "geotk geocode"}
if carmen := os.environ.get("CARMEN_PYTHON"):
    GEOCODERS["carmen"] = f"'{carmen}' '{BENCH}/carmen_peer.py'"


def km(place: dict, point: dict) -> float:
    return float(distance_km(place["lat"], place["lon"], point["lat"], point["lon"]))


def profile_records(data: Path) -> list[dict]:
    return [p | {"text": p["location"]} for p in read(data / "users/profile-locations.jsonl.gz")]


def profiles(data: Path) -> None:
    header("Profiles", "Answered", "Right country", "Within 161 km")
    surer = {"`geocode --min-confidence 0.8`": "geotk geocode --min-confidence 0.8"}
    for name, command in (GEOCODERS | surer).items():
        written = run(command, profile_records(data))
        answered = [profile for profile in written if profile["place"]]
        row(
            name,
            len(answered) / len(written),
            mean(p["place"]["country"] == p["country"] for p in answered),
            mean(km(p["place"], p) <= NEAR_KM for p in answered),
        )


def cases(data: Path) -> None:
    lines = map(json.loads, (data / "hard-cases.jsonl").read_text().rstrip("\n").split("\n"))
    asked = [case for case in lines if case["command"] == "geocode"]

    def is_right(case: dict) -> bool:
        place, expected = case["place"], case["expect"]["place"]
        return (
            km(place, expected) <= expected["within_km"]
            if place and expected
            else place == expected
        )

    header("Hard cases", "Right", "Of")
    for name, command in GEOCODERS.items():
        row(name, sum(map(is_right, run(command, asked))), len(asked))


def addresses(size: int, misspelt: bool = False) -> Iterator[dict]:
    """Random towns of the gazetteer with their provinces, in the ways that cells hold them."""
    rng, gazetteer = random.Random(0), load_gazetteer(this_host())
    towns = [town for town in gazetteer.cities(500) if town.region and gazetteer.area(town.country)]
    for town in rng.sample(towns, size):
        name, country = town.name, gazetteer.area(town.country).name
        if misspelt:
            at = rng.randrange(len(name))
            name = name[:at] + rng.choice(["", "e", name[at] * 2]) + name[at + 1 :]
        layouts = [
            f"{name}, {town.region}",
            f"{name}, {town.region}, {country}",
            f"{country} / {town.region} / {name}",
            f"{name} {town.region}".lower(),
        ]
        yield {"text": rng.choice(layouts), "lat": town.lat, "lon": town.lon}


def towns(_: Path) -> None:
    header("Generated addresses", "Within 10 km", "With a letter changed")
    for name, command in GEOCODERS.items():
        answers = (run(command, addresses(2000, misspelt)) for misspelt in (False, True))
        row(name, *(mean(bool(r["place"]) and km(r["place"], r) < 10 for r in a) for a in answers))


def speed(data: Path) -> None:
    inputs = {
        "one string": [{"text": "Springfield IL"}],
        "profiles": profile_records(data),
        "generated addresses": addresses(100_000),
    }
    header("Input", "Distinct strings", "Geocoder", "Seconds", "Strings a second", "Peak MB")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for label, records in inputs.items():
            texts = dict.fromkeys(record["text"] for record in records)
            Path("input").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
            for name, command in GEOCODERS.items():
                seconds, peak_mb = (timing := timed(f"{command} < input")).seconds, timing.peak_mb
                rate = f"{len(texts) / seconds:,.0f}"
                row(label, f"{len(texts):,}", name, f"{seconds:.2f}", rate, f"{peak_mb:,.0f}")
