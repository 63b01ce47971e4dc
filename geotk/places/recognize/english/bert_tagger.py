"""The types of English words: by the small network or, in doubt, by a BERT trained on CoNLL."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from geotk.gazetteer.lookup import load_gazetteer
from geotk.models import store
from geotk.models.encoder import Encoder, Vectors, load_encoder
from geotk.models.host import Host
from geotk.models.pretrained import ENGLISH_NER
from geotk.models.tagger_network import TYPES
from geotk.models.vocabulary import Pieces, load_vocabulary
from geotk.places.mention import Text
from geotk.places.recognize import verdicts
from geotk.places.recognize.english.capitals import name_runs
from geotk.places.recognize.english.entities import OUTSIDE, PLACE, Tagged
from geotk.places.recognize.recasing import Reader
from geotk.places.recognize.tagger_input import load_piece_reader

type Run = tuple[int, int]  # A name's first and last word.

_BEFORE, _AFTER = 5, 4  # The words read on each side of a name. More add little to F1.
# The small network's word stands from these probabilities. It errs towards seeing places.
_SURE_PLACE, _SURE_NONE = 0.95, 0.8


class BertTagger:
    """Nearly all the time goes into BERT, so it reads only the words around doubtful names."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._vocabulary = load_vocabulary(host, ENGLISH_NER)
        self.reader = Reader(self._vocabulary, load_gazetteer(host), sparing=True)
        folder = ENGLISH_NER.folder(host)
        with store.loading(folder), np.load(folder / "classifier.npz") as head:
            self._weight, self._bias, labels = head["weight"], head["bias"], head["labels"].tolist()
        kinds = [TYPES.index(label[2:] or "O") for label in labels]
        self._to_types = np.eye(len(TYPES), dtype=np.float32)[kinds]
        self._begins = np.array([label.startswith("B") for label in labels], np.float32)

    @cached_property
    def _encoder(self) -> Encoder:
        return load_encoder(self._host, ENGLISH_NER)

    def tag(self, texts: Sequence[Text]) -> list[list[Tagged]]:
        """For each text, the sentences that may hold a name."""
        found: list[list[Tagged]] = [[] for _ in texts]
        split = load_piece_reader(self._host).read
        for owners, sentences in self.reader.read_in_groups(texts):
            named = [
                (owner, sentence, runs, split(texts[owner].text, sentence.words, sentence.names))
                for owner, sentence in zip(owners, sentences, strict=True)
                if (runs := name_runs(sentence, self.reader))
            ]
            judged = verdicts.judge(self._host, [pieces for *_, pieces in named])
            doubts = []
            for (owner, sentence, runs, pieces), own in zip(named, judged, strict=True):
                rows = np.searchsorted(pieces.ends, [w.start for w in sentence.words], side="right")
                tags, types = (part[rows.clip(max=len(part) - 1)] for part in (own.tags, own.types))
                tagged = Tagged(sentence, _sure_types(tags, types), tags[:, verdicts.BEGIN])
                found[owner].append(tagged)
                if doubted := _doubted(runs, tags):
                    doubts.append((tagged, doubted))
            if doubts:
                self._settle(doubts)
        return found

    def _settle(self, doubts: list[tuple[Tagged, list[Run]]]) -> None:
        read = [_around(runs, _BEFORE, _AFTER, len(tagged.types)) for tagged, runs in doubts]
        pieces = [
            self._vocabulary.split([tagged.sentence.words[i].form for i in own])
            for (tagged, _), own in zip(doubts, read, strict=True)
        ]
        vectors = self._encoder.encode([own.ids for own in pieces])
        for (tagged, runs), own, split, rows in zip(doubts, read, pieces, vectors, strict=True):
            changed = _around(runs, 1, 1, len(tagged.types))
            labels = self._word_labels(len(tagged.types), own, split, rows)[changed]
            tagged.types[changed] = labels @ self._to_types
            tagged.begins[changed] = labels @ self._begins

    def _word_labels(
        self, count: int, read: list[int], pieces: Pieces, vectors: Vectors
    ) -> Vectors:
        """The tagger was trained on each word's first piece."""
        words, firsts = np.unique(np.array(pieces.words, int), return_index=True)
        odds = np.exp(vectors[firsts] @ self._weight.T + self._bias)
        labels = np.tile(self._to_types[:, OUTSIDE], (count, 1))
        labels[np.array(read)[words]] = odds / odds.sum(axis=1, keepdims=True)
        return labels


def _around(runs: list[Run], before: int, after: int, count: int) -> list[int]:
    near = {i for first, last in runs for i in range(first - before, last + after + 1)}
    return sorted(near.intersection(range(count)))


def _doubted(runs: list[Run], tags: Vectors) -> list[Run]:
    is_none = tags[:, verdicts.OUTSIDE] > _SURE_NONE
    is_sure = (is_none | (tags[:, verdicts.BEGIN :].max(axis=1) > _SURE_PLACE)).tolist()
    return [(first, last) for first, last in runs if not all(is_sure[first : last + 1])]


def _sure_types(tags: Vectors, types: Vectors) -> Vectors:
    """The tags say whether a word is a place, and the types what else it is."""
    is_place = tags[:, verdicts.OUTSIDE] < 1 - _SURE_PLACE
    types[:, PLACE] = 0
    types /= types.sum(axis=1, keepdims=True)
    types[is_place] = np.eye(len(TYPES))[PLACE]
    return types
