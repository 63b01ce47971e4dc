"""The geoparser: each text goes by its route to a recogniser, and all share one resolver."""

from typing import Any

from geotk.align.links import links_of
from geotk.gazetteer.lookup import load_gazetteer
from geotk.models.host import Host
from geotk.models.language_id import languages_of
from geotk.places.guidance import Guidance
from geotk.places.mention import Text
from geotk.places.presentation import Presentation
from geotk.places.recognize.routes import Routes
from geotk.places.resolve.corrections import Corrections
from geotk.places.resolve.online import OnlineGeocoder
from geotk.places.resolve.resolver import Resolver
from geotk.places.settings import GeoparseSettings
from geotk.records import Outcome, Record, Unfinished, optional_text, text_of
from geotk.text.language_codes import language_code


def check(record: Record) -> None:
    text_of(record)
    optional_text(record, "translation")
    links_of(record)


class Geoparser:
    def __init__(
        self, host: Host, settings: GeoparseSettings, guidance: Guidance | None = None
    ) -> None:
        self._host = host
        self._settings = settings
        self._routes = Routes(host, settings)
        gazetteer = load_gazetteer(host)
        self._guidance = guidance or Guidance.of(gazetteer, settings, Corrections())
        self._resolver = Resolver(gazetteer, self._guidance)
        self._geocoder = settings.geocoder and OnlineGeocoder(
            host, settings.geocoder, settings.geocoder_url, settings.geocoder_delay
        )
        self._presentation = Presentation(settings, self._guidance)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process loads its own models."""
        return Geoparser, (self._host, self._settings, self._guidance)

    def annotate(self, records: list[Record]) -> list[Outcome]:
        langs = languages_of(self._host, records, language_code(self._settings.lang))
        texts = list(map(Text, (record["text"] for record in records), langs, strict=False))
        recognised = self._routes.recognize(records, texts)
        parses = self._resolver.resolve(
            [
                (text, [] if isinstance(mentions, str) else mentions)
                for text, mentions in zip(texts, recognised, strict=True)
            ]
        )
        outcomes: list[Outcome] = []
        for record, mentions, parse in zip(records, recognised, parses, strict=True):
            if isinstance(mentions, str):
                failure, fields = mentions, dict[str, Any](places=None)
            else:
                failure = self._geocoder.fill(parse) if self._geocoder else ""
                fields = self._presentation.fields(parse)
            _add(record, parse.text.lang, fields)
            outcomes.append(Unfinished(record, failure) if failure else record)
        return outcomes


def _add(record: Record, lang: str, fields: Record) -> None:
    """What the input had under these names is kept, unless an earlier run wrote it."""
    given = record.get("lang")
    if given != lang and language_code(given) != lang:
        if given not in (None, ""):
            record.setdefault("source_lang", given)
        record["lang"] = lang
    for name, value in fields.items():
        if isinstance(record.get(name), str | int | float):
            record[f"input_{name}"] = record[name]
        record[name] = value
