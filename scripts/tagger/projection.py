"""Model-labelled NTREX: the places of each English sentence, found again in its translations."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from example import Example, records
from pretrained import MODELS

from geotk.gazetteer.generic_words import is_generic
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.matching import NameMatch, candidates, demonym_candidates, find_names
from geotk.gazetteer.place import Form, Kind, Place
from geotk.text.language_codes import language_code
from geotk.text.spans import Span
from geotk.text.spelling import is_lower_case, is_unspaced, sound_likeness
from geotk.text.words import Word, split_words

_MIN_LIKENESS = 0.74


def english_entities(path: Path, kept: Path) -> dict[str, list[list[str]]]:
    """Each English sentence's named entities, as type and text, by the English tagger."""
    if not kept.exists():
        from transformers import pipeline

        repository, revision = MODELS["english"]
        tagger = pipeline("ner", repository, revision=revision, aggregation_strategy="first")
        texts = [record["text"] for record in records(path) if record["lang"] == "en"]
        found = {
            text: [(e["entity_group"], text[e["start"] : e["end"]]) for e in tagger(text)]
            for text in texts
        }
        kept.write_text(json.dumps(found))
    return json.loads(kept.read_text())


class Projection:
    def __init__(self, gazetteer: Gazetteer, entities: dict[str, list[list[str]]]) -> None:
        self._gazetteer = gazetteer
        self._entities = entities
        self._meant = cache(self._places_meant)
        self._implied = cache(self._places_implied)

    def examples(self, path: Path) -> Iterator[Example]:
        for record in records(path):
            lang = language_code(record["lang"])
            if lang == "en":
                yield Example(record["text"], lang, [], "ntrex", by_english_tagger=True)
            else:
                yield self._projected(record["text"], lang, record["translation"])

    def _places_meant(self, name: str, lang: str) -> frozenset[Place]:
        return frozenset(found.place for found in candidates(self._gazetteer, name, lang)[:4])

    def _places_implied(self, english: str) -> frozenset[Place]:
        """Those of demonyms and of institutions' names, which a translator may spell out."""
        words = split_words(english, Span(0, len(english)))
        found = [
            name.best.place
            for name in find_names(self._gazetteer, words, "en")
            if words[name.first].form[0].isupper() and name.best.place.prominence > 5.5
        ]
        for word in words:
            if word.form[0].isupper():
                found += [c.place for c in demonym_candidates(self._gazetteer, word.form)]
        return frozenset(found)

    def _projected(self, text: str, lang: str, english: str) -> Example:
        entities = self._entities.get(english, [])
        wanted = dict.fromkeys(name for kind, name in entities if kind == "LOC")
        implied = set().union(*(self._implied(name) for kind, name in entities if kind != "PER"))
        words = split_words(text, Span(0, len(text)))
        names = find_names(self._gazetteer, words, lang) if wanted or implied else []
        names = [name for name in names if not is_lower_case(words[name.first].form)]
        found = [self._spans(name, lang, words, names) for name in wanted]
        places, unknown = [span for spans in found for span in spans], []
        for name in names:
            if name.best.place in implied:
                is_plain = not name.inflected and name.best.form is not Form.DEMONYM
                is_country = name.best.place.kind is Kind.COUNTRY
                (places if is_plain and is_country else unknown).append(name.span)
        edges = {edge + step for span in places for edge in span for step in (-1, 0, 1)}
        unknown += [
            Span(word.start, word.end)
            for word in words
            if edges & {word.start, word.end} and is_generic(word.form)
        ]
        if not all(found):
            unknown = [Span(0, len(text))]
        return Example(text, lang, _longest(places), "ntrex", unknown=unknown)

    def _spans(
        self, english: str, lang: str, words: list[Word], names: list[NameMatch]
    ) -> list[Span]:
        meant = self._meant(english, "en")
        if listed := [
            name.span
            for name in names
            if any(n.place in meant and n.form is not Form.DEMONYM for n in name.named)
        ]:
            return listed
        size, alike = len(english.split()), []
        for first in range(len(words) - size + 1):
            run = words[first : first + size]
            if all(w.form[0].isalpha() and not is_lower_case(w.form) for w in (run[0], run[-1])):
                spelt = " ".join(word.form for word in run)
                if len(spelt) > 2 and not is_unspaced(spelt):
                    alike.append((sound_likeness(spelt, english), spelt, run))
        alike.sort(key=lambda found: -found[0])
        for likeness, spelt, _ in alike[:3]:
            if likeness >= _MIN_LIKENESS or meant & self._meant(spelt, lang):
                return [Span(own[0].start, own[-1].end) for _, same, own in alike if same == spelt]
        return []


def _longest(spans: list[Span]) -> list[Span]:
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start - span.end):
        if not any(map(span.overlaps, kept)):
            kept.append(span)
    return sorted(kept)
