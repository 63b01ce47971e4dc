"""Named entities in English text, read off each word's probability of each type."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geotk.gazetteer.matching import NameMatch
from geotk.models.encoder import Vectors
from geotk.places.recognize.recasing import Sentence
from geotk.text.spans import Span
from geotk.text.spelling import name_key
from geotk.text.words import Word

OUTSIDE, PLACE, PERSON, GROUP, OTHER = range(5)


@dataclass(frozen=True)
class Tagged:
    """A sentence with each word's probability of each type, and of beginning a name."""

    sentence: Sentence
    types: Vectors
    begins: Vectors

    def entities(self) -> Iterator[Entity]:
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

    def _trimmed(self, run: list[int]) -> Iterator[Entity]:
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

    @cached_property
    def words(self) -> list[Word]:
        return self.tagged.sentence.words[self.first : self.last + 1]

    @property
    def span(self) -> Span:
        return Span(self.words[0].start, self.words[-1].end)

    @cached_property
    def key(self) -> str:
        return name_key("".join(word.form for word in self.words))

    @cached_property
    def types(self) -> Vectors:
        if self.first == self.last:
            return np.asarray(self.tagged.types[self.first])
        rows = [i for i, word in enumerate(self.words, self.first) if word.form[0].isalnum()]
        return np.asarray(np.add.reduce(self.tagged.types[rows]) / len(rows))

    @cached_property
    def name(self) -> NameMatch | None:
        """The gazetteer name that is exactly these words."""
        names = self.tagged.sentence.names
        return next((n for n in names if (n.first, n.last) == (self.first, self.last)), None)

    def word_at(self, index: int) -> str:
        words = self.tagged.sentence.words
        return words[index].form if 0 <= index < len(words) else ""
