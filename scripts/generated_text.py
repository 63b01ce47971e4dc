"""Training text made by program: filled-in patterns, swapped names and converted script."""

import random
import re
import sqlite3
import tomllib
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import opencc
from babel import Locale

from geotk.gazetteer.lookup import embedded_path
from geotk.library.environment import this_host

FILLS_PER_PATTERN = 16
SWAPS = {"spans-ar-idrisi": 350, "spans-ko-klue": 500}
TRADITIONAL_COPIES = 600
SPELLING = {
    "ar": r"[ء-ي ]{3,18}",
    "fa": r"(?=.*[یکپچژگ])[آ-غف-قل-وپچژکگی ]{3,18}",
    "hi": r"[ऀ-ॿ ]{3,18}",
    "ko": r"[가-힣]{2,7}",
    "zh": r"[一-鿿]{2,6}",
}
SLOT = re.compile(r"\{(\w+)\}|\[(.+?)\]")


@cache
def place_names(lang: str, slot: str) -> list[str]:
    if slot == "country":
        names = Locale(lang).territories
        return sorted(names[code] for code in names if code.isalpha() and len(names[code]) < 25)
    rows = sqlite3.connect(embedded_path(this_host())).execute(
        "SELECT spelling, name FROM names JOIN places ON id = place"
        " WHERE kind = ? AND prominence > 5.8 AND form <= 1",
        ("city" if slot == "city" else "province",),
    )
    if lang in SPELLING:
        return sorted({name for name, _ in rows if re.fullmatch(SPELLING[lang], name)})
    return sorted({name for _, name in rows})


def record(lang: str, corpus: str, parts: list[tuple[str, bool]]) -> dict:
    text, gold = "", []
    for part, is_place in parts:
        if is_place:
            gold.append({"start": len(text), "end": len(text) + len(part)})
        text += part
    return {"lang": lang, "corpus": corpus, "text": text, "gold": gold}


def filled_patterns(rng: random.Random) -> Iterator[dict]:
    languages = tomllib.loads(Path(__file__).with_name("templates.toml").read_text("utf-8"))
    for lang, table in languages.items():
        for pattern in table["patterns"].strip().split("\n"):
            for _ in range(FILLS_PER_PATTERN if pattern.count("[") < 2 else 4):
                parts, position = [], 0
                for slot in SLOT.finditer(pattern):
                    parts.append((pattern[position : slot.start()], False))
                    if slot[1] == "short":
                        parts.append((rng.choice(table["short"]), True))
                    elif slot[1] in table:
                        parts.append((rng.choice(table[slot[1]].split("|")), False))
                    else:
                        parts.append((slot[2] or rng.choice(place_names(lang, slot[1])), True))
                    position = slot.end()
                yield record(lang, "patterns", [*parts, (pattern[position:], False)])


def swapped_names(sample: list[dict], rng: random.Random) -> Iterator[dict]:
    """For corpora where a few names dominate, copies with other names in their place."""
    for corpus, copies in SWAPS.items():
        records = [r for r in sample if r["corpus"] == corpus and r["gold"]]
        seen = Counter(place["text"] for r in records for place in r["gold"])
        for source in rng.choices(records, k=copies):
            text, lang, parts, position = source["text"], source["lang"], [], 0
            for place in sorted(source["gold"], key=lambda place: place["start"]):
                if place["start"] >= position:
                    name = place["text"]
                    if " " not in name and (seen[name] > 1 or rng.random() < 0.5):
                        name = rng.choice(
                            place_names(lang, rng.choice(["city", "country", "area"]))
                        )
                    parts += [(text[position : place["start"]], False), (name, True)]
                    position = place["end"]
            yield record(lang, corpus, [*parts, (text[position:], False)])


def traditional_copies(sample: list[dict], rng: random.Random) -> Iterator[dict]:
    converter = opencc.OpenCC("s2t")
    for source in rng.sample([r for r in sample if r["lang"] == "zh"], TRADITIONAL_COPIES):
        if len(text := converter.convert(source["text"])) == len(source["text"]):
            yield source | {"text": text}


def generate(sample: list[dict]) -> list[dict]:
    return [
        *filled_patterns(random.Random(1)),
        *swapped_names(sample, random.Random(2)),
        *traditional_copies(sample, random.Random(3)),
    ]
