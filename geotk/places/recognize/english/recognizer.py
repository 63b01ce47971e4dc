"""The English recogniser: named entities, weighed against the gazetteer and the document."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from geotk.gazetteer.generic_words import kind_of_word
from geotk.gazetteer.lookup import load_gazetteer
from geotk.gazetteer.matching import NameMatch, demonym_candidates
from geotk.gazetteer.place import Form, Kind
from geotk.models.encoder import Vectors
from geotk.models.host import Host
from geotk.places.mention import MIN_SCORE, Mention, Text, Via, without_overlaps
from geotk.places.recognize.english.bert_tagger import BertTagger
from geotk.places.recognize.english.entities import (
    GROUP,
    OTHER,
    OUTSIDE,
    PERSON,
    PLACE,
    Entity,
    Tagged,
)
from geotk.text.spans import Span

# Even a sure span can have the wrong boundaries, or be a building, the more so if it is not listed.
_LISTED_CEILING, _UNLISTED_CEILING = 0.95, 0.62
_DATELINE_EVIDENCE = 3


class EnglishRecognizer:
    """`namesakes` adds the places that institutions are called after, as in Leeds Council."""

    def __init__(self, host: Host, demonyms: bool = False, namesakes: bool = False) -> None:
        self._namesakes = namesakes
        self._gazetteer = load_gazetteer(host)
        self._demonyms = demonyms
        self._tagger = BertTagger(host)

    def recognize(self, texts: Sequence[Text]) -> list[list[Mention]]:
        return [self._document(sentences) for sentences in self._tagger.tag(texts)]

    def _document(self, sentences: list[Tagged]) -> list[Mention]:
        found = (_completed(entity) for tagged in sentences for entity in tagged.entities())
        entities = [part for entity in found for part in self._separated(entity)]
        votes = _votes(entities)
        scored = [(entity, self._score(entity, votes[entity.key])) for entity in entities]
        places = [(entity, score) for entity, score in scored if score >= MIN_SCORE]
        known = {entity.key for entity, _ in places}
        mentions = [_mention(entity, score) for entity, score in places if entity.name]
        for tagged in sentences:
            mentions += self._hashtags(tagged)
        mentions += [_mention(entity, score) for entity, score in places if not entity.name]
        for entity in entities:
            mentions += self._parts(entity, known)
        return without_overlaps(mentions)

    def _separated(self, entity: Entity) -> list[Entity]:
        """Two places with no comma between them, as in "Tulsa Oklahoma", are two names."""
        if entity.types[PLACE] > 0.5 and not entity.name:
            for cut in range(entity.first, entity.last):
                halves = [
                    Entity(entity.tagged, entity.first, cut),
                    Entity(entity.tagged, cut + 1, entity.last),
                ]
                if all(half.name and self._is_plain(half, half.name, 4) for half in halves):
                    return halves
        return [entity]

    def _score(self, entity: Entity, votes: Vectors) -> float:
        """The tagger's view here and across the document, moved by what the gazetteer knows."""
        evidence = -4.0 if self._is_word(entity) else -1.0
        if name := entity.name:
            place, form = name.best
            if form is Form.DEMONYM:
                evidence = -2
            elif self._is_distinctive(entity, name):
                evidence = 0.8 * (place.prominence - 2.5) + _DATELINE_EVIDENCE * _opens_report(
                    entity
                )
        odds = 0.5 * _log_odds(entity.types[PLACE], 1e-4) + 0.5 * _log_odds(votes[PLACE], 0.01)
        ceiling = _LISTED_CEILING if name else _UNLISTED_CEILING
        return ceiling / (1 + math.exp(-0.7 * (odds + evidence)))

    def _hashtags(self, tagged: Tagged) -> Iterator[Mention]:
        """Hashtags stand outside a sentence's grammar, where the tagger has little to go on."""
        words = tagged.sentence.words
        for name in _longest_first(tagged.sentence.names):
            entity = Entity(tagged, name.first, name.last)
            if all(word.in_hashtag for word in entity.words) and self._is_plain(entity, name, 5):
                beside = words[max(name.first - 1, 0) : name.last + 2]
                edges = (word for word in beside if word not in entity.words and word.in_hashtag)
                joined = any(w.end == name.span.start or w.start == name.span.end for w in edges)
                if not joined:
                    yield _mention(entity, 0.8)

    def _parts(self, entity: Entity, known: set[str]) -> Iterator[Mention]:
        """Places and demonyms inside a name that is not itself a place: US-led, French Open."""
        kind = int(entity.types.argmax())
        if kind == PERSON:
            return
        tried: list[Span] = []
        for name in _longest_first(entity.tagged.sentence.names):
            inside = entity.first <= name.first and name.last <= entity.last
            if not inside or any(map(name.span.overlaps, tried)):
                continue
            tried.append(name.span)
            part = Entity(entity.tagged, name.first, name.last)
            if any(form is Form.DEMONYM for _, form in name.named):
                if self._namesakes or (self._demonyms and kind != GROUP):
                    yield _mention(part, 0.6 if kind == GROUP else 0.85, is_demonym=True)
            elif kind == OTHER and entity.word_at(name.last + 1) == "-":
                if self._is_plain(part, name, 3):
                    yield _mention(part, 0.85)
            elif (
                kind == OTHER
                and kind_of_word(entity.word_at(name.last + 1)) is name.best.place.kind
            ):
                yield _mention(part, 0.8)  # "the Basque region"
            elif self._namesakes and part != entity and part.key in known:
                yield _mention(part, 0.75)
            elif self._namesakes and part != entity and self._is_namesake(part, name, entity):
                yield _mention(part, 0.55)
        if self._demonyms and kind == OTHER and demonym_candidates(self._gazetteer, entity.key):
            yield _mention(entity, 0.7, is_demonym=True)

    def _is_namesake(self, part: Entity, name: NameMatch, whole: Entity) -> bool:
        """Whether an institution is called after the place: Leeds City Council, Bank of Ghana."""
        rest = whole.words[part.last - whole.first + 1 :]
        leads = part.first == whole.first and all(self._tagger.reader.is_word(w.form) for w in rest)
        follows = not rest and part.word_at(part.first - 1) == "of"
        least = 3 if part.first < part.last else 4.5
        return (leads or follows) and self._is_plain(part, name, least)

    def _is_word(self, entity: Entity) -> bool:
        return entity.first == entity.last and self._tagger.reader.is_word(entity.words[0].form)

    def _is_distinctive(self, entity: Entity, name: NameMatch) -> bool:
        """Whether the name is more than an everyday word that some village is also called."""
        place, form = name.best
        if len(entity.key) <= 3 and entity.key.upper() == "".join(w.form for w in entity.words):
            return (form is Form.CODE and place.kind is not Kind.CITY) or place.prominence > 7
        return not self._is_word(entity) or place.prominence > 6.5

    def _is_plain(self, entity: Entity, name: NameMatch, prominence: float) -> bool:
        """Whether the words are the usual name of a place this well known, and little else."""
        place, form = name.best
        return (
            (form is Form.MAIN or place.kind is Kind.COUNTRY or place.kind is Kind.PROVINCE)
            and form is not Form.DEMONYM
            and entity.words[0].form[0].isupper()
            and self._is_distinctive(entity, name)
            and place.prominence >= prominence
        )


def _opens_report(entity: Entity) -> bool:
    """A name before a dash or an agency's, at the head of a sentence: "Lagos, May 2 (AP) -"."""
    following = entity.tagged.sentence.words[entity.last + 1 : entity.last + 9]
    if entity.first or not following:
        return False
    after = [word.form for word in following]
    if after[0] == "-":
        return following[0].start != entity.span.end  # A hyphen is no dash.
    return after[0] in ",(" and ("-" in after or ("(" in after and any(map(str.isdigit, after))))


def _log_odds(probability: float, floor: float) -> float:
    return math.log((probability + floor) / (1 - probability + floor))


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
    return {key: np.add.reduce(types) / len(types) for key, types in uses.items()}


def _mention(entity: Entity, score: float, is_demonym: bool = False) -> Mention:
    """An abbreviation keeps its full stop, as in U.S. and Calif."""
    span, words = entity.span, entity.tagged.sentence.words
    if entity.word_at(entity.last + 1) == "." and words[entity.last + 1].start == span.end:
        last, name = entity.words[-1].form, entity.name
        dotted = len(last) <= 2 and entity.word_at(entity.last - 1) == "."
        is_code = name and name.best.form is Form.CODE and not last.isupper()
        if dotted or is_code or last in ("St", "Ave", "Rd", "Blvd", "Co"):
            span = Span(span.start, span.end + 1)
    return Mention(span, score, Via.ENGLISH, is_demonym=is_demonym)
