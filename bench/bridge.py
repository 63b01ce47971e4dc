"""LanguageBridge's experiments: `make bench-bridge`, or with ONLY="engines".

Needs Apertium's Spanish pair, and a spaCy English pipeline named by SPACY_ENGLISH.
"""

import os
from collections import Counter
from pathlib import Path

from running import header, main, read, row, run

FLAN = "--hub-model google/flan-t5-base --beam 1"
SENTENCES = 200
SCORES = ("precision", "recall", "f1")


def score(name: str, records: list[dict], options: str = "--route bridge") -> list[dict]:
    parsed = run(f"geotk geoparse {options}", records)
    (line,) = run("geotk evaluate", parsed)
    row(name, *(line[measure] for measure in SCORES))
    return parsed


def translated(records: list[dict], options: str) -> list[dict]:
    return run(f"geotk translate {options}", (record | {"translation": None} for record in records))


def engines(data: Path) -> None:
    header(f"First {SENTENCES} sentences of es-conll2002", "Precision", "Recall", "F1")
    deepl, m2m100 = (
        read(data / f"places/mt/es-conll2002-{name}.jsonl.gz")[:SENTENCES]
        for name in ("deepl", "m2m100")
    )
    parsed = score("bridge, DeepL", deepl)
    score("bridge, M2M100", m2m100)
    score("bridge, flan-t5-base", translated(deepl, FLAN))
    score("bridge, Apertium", translated(deepl, "--engine apertium"))
    pipeline = os.environ.get("SPACY_ENGLISH", "en_core_web_sm")
    score(
        "bridge, DeepL, spaCy as the English recogniser",
        deepl,
        f"--route bridge --recognizer spacy:{pipeline}",
    )
    score("direct", deepl, "--route direct")
    header("Error of the DeepL bridge", "Cause", "Count")
    for line in run("geotk evaluate --errors", parsed):
        if "total" in line:
            row(line["error"], line["cause"], line["total"])


def human(data: Path) -> None:
    header(f"First {SENTENCES} sentences of de-pud", "Precision", "Recall", "F1")
    records = read(data / "places/parallel/de-pud.jsonl.gz")[:SENTENCES]
    score("bridge, human translation", records)
    score("bridge, flan-t5-base", translated(records, FLAN))


def chrf(found: list[str], wanted: list[str]) -> float:
    """The character n-gram F-score of Popović (2015), with n up to 6 and beta 2."""
    scores = []
    for size in range(1, 7):
        sides = [
            Counter(
                (n, text[i : i + size])
                for n, text in enumerate(t.replace(" ", "") for t in side)
                for i in range(len(text) - size + 1)
            )
            for side in (found, wanted)
        ]
        scores.append(5 * (sides[0] & sides[1]).total() / (4 * sides[1].total() + sides[0].total()))
    return sum(scores) / len(scores)


def fallback(data: Path) -> None:
    """Which languages flan-t5-base can stand in for."""
    header("First 20 sentences of", "chrF of flan-t5-base")
    for path in sorted(data.glob("places/parallel*/*.jsonl.gz")):
        if path.name.startswith(
            ("de-pud", "es-pud", "fr-pud", "pt-pud", "it-", "sv-", "id-", "ru-", "zh-", "ar-")
        ):
            records = read(path)[:20]
            found = [record["translation"] for record in translated(records, FLAN)]
            row(
                path.name.partition(".")[0],
                chrf(found, [record["translation"] for record in records]),
            )


if __name__ == "__main__":
    main({f.__name__: f for f in (engines, human, fallback)})
