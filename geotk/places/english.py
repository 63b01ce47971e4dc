"""The English recogniser: named entities, weighed against the gazetteer and the document."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from geotk.geo.gazetteer import Gazetteer
from geotk.geo.generic_words import kind_of_word
from geotk.geo.matching import NameMatch, demonym_candidates
from geotk.geo.place import Form, Kind
from geotk.neural.encoder import Vectors
from geotk.places.entities import GROUP, OTHER, OUTSIDE, PERSON, PLACE, Entity, EntityTagger, Tagged
from geotk.places.mention import MIN_SCORE, Mention, Text, Via, without_overlaps
from geotk.text.spans import Span


class EnglishRecognizer:
    def __init__(self, gazetteer: Gazetteer, demonyms: bool = False) -> None:
        self._gazetteer = gazetteer
        self._demonyms = demonyms
        self._tagger = EntityTagger(gazetteer)

    def recognize(self, texts: Sequence[Text]) -> list[list[Mention]]:
        return [self._document(sentences) for sentences in self._tagger.tag(texts)]

    def _document(self, sentences: list[Tagged]) -> list[Mention]:
        entities = [_completed(entity) for tagged in sentences for entity in tagged.entities()]
        votes = _votes(entities)
        mentions = [
            _mention(entity, score)
            for entity in entities
            if (score := _place_score(entity, votes[entity.key])) >= MIN_SCORE
        ]
        for tagged in sentences:
            mentions += self._hashtags(tagged)
        for entity in entities:
            mentions += self._parts(entity)
        return without_overlaps(mentions)

    def _hashtags(self, tagged: Tagged) -> Iterator[Mention]:
        """Hashtags stand outside a sentence's grammar, where the tagger has little to go on."""
        words = tagged.sentence.words
        for name in _longest_first(tagged.sentence.names):
            entity = Entity(tagged, name.first, name.last)
            whole = not any(
                0 <= i < len(words) and words[i].in_hashtag and words[i].form.isalpha() and touches
                for i, touches in (
                    (name.first - 1, words[name.first - 1].end == name.span.start),
                    (name.last + 1, words[(name.last + 1) % len(words)].start == name.span.end),
                )
            )
            if (
                whole
                and all(word.in_hashtag for word in entity.words)
                and self._is_plain(entity, name, 5)
            ):
                yield _mention(entity, 0.8)

    def _parts(self, entity: Entity) -> Iterator[Mention]:
        """Places and demonyms inside a name that is not itself a place: US-led, French Open."""
        kind = int(entity.types.argmax())
        if kind == PERSON:
            return
        for name in _longest_first(entity.tagged.sentence.names):
            if entity.first <= name.first and name.last <= entity.last:
                part = Entity(entity.tagged, name.first, name.last)
                if any(form is Form.DEMONYM for _, form in name.named):
                    if self._demonyms and kind != GROUP:
                        yield _mention(part, 0.85, is_demonym=True)
                elif kind == OTHER and entity.word_at(name.last + 1) == "-":
                    if self._is_plain(part, name, 5):
                        yield _mention(part, 0.85)
                elif self._demonyms and part != entity and self._is_plain(part, name, 4):
                    yield _mention(part, 0.6)
        if self._demonyms and kind == OTHER and demonym_candidates(self._gazetteer, entity.key):
            yield _mention(entity, 0.7, is_demonym=True)

    def _is_plain(self, entity: Entity, name: NameMatch, prominence: float) -> bool:
        """Whether the words are the main name of a place this well known, and little else."""
        place, form = name.best
        common = entity.first == entity.last and self._tagger.reader.is_common(entity.words[0].form)
        usual = form is Form.MAIN or place.kind in (Kind.COUNTRY, Kind.PROVINCE)
        return (
            usual
            and form is not Form.DEMONYM
            and entity.words[0].form[0].isupper()
            and not (common and place.kind is not Kind.COUNTRY)
            and place.prominence >= prominence
        )


def _longest_first(names: list[NameMatch]) -> list[NameMatch]:
    return sorted(names, key=lambda name: name.first - name.last)


def _completed(entity: Entity) -> Entity:
    """The entity with the rest of its gazetteer name or its generic word, if it was cut short."""
    tagged = entity.tagged
    for name in _longest_first(tagged.sentence.names):
        if name.first <= entity.first and entity.last <= name.last and name.best.form is Form.MAIN:
            whole = Entity(tagged, name.first, name.last)
            if whole.words[0].form[0].isupper() and whole.words[-1].form[0].isupper():
                entity = whole
                break
    following = entity.word_at(entity.last + 1)
    if (
        following.istitle()
        and kind_of_word(following)
        and tagged.types[entity.last + 1, OUTSIDE] > 0.5
    ):
        return Entity(tagged, entity.first, entity.last + 1)
    return entity


def _votes(entities: list[Entity]) -> dict[str, Vectors]:
    """How the document uses each name. A person's full name also speaks for its last word."""
    uses = defaultdict(list)
    for entity in entities:
        uses[entity.key].append(entity.types)
        if entity.first < entity.last and entity.types[PERSON] > 0.8:
            uses[Entity(entity.tagged, entity.last, entity.last).key] += [entity.types] * 2
    return {key: np.mean(types, axis=0) for key, types in uses.items()}


def _place_score(entity: Entity, votes: Vectors) -> float:
    own = entity.types
    odds = (own[PLACE] + 1e-4) / (1 - own[PLACE] + 1e-4)
    usual = (votes[PLACE] + 0.02) / (1 - votes[PLACE] + 0.02)
    evidence = -0.5
    if name := entity.name:
        place, form = name.best
        evidence = -2 if form is Form.DEMONYM else 0.8 * (place.prominence - 2.5)
    score = 0.55 * math.log(odds) + 0.45 * math.log(usual) + evidence
    return 1 / (1 + math.exp(-0.6 * score))


def _mention(entity: Entity, score: float, is_demonym: bool = False) -> Mention:
    """An abbreviation keeps its full stop, as in U.S. and Calif."""
    span, words = entity.span, entity.tagged.sentence.words
    if entity.word_at(entity.last + 1) == "." and words[entity.last + 1].start == span.end:
        last, name = entity.words[-1].form, entity.name
        dotted = len(last) == 1 and entity.word_at(entity.last - 1) == "."
        is_code = name and name.best.form is Form.CODE and not last.isupper()
        if dotted or is_code or last in ("St", "Ave", "Rd", "Blvd", "Co"):
            span = Span(span.start, span.end + 1)
    return Mention(span, score, Via.ENGLISH, is_demonym=is_demonym)
