"""The geoparser: each text goes by its route to a recogniser, and all share one resolver."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Literal, get_args

from geotk.align.links import links_of
from geotk.align.simalign import SimAligner
from geotk.align.texts import Bitext
from geotk.errors import UsageError
from geotk.geo.gazetteer import Gazetteer, load_gazetteer
from geotk.places.bert_tagger import BertTagger
from geotk.places.bridge import Bridge
from geotk.places.direct import DirectRecognizer
from geotk.places.english import EnglishRecognizer
from geotk.places.entities import Tagger
from geotk.places.geocoder import Geocoder
from geotk.places.guessing import EntityGuesser
from geotk.places.listed import ListedRecognizer
from geotk.places.mention import Mention, Recognizer, Text
from geotk.places.merging import merge_routes
from geotk.places.neighbours import with_province_codes
from geotk.places.resolver import Bias, Resolver
from geotk.places.results import Presentation
from geotk.places.spacy_pipeline import SpacyRecognizer
from geotk.records import Outcome, Record, Unfinished, optional_text, text_of
from geotk.text.language import languages_of
from geotk.text.language_codes import UNDETERMINED, language_code
from geotk.translate.chain import Chain
from geotk.translate.translator import Translation

Route = Literal["auto", "bridge", "direct"]

_SPACY = "spacy:"


def check(record: Record) -> None:
    text_of(record)
    optional_text(record, "translation")
    links_of(record)


@dataclass
class Geoparser:
    """Models load when a text first needs them."""

    translator: Chain
    route: Route = "auto"
    recognizer: str = "bert"
    demonyms: bool = False
    lang: str | None = None  # Of the texts that do not say.
    bias: Bias = field(default_factory=Bias)
    presentation: Presentation = field(default_factory=Presentation)
    geocoder: Geocoder | None = None
    fast: bool = False

    def __post_init__(self) -> None:
        if self.route not in get_args(Route):
            raise UsageError(f"the route is auto, bridge or direct, not {self.route!r}")
        if self.recognizer != "bert" and not self.recognizer.partition(_SPACY)[2]:
            raise UsageError(
                f"--recognizer takes bert or {_SPACY}NAME_OR_PATH, not {self.recognizer!r}"
            )
        if self.fast and (self.route == "bridge" or self.recognizer != "bert"):
            raise UsageError("--fast runs no neural model, so it takes no bridge or --recognizer")
        if self.lang and not language_code(self.lang):
            raise UsageError(f"--lang: {self.lang!r} is not a language code")

    def __getstate__(self) -> dict[str, Any]:
        """Another process loads its own models."""
        return {setting.name: getattr(self, setting.name) for setting in fields(self)}

    def annotate(self, records: list[Record]) -> list[Outcome]:
        langs = languages_of(records, language_code(self.lang))
        texts = list(map(Text, (record["text"] for record in records), langs))
        outcomes: list[Outcome] = []
        for record, text, mentions in zip(
            records, texts, self._recognize(records, texts), strict=True
        ):
            if isinstance(mentions, str):
                record["places"] = None
                outcomes.append(Unfinished(record, mentions))
                continue
            mentions = with_province_codes(self._gazetteer, text, mentions)
            resolutions = self._resolver.resolve(text, mentions)
            failure = self.geocoder and self.geocoder.fill(text, mentions, resolutions)
            record.update(self.presentation.fields(text.text, mentions, resolutions))
            outcomes.append(Unfinished(record, failure) if failure else record)
        return outcomes

    def _recognize(self, records: list[Record], texts: list[Text]) -> list[list[Mention] | str]:
        """Each text's mentions, or why it has none."""
        english: list[int] = []
        foreign: list[int] = []
        for index, text in enumerate(texts):
            is_english = self.route != "direct" and text.lang == "en"
            (english if is_english else foreign).append(index)
        found: dict[int, list[Mention] | str] = {}
        if english:
            found.update(
                zip(english, self._english.recognize([texts[i] for i in english]), strict=True)
            )
        bitexts = (
            {} if self.route == "direct" or self.fast else self._bitexts(records, texts, foreign)
        )
        translated = {i: bitext for i, bitext in bitexts.items() if isinstance(bitext, Bitext)}
        bridged = {}
        if translated:
            bridge = Bridge(self._english_for_bridge, SimAligner(), self._gazetteer, self.demonyms)
            bridged = dict(zip(translated, bridge.recognize([*translated.values()]), strict=True))
        if self.route == "bridge":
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
            untranslated, self.translator.translate([texts[i] for i in untranslated]), strict=True
        ):
            if isinstance(result, Translation):
                bitexts[i] = Bitext(*texts[i], result.text, result.links or ())
            else:
                bitexts[i] = result
                if self.route == "auto" and texts[i].lang != UNDETERMINED:
                    self.translator.suggest_model(texts[i].lang)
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
    def _gazetteer(self) -> Gazetteer:
        return load_gazetteer()

    @cached_property
    def _resolver(self) -> Resolver:
        return Resolver(self._gazetteer, self.bias)

    @cached_property
    def _spacy(self) -> SpacyRecognizer | None:
        return (
            SpacyRecognizer(name, self.demonyms)
            if (name := self.recognizer.partition(_SPACY)[2])
            else None
        )

    @cached_property
    def _english(self) -> Recognizer:
        if self._spacy and self._spacy.lang == "en":
            return self._spacy
        return EnglishRecognizer(
            self._gazetteer, self._tagger, self.demonyms, namesakes=self.demonyms
        )

    @cached_property
    def _english_for_bridge(self) -> Recognizer:
        """Always with demonyms, as English says "German firm" where others say "Germany firm"."""
        if self._spacy and self._spacy.lang == "en":
            return self._spacy
        return EnglishRecognizer(
            self._gazetteer, self._tagger, demonyms=True, namesakes=self.demonyms
        )

    @cached_property
    def _direct(self) -> Recognizer:
        return (ListedRecognizer if self.fast else DirectRecognizer)(self._gazetteer)

    @cached_property
    def _tagger(self) -> Tagger:
        return (EntityGuesser if self.fast else BertTagger)(self._gazetteer)
