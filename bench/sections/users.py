"""`train` and `predict`."""

import tempfile
from contextlib import chdir
from pathlib import Path
from statistics import mean

from running import header, read, row, run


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


def world(data: Path) -> None:
    methods = ("majority", "nb", "blend")
    header(
        "Language",
        "Test users",
        *(f"{score}: {' / '.join(methods)}" for score in ("Acc@161", "Weighted F1", "Macro F1")),
    )
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        run(f"geotk split-lang {data}/users/world_stream_2020.jsonl.gz | geotk home-city -o users")
        scores = {}
        for method in methods:
            run("geotk holdout --min-posts 1 --part train users -o train")
            run(f"geotk train --method {method} --model m train")
            run("geotk holdout --min-posts 1 --part test users -o test")
            run("geotk predict --model m test -o predicted")
            for line in run(
                "geotk evaluate --model m --by lang predicted; geotk evaluate --model m predicted"
            ):
                scores[method, line["group"], line["averaging"]] = line
        langs = [user["lang"] for user in run("cat users")]
        for lang in (
            *sorted({g for g in set(langs) if langs.count(g) >= 300}, key=langs.count)[::-1],
            "all",
        ):
            cells = (
                " / ".join(f"{scores[method, lang, averaging][score]:.3f}" for method in methods)
                for averaging, score in (("micro", "acc_161"), ("weighted", "f1"), ("macro", "f1"))
            )
            row(lang, scores["blend", lang, "micro"]["n"], *cells)
        error = scores["blend", "all", "micro"]["calibration_error"]
        print(f"\nBlend's calibration error: {error:.3f}")
