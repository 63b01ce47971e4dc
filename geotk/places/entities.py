"""Named entities in English text, from a BERT tagger trained on CoNLL-2003."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from geotk import home
from geotk.geo.gazetteer import Gazetteer
from geotk.geo.matching import NameMatch
from geotk.neural.encoder import Pieces, Vectors, load_encoder
from geotk.neural.store import ENGLISH_NER
from geotk.places.mention import Text
from geotk.places.reading import Reader, Sentence
from geotk.text.spans import Span
from geotk.text.spelling import name_key
from geotk.text.words import Word

OUTSIDE, PLACE, PERSON, GROUP, OTHER = range(5)
_TYPES = {"O": OUTSIDE, "LOC": PLACE, "PER": PERSON, "ORG": GROUP, "MISC": OTHER}


@dataclass(frozen=True)
class Tagged:
    """A sentence with each word's probability of each type, and of beginning a name."""

    sentence: Sentence
    types: Vectors
    begins: Vectors

    def entities(self) -> Iterator["Entity"]:
        run: list[int] = []
        for index in np.flatnonzero(self.types[:, OUTSIDE] < 0.6).tolist():
            if run and not (run[-1] == index - 1 and self._continues(index)):
                yield from self._trimmed(run)
                run = []
            run.append(index)
        yield from self._trimmed(run)

    def _continues(self, index: int) -> bool:
        before, word = self.sentence.words[index - 1 : index + 1]
        gap = word.start - before.end
        if word.form in ",/()" or before.form in ",/()" or word.in_hashtag != before.in_hashtag:
            return False
        if gap > 2 or (gap > 1 and word.in_hashtag):
            return False
        if before.end == word.start and "." in (before.form, word.form):
            return True
        kinds = self.types[index - 1 : index + 1, 1:].argmax(axis=1)
        return bool(self.begins[index] < 0.5 and (kinds[0] == kinds[1] or before.end == word.start))

    def _trimmed(self, run: list[int]) -> Iterator["Entity"]:
        """A name begins and ends with a capital or a figure, not with "the state of" or "'s"."""
        words = self.sentence.words
        edges = [i for i in run if words[i].form[0].isalnum() and not words[i].form.islower()]
        if len(edges) > 1 and len(words[edges[0]].form) == 1 and words[edges[0] + 1].form == "-":
            edges.pop(0)  # The party of a legislator: D-Ohio.
        if edges:
            yield Entity(self, edges[0], edges[-1])


@dataclass(frozen=True)
class Entity:
    tagged: Tagged
    first: int
    last: int

    @property
    def words(self) -> list[Word]:
        return self.tagged.sentence.words[self.first : self.last + 1]

    @property
    def span(self) -> Span:
        return Span(self.words[0].start, self.words[-1].end)

    @property
    def key(self) -> str:
        return name_key("".join(word.form for word in self.words))

    @property
    def types(self) -> Vectors:
        rows = [i for i, word in enumerate(self.words, self.first) if word.form[0].isalnum()]
        return np.asarray(self.tagged.types[rows].mean(axis=0))

    @property
    def name(self) -> NameMatch | None:
        """The gazetteer name that is exactly these words."""
        names = self.tagged.sentence.names
        return next((n for n in names if (n.first, n.last) == (self.first, self.last)), None)

    def word_at(self, index: int) -> str:
        words = self.tagged.sentence.words
        return words[index].form if 0 <= index < len(words) else ""


class EntityTagger:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._encoder = load_encoder(ENGLISH_NER)
        self.reader = Reader(self._encoder, gazetteer)
        with (
            home.loading(ENGLISH_NER.name),
            np.load(self._encoder.folder / "classifier.npz") as head,
        ):
            self._weight, self._bias, labels = head["weight"], head["bias"], head["labels"].tolist()
        self._to_types = np.eye(5, dtype=np.float32)[[_TYPES[label[2:] or "O"] for label in labels]]
        self._begins = np.array([label.startswith("B") for label in labels], np.float32)

    def tag(self, texts: Sequence[Text]) -> list[list[Tagged]]:
        """For each text, the sentences that may hold a name."""
        tagged: list[list[Tagged]] = [[] for _ in texts]
        for owners, sentences in self.reader.read_in_groups(texts):
            kept = [pair for pair in zip(owners, sentences, strict=True) if self._has_name(pair[1])]
            pieces = [self._encoder.split([word.form for word in s.words]) for _, s in kept]
            vectors = self._encoder.encode([found.ids for found in pieces])
            for (owner, sentence), found, rows in zip(kept, pieces, vectors, strict=True):
                labels = self._word_labels(len(sentence.words), found, rows)
                tagged[owner].append(
                    Tagged(sentence, labels @ self._to_types, labels @ self._begins)
                )
        return tagged

    def _has_name(self, sentence: Sentence) -> bool:
        """A sentence whose only capitals are on common opening words is not worth encoding."""
        opening = True
        for index, word in enumerate(sentence.words):
            if word.form[0].isupper() and word.form != "I":
                if not (opening and self.reader.is_common(word.form)):
                    return True
                if any(n.first == index and n.best.place.prominence > 5 for n in sentence.names):
                    return True
            opening = word.form in '"(:.?!' or (opening and not word.form[0].isalnum())
        return False

    def _word_labels(self, count: int, pieces: Pieces, vectors: Vectors) -> Vectors:
        """The tagger was trained on each word's first piece."""
        words, firsts = np.unique(np.array(pieces.words, int), return_index=True)
        odds = np.exp(vectors[firsts] @ self._weight.T + self._bias)
        labels = np.tile(self._to_types[:, OUTSIDE], (count, 1))
        labels[words] = odds / odds.sum(axis=1, keepdims=True)
        return labels
