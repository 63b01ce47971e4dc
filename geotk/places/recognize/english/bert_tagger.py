"""The types of English words, from a BERT tagger trained on CoNLL-2003."""

from collections.abc import Sequence

import numpy as np

from geotk.gazetteer.lookup import Gazetteer
from geotk.models import store
from geotk.models.encoder import Vectors, load_encoder
from geotk.models.host import Host
from geotk.models.pretrained import ENGLISH_NER
from geotk.models.vocabulary import Pieces
from geotk.places.mention import Text
from geotk.places.recognize.english.capitals import name_runs
from geotk.places.recognize.english.entities import GROUP, OTHER, OUTSIDE, PERSON, PLACE, Tagged
from geotk.places.recognize.recasing import Reader, Sentence

_TYPES = {"O": OUTSIDE, "LOC": PLACE, "PER": PERSON, "ORG": GROUP, "MISC": OTHER}
# The words read on each side of a name. With 4, F1 on news fell by 0.006; with these, by nothing.
_BEFORE, _AFTER = 7, 6


class BertTagger:
    """Nearly all the time goes into the encoder, so it reads only the words around names."""

    def __init__(self, host: Host, gazetteer: Gazetteer) -> None:
        self._encoder = load_encoder(host, ENGLISH_NER)
        self.reader = Reader(self._encoder.vocabulary, gazetteer, sparing=True)
        with (
            store.loading(self._encoder.folder),
            np.load(self._encoder.folder / "classifier.npz") as head,
        ):
            self._weight, self._bias, labels = head["weight"], head["bias"], head["labels"].tolist()
        self._to_types = np.eye(5, dtype=np.float32)[[_TYPES[label[2:] or "O"] for label in labels]]
        self._begins = np.array([label.startswith("B") for label in labels], np.float32)

    def tag(self, texts: Sequence[Text]) -> list[list[Tagged]]:
        tagged: list[list[Tagged]] = [[] for _ in texts]
        for owners, sentences in self.reader.read_in_groups(texts):
            excerpts = [
                (owner, sentence, read)
                for owner, sentence in zip(owners, sentences, strict=True)
                if (read := self._worth_reading(sentence))
            ]
            split = self._encoder.vocabulary.split
            pieces = [split([s.words[i].form for i in read]) for _, s, read in excerpts]
            vectors = self._encoder.encode([found.ids for found in pieces])
            for (owner, sentence, read), found, rows in zip(excerpts, pieces, vectors, strict=True):
                labels = self._word_labels(len(sentence.words), read, found, rows)
                types, begins = labels @ self._to_types, labels @ self._begins
                tagged[owner].append(Tagged(sentence, types, begins))
        return tagged

    def _worth_reading(self, sentence: Sentence) -> list[int]:
        runs, count = name_runs(sentence, self.reader), len(sentence.words)
        near = {i for first, last in runs for i in range(first - _BEFORE, last + _AFTER + 1)}
        return sorted(near.intersection(range(count)))

    def _word_labels(
        self, count: int, read: list[int], pieces: Pieces, vectors: Vectors
    ) -> Vectors:
        """The tagger was trained on each word's first piece."""
        words, firsts = np.unique(np.array(pieces.words, int), return_index=True)
        odds = np.exp(vectors[firsts] @ self._weight.T + self._bias)
        labels = np.tile(self._to_types[:, OUTSIDE], (count, 1))
        labels[np.array(read)[words]] = odds / odds.sum(axis=1, keepdims=True)
        return labels
