"""Accuracy on the development corpora: `make bench-accuracy`, or with ONLY="users direct"."""

import tempfile
from contextlib import chdir
from pathlib import Path
from statistics import mean

from running import header, main, read, row, run

from geotk.text.language_codes import language_code

DIRECT = {
    "parallel": "zh-pud",
    "spans": "zh-msra ar-anercorp ru-factrueval id-nerui fa-arman tr-wikiner ja-stockmark "
    "ko-klue th-thainer",
    "mt": "es-conll2002-deepl nl-conll2002-deepl",
}
PUD = {"parallel": "zh ru de pt sv", "parallel-unlabelled": "ar es fr id ko th tr"}
PAPER_LANGUAGES = {"ar", "en", "es", "fr", "id", "it", "ko", "ms", "nl", "pt", "ru", "th", "tr"}
PLACE_SCORES = ("precision", "recall", "f1")


def english(data: Path) -> None:
    header("Corpus", "Precision", "Recall", "F1", "Acc@161", "Calibration error")
    for name, options in (("geowebnews", "--demonyms"), ("lgl", "--demonyms"), ("geocorpora", "")):
        (line,) = run(
            f"geotk geoparse {options} {data}/places/geocoded/en-{name}.jsonl.gz | geotk evaluate"
        )
        row(
            f"en-{name}",
            *(line[score] for score in (*PLACE_SCORES, "acc_161", "calibration_error")),
        )


def direct(data: Path) -> None:
    header("Corpus", "Precision", "Recall", "F1")
    for folder, names in DIRECT.items():
        for name in names.split():
            path = data / f"places/{folder}/{name}.jsonl.gz"
            (line,) = run(f"geotk geoparse --route direct {path} | geotk evaluate")
            row(name, *(line[score] for score in PLACE_SCORES))


def fast(data: Path) -> None:
    header("Corpus", "F1 of `geoparse --fast`")
    for name in (
        "parallel/zh-pud",
        "spans/ar-anercorp",
        "spans/ru-factrueval",
        "mt/es-conll2002-deepl",
    ):
        (line,) = run(f"geotk geoparse --fast {data}/places/{name}.jsonl.gz | geotk evaluate")
        row(Path(name).name, line["f1"])


def routes(data: Path) -> None:
    header("Corpus", "bridge", "direct", "auto")
    for name in ("parallel/zh-pud", "mt/es-conll2002-deepl"):
        commands = (
            f"geotk geoparse --route {route} {data}/places/{name}.jsonl.gz"
            for route in ("bridge", "direct", "auto")
        )
        row(Path(name).name, *(run(f"{command} | geotk evaluate")[0]["f1"] for command in commands))


def parallel(data: Path) -> None:
    """Of the English sentence's resolved places, the share that the other sentence also gets."""
    header("Language", "Places", "Same entry", "Same entry, where the counts agree")
    totals: list[list[bool]] = [[], []]
    for folder, langs in PUD.items():
        for lang in langs.split():
            records = [
                r
                for r in read(data / f"places/{folder}/{lang}-pud.jsonl.gz")
                if r["gold_translation"]
            ]
            sources = run("geotk geoparse --route direct", records)
            targets = run("geotk geoparse --lang en", ({"text": r["translation"]} for r in records))
            every, counted = [], []
            for source, target in zip(sources, targets, strict=True):
                gold = {(place["start"], place["end"]) for place in source["gold_translation"]}
                found = {(p["name"], p["lat"]) for p in source["places"]}
                wanted = [
                    p
                    for p in target["places"]
                    if (p["start"], p["end"]) in gold and p["lat"] is not None
                ]
                same = [(p["name"], p["lat"]) in found for p in wanted]
                every += same
                counted += same * (len(source["places"]) == len(target["places"]))
            row(lang, len(every), float(mean(every)), float(mean(counted)))
            totals = [totals[0] + every, totals[1] + counted]
    row("all", len(totals[0]), *(float(mean(flags)) for flags in totals))


def alignment(data: Path) -> None:
    langs = ("zh", "fr", "ja", "ro")
    header("Aligner", *langs)
    for options in (
        "--method softmax",
        "--method argmax",
        "--method itermax",
        "--engine fast-align",
    ):
        commands = (
            f"geotk align {options} {data}/places/alignment/{lang}-en.jsonl.gz" for lang in langs
        )
        row(f"`{options}`", *(run(f"{command} | geotk evaluate")[0]["aer"] for command in commands))


def language(data: Path) -> None:
    header("Identifier", "Agreement with Twitter's tag")
    for options in ("", "--paper"):
        by_tag: dict[str, list[bool]] = {}
        for post in run(f"geotk split-lang {options} {data}/users/world_stream_2020.jsonl.gz"):
            if (tag := language_code(post.get("source_lang"))) in PAPER_LANGUAGES:
                by_tag.setdefault(tag, []).append(post["lang"] == tag)
        row(f"`split-lang {options}`".replace(" `", "`"), float(mean(map(mean, by_tag.values()))))


def users(data: Path) -> None:
    train, dev = (f"{data}/users/geotext-{part}.jsonl.gz" for part in ("train", "dev"))
    header(
        "Training",
        "Acc",
        "Acc@161",
        "Macro precision",
        "Macro recall",
        "Calibration error",
        "Acc@161 to user",
        "Median km to user",
    )
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        run(f"geotk split-lang {train} | geotk home-city -o train && geotk home-city {dev} -o dev")
        run(f"geotk home-city --reach-km 20000 {dev} -o everyone")
        unlabelled = f"--unlabelled {dev}"
        for options in (
            "--method majority",
            "--method nb",
            "--method logistic",
            "--no-mentions",
            "",
            unlabelled,
            f"{unlabelled} --balance 0.3",
        ):
            run(f"geotk train --model model {options} train")
            (line,) = run("geotk predict --model model dev | geotk evaluate --averaging macro")
            (own,) = run(
                "geotk predict --model model everyone | geotk evaluate --averaging micro --to user"
            )
            name = f"`{options.replace(dev, 'DEV')}`" if options else "default"
            row(
                name,
                *(line[s] for s in ("acc", "acc_161", "precision", "recall", "calibration_error")),
                own["acc_161"],
                round(own["median_km"]),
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


if __name__ == "__main__":
    main(
        {
            f.__name__: f
            for f in (english, direct, fast, routes, parallel, alignment, language, users, world)
        }
    )
