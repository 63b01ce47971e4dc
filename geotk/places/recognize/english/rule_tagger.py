"""Names in English text and their likely types, by capitals, neighbours and the gazetteer alone.

It stands in for the BERT tagger under --fast.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from geotk.gazetteer.generic_words import is_generic, kind_of_word
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.matching import NameMatch, demonym_candidates
from geotk.gazetteer.place import Form, Kind
from geotk.models.host import Host
from geotk.models.pretrained import ENGLISH_NER
from geotk.models.vocabulary import load_vocabulary
from geotk.places.mention import Text
from geotk.places.recognize.english.capitals import name_runs
from geotk.places.recognize.english.entities import (
    GROUP,
    OTHER,
    OUTSIDE,
    PERSON,
    PLACE,
    Entity,
    Tagged,
)
from geotk.places.recognize.recasing import Reader, Sentence


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_LOCATING = _words("in near across throughout outside around downtown into toward towards")
_DIRECTING = _words("at from to of on via between and")
_SPEAKING = _words("said says told added wrote asked explained who")
_TITLES = _words(
    "Mr Mrs Ms Miss Dr Sir Lord Lady Rev Sen Rep Gov Gen Sgt Lt Capt Col Prof President Minister "
    "Senator Governor Mayor Judge Chief Sheriff Officer Coach King Queen Prince Princess Pope "
    "Secretary Director Chairman Attorney Commissioner Councilman Superintendent Hurricane"
)
_SITES = _words(
    "Street St Road Rd Avenue Ave Boulevard Blvd Drive Lane Highway Square Bridge Park Airport "
    "Valley Bay Beach Creek Canyon Coast Gulf Strait Hill Hills Heights Springs Falls Forest"
)
_INSTITUTIONS = _words(
    "University College School Council Department Police Court Bank Church Hospital Company Group "
    "Inc Corp Ltd Party Association Committee Commission Board Club United FC Times Post News"
)
_SURE, _LIKELY, _EVEN, _UNLIKELY, _RULED_OUT = 0.98, 0.9, 0.4, 0.04, 0.001


class EntityGuesser:
    def __init__(self, host: Host, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self.reader = Reader(load_vocabulary(host, ENGLISH_NER), gazetteer, sparing=True)

    def tag(self, texts: Sequence[Text]) -> list[list[Tagged]]:
        return [[*filter(None, map(self._tagged, self.reader.read(text)))] for text in texts]

    def _tagged(self, sentence: Sentence) -> Tagged | None:
        if not (runs := name_runs(sentence, self.reader)):
            return None
        types = np.zeros((len(sentence.words), 5), np.float32)
        types[:, OUTSIDE] = 1
        tagged = Tagged(sentence, types, np.zeros(len(types), np.float32))
        for run in runs:
            for entity in self._entities(Entity(tagged, *run)):
                share, rival = self._guess(entity)
                rows = types[entity.first : entity.last + 1]
                rows[:, OUTSIDE], rows[:, PLACE], rows[:, rival] = 0, share, 1 - share
                tagged.begins[entity.first] = 1
        return tagged

    def _entities(self, run: Entity) -> Iterator[Entity]:
        """A run such as "Ohio Governor John Kasich" holds several names."""
        forms = [word.form for word in run.words]
        if (
            len(forms) > 1
            and forms[0] == "The"
            and not (run.name and run.name.best.place.name.startswith("The "))
        ):
            yield from self._entities(Entity(run.tagged, run.first + 1, run.last))
            return
        if not run.name:
            for at in range(1, len(forms)):
                if forms[at] in _TITLES or forms[at] in ("of", "-"):
                    rest = run.first + at + (forms[at] not in _TITLES)
                    head = Entity(run.tagged, run.first, run.first + at - 1)
                    if rest <= run.last and _INSTITUTIONS.isdisjoint(forms[:at]):
                        yield head
                        yield from self._entities(Entity(run.tagged, rest, run.last))
                        return
        yield run

    def _guess(self, entity: Entity) -> tuple[float, int]:
        """The probability that it is a place, and what it is if not."""
        forms, name = [word.form for word in entity.words], entity.name
        before, after = entity.word_at(entity.first - 1), entity.word_at(entity.last + 1)
        before = entity.word_at(entity.first - 2) if before == "the" else before.lower()
        if name and not self._is_demonym(entity.key, name):
            return self._guess_listed(entity, name, before, after)
        opening = (n for n in entity.tagged.sentence.names if n.first == entity.first)
        if name or any(form is Form.DEMONYM for n in opening for _, form in n.named):
            return _RULED_OUT, OTHER
        if forms[0] in _TITLES:
            return _RULED_OUT, PERSON
        if not _INSTITUTIONS.isdisjoint(forms):
            return _RULED_OUT, GROUP
        if len(forms) > 1:
            if forms[-1] in _SITES or kind_of_word(forms[-1]):
                return (_SURE if before in _LOCATING | _DIRECTING else _LIKELY), GROUP
            if is_generic(forms[0]) and Entity(entity.tagged, entity.first + 1, entity.last).name:
                return _SURE, GROUP
        if self.reader.is_word(forms[-1]) or forms[0].isupper():
            return _RULED_OUT, GROUP
        if before in _LOCATING and len(forms) == 1:
            return _LIKELY, GROUP
        return _RULED_OUT, PERSON

    def _guess_listed(
        self, entity: Entity, name: NameMatch, before: str, after: str
    ) -> tuple[float, int]:
        """The recogniser adds the place's prominence, so a large city needs little from here."""
        place, form = name.best
        if place.kind in (Kind.COUNTRY, Kind.CONTINENT):
            return (
                _SURE if form is not Form.CODE or entity.words[0].form.isupper() else _EVEN
            ), GROUP
        if form is Form.CODE and before != ",":
            return (_LIKELY if before in _LOCATING else _RULED_OUT), GROUP
        if before in _LOCATING or self._is_qualified(entity):
            return _SURE, PERSON
        if after in _SPEAKING or before in _SPEAKING:
            return _UNLIKELY / 10, PERSON
        if form is not Form.MAIN and place.kind is Kind.CITY and place.prominence < 7:
            return _UNLIKELY / 10, GROUP
        if entity.first < entity.last:
            return _LIKELY, GROUP
        return (_EVEN if before in _DIRECTING else _UNLIKELY), PERSON

    def _is_demonym(self, key: str, name: NameMatch) -> bool:
        """Some are also a country's name in another language, as Israeli is."""
        return name.best.form is not Form.MAIN and bool(demonym_candidates(self._gazetteer, key))

    def _is_qualified(self, entity: Entity) -> bool:
        """Whether a province or country follows, as in "Athens, Georgia"."""
        return entity.word_at(entity.last + 1) == "," and any(
            name.first == entity.last + 2
            and name.best.place.kind in (Kind.PROVINCE, Kind.COUNTRY)
            and entity.word_at(name.first)[0].isupper()
            for name in entity.tagged.sentence.names
        )
