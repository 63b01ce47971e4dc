"""The public corpora, brought as near to one convention as their labels allow."""

import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from example import Example, records

from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.matching import find_names
from geotk.gazetteer.place import Form, Kind
from geotk.text.language_codes import language_code
from geotk.text.spans import Span
from geotk.text.spelling import is_lower_case
from geotk.text.words import split_words

# Only the places of a disaster; OCR with theatres as places; venues; text with no punctuation.
CONVENTIONS = {"idrisi": 1, "newseye": 2, "sonar": 2, "wnut17": 3, "wotr": 4}
# These call a country an organisation when it acts as one. To geotk it is always a place.
_GOVERNMENTS_APART = ("uner", "nerkor", "stockmark", "klue")
_EDITED_ENGLISH = ("en-gum", "en-uner", "en-wotr")
_MOST_RECORDS = {"en-idrisi": 8000, "en-wotr": 1000}
_MOST_WITHOUT_PLACES = 5000


def corpus(path: Path, gazetteer: Gazetteer, rng: random.Random) -> Iterator[Example]:
    group = path.name.partition("-")[2].removesuffix("-train.jsonl.gz")
    convention = next((n for name, n in CONVENTIONS.items() if name in group), 0)
    found = list(records(path))
    rng.shuffle(found)
    found = found[: _MOST_RECORDS.get(group)]
    empty = [record for record in found if not record["gold"]][:_MOST_WITHOUT_PLACES]
    for record in [record for record in found if record["gold"]] + empty:
        example = labelled(record, group, convention)
        if any(name in group for name in _GOVERNMENTS_APART):
            example = replace(example, unknown=list(_countries(example, gazetteer)))
        yield example
        if group.startswith(_EDITED_ENGLISH) and (group != "en-wotr" or rng.random() < 0.3):
            yield replace(example, convention=0, unknown=[], by_english_tagger=True)


def labelled(record: dict, group: str, convention: int = 0) -> Example:
    places = sorted(Span(place["start"], place["end"]) for place in record["gold"])
    return Example(record["text"], language_code(record["lang"]), places, group, convention)


def _countries(example: Example, gazetteer: Gazetteer) -> Iterator[Span]:
    words = split_words(example.text, Span(0, len(example.text)))
    for name in find_names(gazetteer, words, example.lang):
        is_country = name.best.place.kind is Kind.COUNTRY and name.best.form is not Form.DEMONYM
        if is_country and not is_lower_case(words[name.first].form):
            yield name.span
