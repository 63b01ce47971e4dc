"""Which recognisers read each text: by its language, its translation and --route."""

from collections.abc import Sequence
from functools import cached_property

from geotk.align.links import links_of
from geotk.align.simalign import SimAligner
from geotk.align.texts import Bitext
from geotk.gazetteer.lookup import Gazetteer, load_gazetteer
from geotk.models.host import Host
from geotk.places.mention import Mention, Recognizer, Text
from geotk.places.recognize.bridge.merging import merge_routes
from geotk.places.recognize.bridge.recognizer import Bridge
from geotk.places.recognize.direct.by_gazetteer import ListedRecognizer
from geotk.places.recognize.direct.recognizer import DirectRecognizer
from geotk.places.recognize.english.bert_tagger import BertTagger
from geotk.places.recognize.english.entities import Tagger
from geotk.places.recognize.english.recognizer import EnglishRecognizer
from geotk.places.recognize.english.rule_tagger import EntityGuesser
from geotk.places.recognize.spacy_pipeline import SpacyRecognizer
from geotk.places.settings import GeoparseSettings
from geotk.records import Record
from geotk.text.language_codes import UNDETERMINED
from geotk.translate.chain import Chain
from geotk.translate.translator import EngineSettings, Translation


class Routes:
    """Models load when a text first needs them."""

    def __init__(self, host: Host, settings: GeoparseSettings) -> None:
        self._host = host
        self._settings = settings
        engines = EngineSettings(host, settings.beam, settings.hub_model, may_fetch=False)
        self._translator = Chain.of(settings.engine, ["argos"], engines, settings.cache)

    @property
    def _gazetteer(self) -> Gazetteer:
        return load_gazetteer(self._host)

    def recognize(self, records: list[Record], texts: list[Text]) -> list[list[Mention] | str]:
        """Each text's mentions, or why it has none."""
        english: list[int] = []
        foreign: list[int] = []
        for index, text in enumerate(texts):
            is_english = self._settings.route != "direct" and text.lang == "en"
            (english if is_english else foreign).append(index)
        found: dict[int, list[Mention] | str] = {}
        if english:
            found.update(
                zip(english, self._english.recognize([texts[i] for i in english]), strict=True)
            )
        bitexts = (
            {}
            if self._settings.route == "direct" or self._settings.fast
            else self._bitexts(records, texts, foreign)
        )
        translated = {i: bitext for i, bitext in bitexts.items() if isinstance(bitext, Bitext)}
        bridged = {}
        if translated:
            bridge = Bridge(
                self._english_for_bridge,
                SimAligner(self._host),
                self._gazetteer,
                self._settings.demonyms,
            )
            bridged = dict(zip(translated, bridge.recognize([*translated.values()]), strict=True))
        if self._settings.route == "bridge":
            found.update({i: bridged[i] if i in bridged else str(bitexts[i]) for i in foreign})
        elif foreign:
            for i, direct in zip(foreign, self._directly([texts[i] for i in foreign]), strict=True):
                found[i] = (
                    merge_routes(self._gazetteer, bridged[i], direct) if i in bridged else direct
                )
        return [found[index] for index in range(len(texts))]

    def _bitexts(
        self, records: list[Record], texts: list[Text], indices: list[int]
    ) -> dict[int, Bitext | str]:
        bitexts: dict[int, Bitext | str] = {}
        untranslated = []
        for i in indices:
            if (translation := records[i].get("translation")) is None:
                untranslated.append(i)
            else:
                bitexts[i] = Bitext(*texts[i], translation, links_of(records[i]) or ())
        for i, result in zip(
            untranslated, self._translator.translate([texts[i] for i in untranslated]), strict=True
        ):
            if isinstance(result, Translation):
                bitexts[i] = Bitext(*texts[i], result.text, result.links or ())
            else:
                bitexts[i] = result
                if self._settings.route == "auto" and texts[i].lang != UNDETERMINED:
                    self._translator.suggest_model(texts[i].lang)
        return bitexts

    def _directly(self, texts: Sequence[Text]) -> list[list[Mention]]:
        """A spaCy pipeline of a language other than English reads the texts in that language."""
        native = self._spacy if self._spacy and self._spacy.lang != "en" else None
        is_native = [bool(native and native.lang in (text.lang, "xx")) for text in texts]
        own = [text for text, flag in zip(texts, is_native, strict=True) if flag]
        others = [text for text, flag in zip(texts, is_native, strict=True) if not flag]
        by_native = iter(native.recognize(own) if native else ())
        by_direct = iter(self._direct.recognize(others) if others else ())
        return [next(by_native if flag else by_direct) for flag in is_native]

    @cached_property
    def _spacy(self) -> SpacyRecognizer | None:
        return (
            SpacyRecognizer(name, self._settings.demonyms)
            if (name := self._settings.spacy_pipeline)
            else None
        )

    @cached_property
    def _english(self) -> Recognizer:
        if self._spacy and self._spacy.lang == "en":
            return self._spacy
        return EnglishRecognizer(
            self._gazetteer,
            self._tagger,
            self._settings.demonyms,
            namesakes=self._settings.demonyms,
        )

    @cached_property
    def _english_for_bridge(self) -> Recognizer:
        """Always with demonyms, as English says "German firm" where others say "Germany firm"."""
        if self._spacy and self._spacy.lang == "en":
            return self._spacy
        return EnglishRecognizer(
            self._gazetteer, self._tagger, demonyms=True, namesakes=self._settings.demonyms
        )

    @cached_property
    def _direct(self) -> Recognizer:
        return (ListedRecognizer if self._settings.fast else DirectRecognizer)(
            self._host, self._gazetteer
        )

    @cached_property
    def _tagger(self) -> Tagger:
        return (EntityGuesser if self._settings.fast else BertTagger)(self._host, self._gazetteer)
