"""Finding the names: F1 by corpus and by route, and the same news in 48 languages."""

from collections import defaultdict
from pathlib import Path
from statistics import mean

from running import header, read, row, run

CORPORA = {
    "geocoded": "en-geowebnews en-lgl en-geocorpora",
    "parallel": "zh-pud",
    "spans": "zh-msra ar-anercorp ru-factrueval id-nerui fa-arman ko-klue he-uner-htb kk-kaznerd "
    "am-masakhaner tr-wikiner ja-stockmark th-thainer",
    "mt": "es-conll2002-deepl nl-conll2002-deepl",
}
WITH_DEMONYMS = ("en-geowebnews", "en-lgl")


def corpora(data: Path) -> None:
    header("Corpus", "Precision", "Recall", "F1", "Calibration error", "F1 of `--fast`")
    for folder, names in CORPORA.items():
        for name in names.split():
            command = f"geotk geoparse --route direct {data}/places/{folder}/{name}.jsonl.gz"
            command += " --demonyms" * (name in WITH_DEMONYMS)
            full, fast = (run(f"{command} {more} | geotk evaluate")[0] for more in ("", "--fast"))
            scores = ("precision", "recall", "f1", "calibration_error")
            row(name, *(full[score] for score in scores), fast["f1"])


def routes(data: Path) -> None:
    header("Corpus", "bridge", "direct", "auto")
    for name in ("parallel/zh-pud", "mt/es-conll2002-deepl"):
        commands = (
            f"geotk geoparse --route {route} {data}/places/{name}.jsonl.gz"
            for route in ("bridge", "direct", "auto")
        )
        row(Path(name).name, *(run(f"{command} | geotk evaluate")[0]["f1"] for command in commands))


def ntrex(data: Path) -> None:
    """Of the places resolved in an English sentence, the share that its translation also gets."""
    records = read(data / "places/parallel-unlabelled/ntrex.jsonl.gz")
    command = "geotk geoparse --route direct"
    originals = run(command, (r for r in records if r["lang"] == "en"))
    english = {r["text"]: _entries(r) for r in originals}
    wanted = (r for r in records if r["lang"] != "en" and english[r["translation"]])
    found = defaultdict(list)
    for record in run(command, wanted):
        own = _entries(record)
        found[record["lang"]] += [entry in own for entry in english[record["translation"]]]
    shares = {lang: float(mean(flags)) for lang, flags in found.items()}
    header("Language", "Same entry as in English")
    for lang in sorted(shares, key=shares.get):
        row(lang, shares[lang])
    row("mean", mean(shares.values()))


def _entries(record: dict) -> set[tuple]:
    return {(p["name"], p["lat"]) for p in record["places"] if p["lat"] is not None}
