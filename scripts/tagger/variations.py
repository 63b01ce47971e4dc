"""More text made by program: other names in the same sentences, and filled-in patterns."""

import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path

from example import Example, assembled
from names import Names

from geotk.text.spans import Span

_SWAPS_OF_LANGUAGE = 1800
_MORE_SWAPS = {"en": 5, "ar": 2, "zh": 2, "es": 1.5, "id": 1.5, "ko": 1.5, "he": 1.5}
_FILLS = {"en": 110, "und": 250}
_SLOT = re.compile(r"\{(\w+)\}")
_BRACKETED = re.compile(r"\[(.+?)\]")


def swapped(examples: list[Example], names: Names, rng: random.Random) -> Iterator[Example]:
    """As many for each language, so that the less written ones get their share of training."""
    by_language = defaultdict(list)
    for example in examples:
        if example.places and len(example.text) < 400 and not example.by_english_tagger:
            by_language[example.lang].append(example)
    for lang, own in by_language.items():
        for example in rng.choices(own, k=int(_SWAPS_OF_LANGUAGE * _MORE_SWAPS.get(lang, 1))):
            yield _with_other_names(example, names, rng)


def _with_other_names(example: Example, names: Names, rng: random.Random) -> Example:
    parts, position, shifts = [], 0, []
    for span in example.places:
        if span.start >= position:
            old = span.of(example.text)
            new = _in_its_form(old, example.lang, names, rng)
            parts += [(example.text[position : span.start], False), (new, True)]
            shifts.append((span.end, len(new) - len(old)))
            position = span.end
    text, places = assembled([*parts, (example.text[position:], False)])
    unknown = [
        Span(*(edge + sum(by for at, by in shifts if at <= edge) for edge in span))
        for span in example.unknown
    ]
    return replace(example, text=text, places=places, unknown=unknown)


def _in_its_form(written: str, lang: str, names: Names, rng: random.Random) -> str:
    """Another name of the same kind, with the prefix, ending or generic word that this one has."""
    if (listed := names.listed_as(written, lang)) is None:
        return written
    slot, spellings = listed
    matches = [(SequenceMatcher(None, written, own).find_longest_match(), own) for own in spellings]
    shared, spelling = max(matches, key=lambda pair: (pair[0].size, -len(pair[1])))
    if slot == "country" and rng.random() < 0.4:
        slot = rng.choice(["city", "area"])
    new = names.draw(lang, rng.choice([slot, "town"]) if slot == "city" else slot, rng)
    lost = len(spelling) - shared.b - shared.size
    if shared.b or lost > 1 or shared.size < 2:
        return new
    ending = written[shared.a + shared.size :]
    is_cut = lost and new[-1] == spelling[-1]
    return written[: shared.a] + (new[:-1] if is_cut else new) + ending


def filled_patterns(names: Names, rng: random.Random) -> Iterator[Example]:
    languages = tomllib.loads(Path(__file__).with_name("patterns.toml").read_text("utf-8"))
    for lang, table in languages.items():
        for pattern in table["patterns"].strip().split("\n"):
            for _ in range(_FILLS.get(lang, 30) if "{" in pattern else 4):
                own = rng.choice(["en", "en", "fr", "es", "und"]) if lang == "und" else lang
                parts = _filled(pattern.replace("\\n", "\n"), table, own, names, rng)
                text, places = assembled(parts)
                yield Example(text, own, places, "patterns")


def _filled(
    pattern: str, table: dict, lang: str, names: Names, rng: random.Random
) -> Iterator[tuple[str, bool]]:
    def value(slot: str) -> tuple[str, bool]:
        if slot == "short":
            return rng.choice(table[slot]), True
        if slot in table:
            return rng.choice(table[slot].split("|")), False
        name = names.draw(lang, slot.lower(), rng)
        return name.upper() if slot.isupper() else name, slot != "surname"

    for number, part in enumerate(_BRACKETED.split(pattern)):
        if number % 2:
            yield _SLOT.sub(lambda slot: value(slot[1])[0], part), True
        else:
            for position, piece in enumerate(_SLOT.split(part)):
                yield value(piece) if position % 2 else (piece, False)


def mixed(examples: list[Example], count: int, rng: random.Random) -> Iterator[Example]:
    """Two languages on one line, taken for the first of them."""
    short = [
        example
        for example in examples
        if len(example.text) < 110
        and not (example.convention or example.unknown or example.by_english_tagger)
    ]
    english = [example for example in short if example.lang == "en"]
    for _ in range(count):
        first, second = rng.sample([rng.choice(english), rng.choice(short)], 2)
        opening = first.text.rstrip(".") + rng.choice([" ", " / ", " - ", " | "])
        places = [span for span in first.places if span.end < len(opening)]
        places += [span.shifted(len(opening)) for span in second.places]
        yield Example(opening + second.text, first.lang, places, "mixed")
