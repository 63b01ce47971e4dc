"""`count` on predictions, beside counting top guesses."""

import random
import tempfile
from collections import Counter
from contextlib import chdir
from pathlib import Path
from statistics import mean

from running import header, read, row, run

LEVELS = {"country": ("country",), "region": ("country", "region"), "city": ("id",)}
RESAMPLINGS = 5


def area(place: dict, level: str) -> tuple:
    return tuple(place.get(name) for name in LEVELS[level])


def resampled(users: list[dict], level: str, seed: int) -> list[dict]:
    """Each area keeps its own share of its users, between 3% and all of them."""
    rng = random.Random(seed)
    homes = dict.fromkeys(area(user["city"], level) for user in users)
    kept = {home: 0.03 ** rng.random() for home in homes}
    return [user for user in users if rng.random() < kept[area(user["city"], level)]]


def scored(users: list[dict], level: str) -> tuple[float, ...]:
    """The errors in shares of top guesses and of `count`, then how often intervals hold."""
    truth = Counter(area(user["city"], level) for user in users)
    guesses = Counter(area(user["predicted"] or {}, level) for user in users)
    lines = {area(line, level): line for line in run(f"geotk count --by {level}", users)}
    estimates = {key: line["users"] for key, line in lines.items()}

    def error(counts: dict) -> float:
        return sum(abs(counts.get(key, 0) - truth[key]) for key in {*counts, *truth}) / len(users)

    held = {key: x["low"] <= truth[key] <= x["high"] for key, x in lines.items() if not x["note"]}
    inhabited = [held.get(key, False) for key in truth]
    largest = [held.get(key, False) for key, _ in truth.most_common(10)]
    return error(guesses), error(estimates), mean(held.values()), mean(inhabited), mean(largest)


def report(name: str, predicted: list[dict], levels: list[str]) -> None:
    # Users with no evidence have a line of their own, so neither way of counting places them.
    users = [
        {field: user[field] for field in ("city", "predicted", "chances")}
        for user in predicted
        if user["chances"]
    ]
    header(
        *(name, "By", "Users", "Error, top guesses", "Error, `count`", "Ratio"),
        *("Intervals that hold", "Of inhabited areas", "Of the ten largest"),
    )
    for level in levels:
        others = [resampled(users, level, seed) for seed in range(RESAMPLINGS)]
        for label, groups in (("held out", [users]), ("resampled", others)):
            guessed, counted, *held = map(
                mean, zip(*(scored(g, level) for g in groups), strict=True)
            )
            size = f"{mean(map(len, groups)):,.0f}"
            row(label, level, size, guessed, counted, counted / guessed, *map(float, held))


def held_out(train: str, test: str) -> list[dict]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        run(f"{train} | geotk train --model model")
        return run(f"{test} | geotk predict --model model")


def geotext(data: Path) -> None:
    train, test = (f"geotk home-city {data}/users/geotext-{n}.jsonl.gz" for n in ("train", "dev"))
    report("GeoText", held_out(train, test), ["region", "city"])


def world(data: Path) -> None:
    users = f"geotk home-city {data}/users/world_stream_2020.jsonl.gz | geotk holdout --min-posts 1"
    report(
        "World", held_out(f"{users} --part train", f"{users} --part test"), ["country", "region"]
    )


def profiles(data: Path) -> None:
    users = [
        {"user": p["id"], "location": p["location"], "texts": [], "city": {"country": p["country"]}}
        for p in read(data / "users/profile-locations.jsonl.gz")[::4]
    ]
    report("Profiles, no model", run("geotk predict", users), ["country"])
