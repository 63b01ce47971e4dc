"""Accuracy of `train` and `predict`.

python bench/accuracy_users.py CORPORA [geotext] [untrained] [carmen]

`carmen` needs that package, which is no dependency of geotk: `uv run --with carmen`.
"""

import importlib
import importlib.machinery
import tempfile
from contextlib import chdir
from pathlib import Path
from statistics import mean
from types import SimpleNamespace

from running import header, main, read, row, run


def geotext(data: Path) -> None:
    train, dev = (f"{data}/users/geotext-{part}.jsonl.gz" for part in ("train", "dev"))
    scores = {
        "Acc": "acc",
        "Acc@161": "acc_161",
        "Macro precision": "precision",
        "Macro recall": "recall",
        "Calibration error": "calibration_error",
    }
    header("Training", *scores, "Acc@161 to user", "Median km to user")

    def score(name: str, model: str) -> None:
        found = run(f"geotk predict --model {model} dev")
        (line,) = run("geotk evaluate --averaging macro", found)
        (own,) = run("geotk evaluate --averaging micro --to user", found)
        row(name, *map(line.get, scores.values()), own["acc_161"], round(own["median_km"]))

    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        run(f"geotk home-city {train} -o train && geotk home-city {dev} -o dev")
        methods = [f"--method {method}" for method in ("majority", "nb", "logistic")]
        for options in (*methods, "--no-mentions", "--unlabelled dev", ""):
            run(f"geotk train --model model {options} train")
            score(f"`{options}`" if options else "default", "model")
        run("cp model public")
        score("default, without the private file", "public")


def untrained(data: Path) -> None:
    header("Users", "Answered", "Right country", "At city level", "Right city", "Mean confidence")
    profiles = read(data / "users/profile-locations.jsonl.gz")
    posts = [user | {"user": user["id"], "text": "", "lang": "und"} for user in profiles]
    countries = {user["id"]: user["country"] for user in profiles}
    for name, users in {
        "profile-locations": run("geotk home-city --keep-unresolved | geotk predict", posts),
        "geotext-dev": run(f"geotk home-city {data}/users/geotext-dev.jsonl.gz | geotk predict"),
    }.items():
        answered = [user for user in users if user["predicted"]]
        cities = [u for u in answered if u["city"] and u["predicted"]["level"] == "city"]
        row(
            name,
            len(answered) / len(users),
            mean(
                u["predicted"]["country"] == (countries.get(u["user"]) or u["city"]["country"])
                for u in answered
            ),
            len(cities) / len(users),
            mean(user["predicted"]["id"] == user["city"]["id"] for user in cities),
            mean(user["predicted"]["confidence"] for user in cities),
        )


def carmen(data: Path) -> None:
    # carmen 2.0 loads its resolvers by a call that Python 3.12 removed.
    loader = SimpleNamespace(load_module=importlib.import_module)
    importlib.machinery.FileFinder.find_module = lambda *_: loader
    resolver = importlib.import_module("carmen").get_resolver()
    resolver.load_locations()
    profiles = read(data / "users/profile-locations.jsonl.gz")
    found = [(resolver.resolve_tweet({"user": user}), user["country"]) for user in profiles]
    right = [answer[1].countrycode == country for answer, country in found if answer]
    header("Users", "Answered", "Right country")
    row("profile-locations, by carmen", len(right) / len(found), mean(right))


if __name__ == "__main__":
    main({"geotext": geotext, "untrained": untrained, "carmen": carmen})
