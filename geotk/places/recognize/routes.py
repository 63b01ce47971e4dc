"""Which recognisers read each text: by its language, its translation and --route."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import regex

from geotk.align.links import links_of
from geotk.align.simalign import SimAligner
from geotk.align.texts import Bitext
from geotk.gazetteer.lookup import load_gazetteer
from geotk.gazetteer.matching import candidates
from geotk.models.host import Host
from geotk.places.mention import Mention, Recognizer, Text, without_overlaps
from geotk.places.recognize.bridge.merging import merge_routes
from geotk.places.recognize.bridge.recognizer import Bridge
from geotk.places.recognize.english.recognizer import EnglishRecognizer
from geotk.places.recognize.spacy_pipeline import SpacyRecognizer
from geotk.places.recognize.tagger import Tagger
from geotk.places.settings import GeoparseSettings
from geotk.records import Record
from geotk.text.language_codes import UNDETERMINED, language_code
from geotk.text.sentences import split_sentences
from geotk.text.spans import Span
from geotk.text.varieties import fullest_tag
from geotk.translate.chain import Chain
from geotk.translate.translator import EngineSettings

_DOUBTFUL = 0.5  # Below this score, a translation may still change the answer.
_OTHER_SCRIPT = regex.compile(r"[\p{L}--\p{Latin}--\p{Common}]{2}[^\p{Latin}\n]*", regex.V1)


class Routes:
    """Models load when a text first needs them."""

    def __init__(self, host: Host, settings: GeoparseSettings) -> None:
        self._host = host
        self._settings = settings
        self._gazetteer = load_gazetteer(host)
        self._tagger = Tagger(host, settings.fast, settings.demonyms)
        engines = EngineSettings(host, settings.beam, settings.hub_model, may_fetch=False)
        self._translator = Chain.of(settings.engine, ["argos"], engines, settings.cache)

    def recognize(self, records: list[Record], texts: list[Text]) -> list[list[Mention] | str]:
        """Each text's mentions, or why it has none."""
        foreign = [i for i, text in enumerate(texts) if text.lang != "en"]
        given = {
            i: Bitext(*texts[i], records[i]["translation"], links_of(records[i]) or ())
            for i in foreign
            if records[i].get("translation") is not None
        }
        untranslated = {
            i: Text(texts[i].text, fullest_tag(records[i], texts[i].lang))
            for i in foreign
            if i not in given
        }
        if self._settings.route == "bridge":
            bitexts, faults = self._translated(untranslated)
            english = {i: text for i, text in enumerate(texts) if text.lang == "en"}
            found = self._as_written(english) | self._bridged(given | bitexts)
            return [found[i] if i in found else faults[i] for i in range(len(texts))]
        found = self._as_written(dict(enumerate(texts)))
        if not self._settings.fast:
            self._add_other_scripts(texts, found)
        if self._settings.route == "auto" and not self._settings.fast:
            for i, bridged in self._bridged(given).items():
                found[i] = merge_routes(self._gazetteer, bridged, found[i])
            self._settle_doubts(untranslated, found)
        return [found[i] for i in range(len(texts))]

    def _add_other_scripts(self, texts: list[Text], found: dict[int, list[Mention]]) -> None:
        """The English reader goes by capitals, and cannot read a clause in Arabic or Russian."""
        clauses = [
            (i, clause)
            for i, (text, lang) in enumerate(texts)
            if lang == "en" and not text.isascii()
            for clause in _OTHER_SCRIPT.finditer(text)
        ]
        read = self._tagger.recognize([Text(clause[0], UNDETERMINED) for _, clause in clauses])
        for (i, clause), mentions in zip(clauses, read, strict=True):
            shifted = [replace(m, span=m.span.shifted(clause.start())) for m in mentions]
            found[i] = without_overlaps(found[i] + shifted)

    def _settle_doubts(self, texts: dict[int, Text], found: dict[int, list[Mention]]) -> None:
        """Translating costs many times what tagging does, so only doubtful sentences get it."""
        doubtful = {
            (i, sentence): Text(sentence.of(text.text), text.lang)
            for i, text in texts.items()
            if found[i] and self._translator.serves(*text)
            for sentence in self._doubtful_sentences(_in_plain_language(text), found[i])
        }
        for (i, sentence), bridged in self._bridged(self._translated(doubtful)[0]).items():
            carried = [replace(m, span=m.span.shifted(sentence.start)) for m in bridged]
            inside = [m for m in found[i] if m.span.overlaps(sentence)]
            outside = [m for m in found[i] if not m.span.overlaps(sentence)]
            merged = merge_routes(self._gazetteer, carried, inside)
            found[i] = sorted(outside + merged, key=lambda mention: mention.span)

    def _doubtful_sentences(self, text: Text, mentions: Sequence[Mention]) -> Iterator[Span]:
        doubts = [
            mention.span
            for mention in mentions
            if mention.score < _DOUBTFUL
            or not candidates(self._gazetteer, mention.span.of(text.text), text.lang)
        ]
        for sentence in split_sentences(*text) if doubts else ():
            if any(map(sentence.overlaps, doubts)):
                yield sentence

    def _translated[Key](self, texts: dict[Key, Text]) -> tuple[dict[Key, Bitext], dict[Key, str]]:
        """The texts that could be translated, and why the others could not."""
        bitexts: dict[Key, Bitext] = {}
        faults: dict[Key, str] = {}
        for key, result in zip(texts, self._translator.translate([*texts.values()]), strict=True):
            if isinstance(result, str):
                faults[key] = result
            else:
                source = _in_plain_language(texts[key])
                bitexts[key] = Bitext(*source, result.text, result.links or ())
        return bitexts, faults

    def _bridged[Key](self, bitexts: dict[Key, Bitext]) -> dict[Key, list[Mention]]:
        found = self._bridge.recognize([*bitexts.values()]) if bitexts else []
        return dict(zip(bitexts, found, strict=True))

    def _as_written(self, texts: dict[int, Text]) -> dict[int, list[Mention]]:
        groups: dict[Recognizer, dict[int, Text]] = defaultdict(dict)
        for i, text in texts.items():
            groups[self._recognizer_of(text.lang)][i] = text
        return {
            i: mentions
            for recognizer, own in groups.items()
            for i, mentions in zip(own, recognizer.recognize([*own.values()]), strict=True)
        }

    def _recognizer_of(self, lang: str) -> Recognizer:
        """A spaCy pipeline reads the texts in its language; a multilingual one all but English."""
        if (spacy := self._spacy) and (spacy.lang == lang or (spacy.lang == "xx" and lang != "en")):
            return spacy
        return self._english if lang == "en" and not self._settings.fast else self._tagger

    @cached_property
    def _english(self) -> EnglishRecognizer:
        return EnglishRecognizer(self._host, self._settings.demonyms, self._settings.demonyms)

    @cached_property
    def _spacy(self) -> SpacyRecognizer | None:
        name = self._settings.spacy_pipeline
        return SpacyRecognizer(name, self._settings.demonyms) if name else None

    @cached_property
    def _bridge(self) -> Bridge:
        # Always with demonyms, as English says "German firm" where others say "Germany firm".
        english: Recognizer = EnglishRecognizer(self._host, True, self._settings.demonyms)
        if self._spacy and self._spacy.lang == "en":
            english = self._spacy
        return Bridge(english, SimAligner(self._host), self._gazetteer, self._settings.demonyms)


def _in_plain_language(text: Text) -> Text:
    """Only translators care for a variety such as pt-BR."""
    return Text(text.text, language_code(text.lang) or UNDETERMINED)
