"""Rebuild the tagger's weights, in the environment of `make test-stock`:

python scripts/tagger/prepare.py ../shared/data/places/train ALTERNATE_NAMES WORK
python scripts/tagger/train.py WORK
python scripts/tagger/ship.py WORK
python scripts/tagger/train_head.py WORK

ALTERNATE_NAMES is data/alternatenames in Debian's source package geonames.
"""

import json
import pickle
import random
import sys
from array import array
from collections import defaultdict
from functools import cache
from math import prod
from pathlib import Path

import numpy as np
import pretrained
from corpora import corpus
from example import Example
from names import Names
from projection import Projection, english_entities
from transformers import AutoTokenizer
from variations import filled_patterns, mixed, swapped

from geotk.gazetteer.lookup import Gazetteer, load_gazetteer
from geotk.gazetteer.matching import find_names
from geotk.library.environment import this_host
from geotk.models.splitter import Splitter, save_splitter
from geotk.models.tagger_network import MAX_PIECES, OUTPUTS, TYPES
from geotk.places.recognize.tagger_input import EVIDENCE, PieceReader, Pieces
from geotk.text.sentences import split_sentences
from geotk.text.spans import Span
from geotk.text.words import Word, split_words

OUTSIDE, BEGIN, INSIDE, UNKNOWN, BY_ENGLISH_TAGGER = 0, 1, 2, -1, -2
_RECASINGS = {str.lower: 0.08, str.upper: 0.015, str.capitalize: 0.02}


class Columns:
    """Examples as the arrays that train.py reads."""

    def __init__(self, reader: PieceReader, gazetteer: Gazetteer) -> None:
        self._reader = reader
        self._gazetteer = gazetteer
        repository, revision = pretrained.MODELS["english"]
        tokenizer = AutoTokenizer.from_pretrained(repository, revision=revision)
        self._english_pieces = cache(lambda form: tokenizer.encode(form)[1:-1] or [100])
        self._rng = random.Random(1)
        self._groups: dict[str, int] = {}
        self._own: dict[str, array] = defaultdict(lambda: array("i"))
        self._english: dict[str, array] = defaultdict(lambda: array("i"))
        self._english_position = 0

    def add(self, example: Example) -> None:
        for sentence in split_sentences(example.text, example.lang):
            words = split_words(example.text, sentence)
            recased = self._recased(words)
            names = find_names(self._gazetteer, recased, example.lang)
            pieces = self._reader.read(example.text, recased, names)
            if count := min(len(pieces.ids), MAX_PIECES):
                columns = _labels(example, pieces) | self._in_english(example, words, pieces, count)
                for name, values in columns.items():
                    self._own[name].extend(values[:count])
                self._own["lengths"].append(count)
                self._own["convention"].append(example.convention)
                self._own["group"].append(self._groups.setdefault(example.group, len(self._groups)))

    def _recased(self, words: list[Word]) -> list[Word]:
        for change, share in _RECASINGS.items():
            if self._rng.random() < share:
                return [word._replace(form=change(word.form)) for word in words]
        return words

    def _in_english(
        self, example: Example, words: list[Word], pieces: Pieces, count: int
    ) -> dict[str, list[int]]:
        """The English tagger reads the words as they were written, in pieces of its own."""
        if example.lang != "en" or example.group == "mixed":
            return {"english_step": [0] * count, "is_english": [0] * count}
        ids, firsts = self._english["ids"], {}
        before = len(ids)
        for word in words:
            if word.start <= pieces.starts[count - 1] and len(ids) - before < 480:
                firsts[word.start] = len(ids)
                ids.extend(self._english_pieces(word.form)[:8])
        ids.append(102)
        self._english["lengths"].append(len(ids) - before)
        steps = []
        for start in pieces.starts[:count]:
            steps.append(firsts.get(start, self._english_position) - self._english_position)
            self._english_position += steps[-1]
        return {"english_step": steps, "is_english": [1] * count}

    def save(self, work: Path) -> None:
        for file, columns in (("examples", self._own), ("english_pieces", self._english)):
            arrays = {name: _narrowed(values) for name, values in columns.items()}
            np.savez_compressed(work / file, **arrays, group_names=list(self._groups))


def _narrowed(values: array) -> np.ndarray:
    whole = np.array(values)
    return whole.astype(np.min_scalar_type(-abs(whole).max() - 1))


def _labels(example: Example, pieces: Pieces) -> dict[str, list[int]]:
    starts, ends = np.array(pieces.starts), np.array(pieces.ends)
    tags, trim_start, trim_end = np.zeros((3, len(starts)), int)

    def covered(span: Span) -> np.ndarray:
        return (starts < span.end) & (ends > span.start)

    for span in example.unknown:
        tags[covered(span)] = UNKNOWN
    for span in sorted(example.places, key=lambda span: span.end - span.start):
        if (inside := covered(span)).any():
            tags[inside] = np.where(starts[inside] == starts[inside][0], BEGIN, INSIDE)
            trim_start[inside], trim_end[inside] = (
                span.start - starts[inside],
                ends[inside] - span.end,
            )
    if example.by_english_tagger:
        tags[:] = BY_ENGLISH_TAGGER
    return {
        "ids": pieces.ids,
        "evidence": pieces.evidence,
        "tags": tags.tolist(),
        "trim_start": trim_start.clip(0, OUTPUTS["trim_start"] - 1).tolist(),
        "trim_end": trim_end.clip(0, OUTPUTS["trim_end"] - 1).tolist(),
    }


def gather(data: Path, alternate_names: Path, work: Path, gazetteer: Gazetteer) -> list[Example]:
    rng, training = random.Random(0), []
    ntrex = data / "parallel-ntrex.jsonl.gz"
    for path in sorted(set(data.glob("*.jsonl.gz")) - {ntrex}):
        if path.name.startswith("spans") or "idrisi" not in path.name:  # The same tweets.
            training += corpus(path, gazetteer, rng)
    training += Projection(gazetteer, english_entities(ntrex, work / "ntrex.json")).examples(ntrex)
    names = Names(gazetteer, alternate_names, {example.lang for example in training})
    made = [*swapped(training, names, rng), *filled_patterns(names, rng)]
    return [*training, *made, *mixed(training + made, 3000, rng)]


def write_layout(work: Path) -> None:
    conll = json.loads(Path(pretrained.file("english", "config.json")).read_text())["id2label"]
    layout = {
        "evidence": list(EVIDENCE.values()),
        "prominence": list(EVIDENCE).index("prominence"),
        "name_evidence": prod(EVIDENCE[digit] for digit in ("gap", "style", "generic")),
        "outputs": list(OUTPUTS.values()),
        "types": TYPES,
        "conll": [conll[str(number)] for number in range(len(conll))],
    }
    (work / "layout.json").write_text(json.dumps(layout))


def main(data: Path, alternate_names: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    gazetteer = load_gazetteer(this_host()).embedded
    examples = gather(data, alternate_names, work, gazetteer)
    (work / "examples.pickle").write_bytes(pickle.dumps(examples))
    save_splitter(*pretrained.vocabulary(), work)
    columns = Columns(PieceReader(Splitter(work)), gazetteer)
    for example in sorted(examples, key=lambda example: example.lang):  # For the caches.
        columns.add(example)
    columns.save(work)
    write_layout(work)
    pretrained.pack_start(work / "start.npz")
    pretrained.pack_english(work / "english.npz")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
