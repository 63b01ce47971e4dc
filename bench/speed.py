"""Whole processes, geotk beside the stock packages: `make bench`, or with ONLY="english fast".

The `fast` section needs spaCy's en_core_web_sm, or its folder in SPACY_ENGLISH.
The `release` section runs if RELEASE is the command of an earlier geotk, with its own GEOTK_HOME.
"""

import json
import os
import sys
import tempfile
from collections.abc import Iterable
from contextlib import chdir
from pathlib import Path
from statistics import median

from running import BENCH, ENVIRONMENT, generated_posts, header, main, read, row, run
from timing import timed

from geotk.gazetteer.lookup import load_gazetteer
from geotk.library import catalogue
from geotk.library.environment import this_host

sys.path.append(str(BENCH.parent / "tests"))
from argos_package import build_package, t5_small

PEER = f"python '{BENCH}/peers.py'"
T5_TASK = "translate English to German: "
MAX_ROUNDS, ENOUGH_S = 9, 15


def saved(records: Iterable[dict], name: str = "input") -> int:
    """Write the records, less any whose text has come before. Returns their number."""
    distinct = {str(r.get("text") or r.get("src") or n): r for n, r in enumerate(records)}
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in distinct.values()))
    return len(distinct)


def compare(work: str, size: int | None, ours: str, peer: str, theirs: str) -> None:
    """Take turns, for as many rounds as fit in a few seconds, and report the medians."""
    rounds = []
    while len(rounds) < MAX_ROUNDS and sum(a.seconds + b.seconds for a, b in rounds) < ENOUGH_S:
        rounds.append((timed(f"{ours} > ours"), timed(f"{theirs} > theirs")))
    if not Path("ours").read_text().strip():
        raise SystemExit(f"nothing came of {ours}")
    own, other = (median(timing.seconds for timing in side) for side in zip(*rounds, strict=True))
    memory = " / ".join(
        f"{max(t.peak_mb for t in side):,.0f}" for side in zip(*rounds, strict=True)
    )
    row(
        work,
        size and f"{size:,}",
        f"{own:.2f}",
        peer,
        f"{other:.2f}",
        f"{other / own:.1f}×",
        memory,
    )


def against(command: str, size: int, peer: str, arguments: str = "") -> None:
    compare(
        f"`{command}`", size, f"geotk {command} input", peer, f"{PEER} {peer} {arguments} < input"
    )


def start_table() -> None:
    header("Work", "Records", "Seconds", "Peer", "Its seconds", "Ratio", "Peak MB, ours / its")


def language(data: Path) -> None:
    posts = [post for path in sorted(data.glob("users/*.gz")) for post in read(path)]
    start_table()
    for records in (posts[:1], posts):
        size = saved(records)
        against("split-lang", size, "py3langid")
        against("split-lang", size, "langid")


def training(data: Path) -> None:
    Path("cities").write_text(
        json.dumps([(c.lat, c.lon) for c in load_gazetteer(this_host()).cities(100_000)])
    )
    start_table()
    for size in (20_000, 2_000_000):
        posts = generated_posts(size)
        ours = (
            f"geotk split-lang {posts} | geotk home-city | geotk train --method nb --model {size}"
        )
        compare(
            "posts to an `nb` model", size, ours, "a script", f"{PEER} naive_bayes cities < {posts}"
        )


def _t5_input(data: Path, size: int) -> int:
    """No real package can be counted on, so T5 stands in for one, labelled as Esperanto."""
    if not Path("home/argos-eo").exists():
        run(f"geotk models import {build_package(t5_small(), Path.cwd())}")
    sentences = read(data / "places/parallel/en-pud.jsonl.gz")[-size:]
    return saved({"lang": "eo", "text": T5_TASK + record["text"]} for record in sentences)


def translation(data: Path) -> None:
    start_table()
    for size in (1, 100):
        against("translate", _t5_input(data, size), "argos", "home/argos-eo")
    ours, theirs = ([r["translation"] for r in run(f"cat {side}")] for side in ("ours", "theirs"))
    print(f"\nThe same output: {sum(map(str.__eq__, ours, theirs, strict=False))} of {len(ours)}")


def alignment(data: Path) -> None:
    pairs = read(data / "places/mt/nl-conll2002-deepl.jsonl.gz")
    pairs = [{"src": r["text"].split(), "tgt": r["translation"].split()} for r in pairs]
    start_table()
    for size in (1, 300):
        against("align --method argmax", saved(pairs[-size:]), "simalign")
    ours, theirs = (
        {(n, *link) for n, record in enumerate(run(f"cat {side}")) for link in record["links"]}
        for side in ("ours", "theirs")
    )
    print(f"\nLink F1 against it: {2 * len(ours & theirs) / (len(ours) + len(theirs)):.3f}")


def english(data: Path) -> None:
    sentences = read(data / "places/parallel/en-pud.jsonl.gz")
    start_table()
    for size in (1, 500):
        against("geoparse", saved(sentences[-size:]), "transformers")


def fast(data: Path) -> None:
    pipeline = os.environ.get("SPACY_ENGLISH", "en_core_web_sm")
    articles = read(data / "places/geocoded/en-wiktor-sample.jsonl.gz")
    start_table()
    for records in (articles[:1], articles):
        against("geoparse --fast", saved(records), "spacy", pipeline)
    against("geoparse", len(articles), "spacy", pipeline)
    header("Corpus", "F1 of `--fast`", "F1 of spaCy")
    for name in ("geowebnews", "lgl", "geocorpora"):
        commands = ("geotk geoparse --fast", f"{PEER} spacy {pipeline}")
        records = read(data / f"places/geocoded/en-{name}.jsonl.gz")
        row(f"en-{name}", *(run(f"{c} | geotk evaluate", records)[0]["f1"] for c in commands))


def foreign(data: Path) -> None:
    start_table()
    for size in (1, 100):
        against("geoparse", _t5_input(data, size), "chain", "home/argos-eo")
    against("geoparse --route direct", size, "chain", "home/argos-eo")


def release(data: Path) -> None:
    if not (earlier := os.environ.get("RELEASE")):
        return
    start_table()
    for work, records in {
        "English articles": read(data / "places/geocoded/en-wiktor-sample.jsonl.gz")[:200],
        "English posts": read(data / "places/geocoded/en-idrisi.jsonl.gz"),
        "Hungarian sentences": read(data / "places/spans/hu-nerkor.jsonl.gz"),
    }.items():
        commands = (f"{geotk} geoparse input" for geotk in ("geotk", earlier))
        compare(f"`geoparse`, {work}", saved(records), next(commands), "0.2.0", next(commands))
    run(f"geotk home-city {generated_posts(20_000)} -o users")
    for step in ("train", "predict"):
        ours, theirs = (f"{geotk} {step} users --model" for geotk in ("geotk", earlier))
        compare(f"`{step}`", len(run("cat users")), f"{ours} new", "0.2.0", f"{theirs} earlier")


def startup(data: Path) -> None:
    def beside(work: str, size: int | None, ours: str, module: str) -> None:
        compare(work, size, ours, f"`import {module}`", f"python -c 'import {module}'")

    start_table()
    beside("`--help`", None, "geotk --help", "typer")
    beside("`geoparse --help`", None, "geotk geoparse --help", "typer")
    tab = "_GEOTK_COMPLETE=complete_bash COMP_WORDS='geotk geoparse --lang e' COMP_CWORD=3 geotk"
    beside("Tab", None, tab, "typer")
    cities = [{"id": n % 90, "lat": n % 90, "lon": n % 90} for n in range(1000)]
    size = saved({"city": city, "predicted": cities[n * n % 1000]} for n, city in enumerate(cities))
    beside("`evaluate`", size, "geotk evaluate input", "sklearn.metrics")
    for lang, text in (
        ("English", "Floods in Perth, Scotland"),
        ("Chinese", "广东和福建的港口恢复了通航"),
    ):
        beside(f"`geoparse --text`, {lang}", 1, f"geotk geoparse --text '{text}'", "spacy")


def others(data: Path) -> None:
    """The commands and library calls that have no peer."""
    posts, news = generated_posts(20_000), data / "places/geocoded/en-wiktor-sample.jsonl.gz"
    run(f"geotk home-city {posts} -o users && geotk geoparse --fast {news} -o places")
    places = [record | {"gold": None} for record in run("cat places") if record["places"]]
    short = [
        r | {"text": r["text"][: r["places"][0]["end"]], "places": r["places"][:1]} for r in places
    ]
    lines = [json.dumps(record) + "\n" for record in short]
    with Path("million").open("w") as file:
        file.writelines(lines[n % len(lines)] for n in range(1_000_000))
    load = "import geotk, json; records = lambda path: list(map(json.loads, open(path)));"
    header("Work", "Seconds", "Peak MB")
    for work, pipe in {
        "`home-city`, 20,000 posts": f"geotk home-city {posts}",
        "`holdout`, their 1,826 users": "geotk holdout --part train users",
        "`select-liw`": "geotk select-liw users",
        "`train`": "geotk train --model model users",
        "`predict`": "geotk predict --model model users -o predicted",
        "`predict` with no model": "geotk predict users",
        "`study`": f"geotk study {posts} --min-posts 1",
        "`report` on those users": "geotk report predicted",
        "`count --by region`, a million geoparsed records": "geotk count --by region million",
        "`count` on those predictions": "geotk count --by city predicted",
        "`gazetteer search`": "geotk gazetteer search Springfield",
        "`models`": "geotk models",
        "`UserLocator` `fit` and `predict`, the same users": f"python -c '{load} "
        'users = records("users"); geotk.UserLocator().fit(users).predict(users)\'',
        "`Geoparser(fast=True).parse`, 500 articles one by one": f"python -c '{load} "
        'parse = geotk.Geoparser(fast=True).parse; [parse(r["text"]) for r in records("places")]\'',
        "the spaCy component with `fast`, the same": f"python -c '{load} import spacy; "
        'nlp = spacy.blank("en"); nlp.add_pipe("geotk", config={"fast": True}); '
        'list(nlp.pipe(r["text"] for r in records("places")))\'',
    }.items():
        timing = timed(pipe)
        row(work, f"{timing.seconds:.1f}", f"{timing.peak_mb:,.0f}")


if __name__ == "__main__":
    sys.argv[1] = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        Path("home").mkdir()
        for name in catalogue.BASIC:
            catalogue.pull(this_host(), name)
            Path("home", name).symlink_to(this_host().home / name)
        # Stock Argos makes its folders as it is imported.
        ENVIRONMENT |= dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), scratch)
        ENVIRONMENT |= {"GEOTK_HOME": f"{scratch}/home", "GEOTK_CACHE": "0", "GEOTK_OFFLINE": "1"}
        sections = (
            startup,
            language,
            training,
            translation,
            alignment,
            english,
            fast,
            foreign,
            release,
            others,
        )
        main({section.__name__: section for section in sections})
