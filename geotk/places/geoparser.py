"""The geoparser: each text goes by its route to a recogniser, and all share one resolver."""

from typing import Any

from geotk.align.links import links_of
from geotk.gazetteer.lookup import load_gazetteer
from geotk.models.host import Host
from geotk.models.language_id import languages_of
from geotk.places.mention import Text
from geotk.places.presentation import Presentation
from geotk.places.recognize.routes import Routes
from geotk.places.resolve.neighbours import with_province_codes
from geotk.places.resolve.online import OnlineGeocoder
from geotk.places.resolve.resolver import Bias, Resolver
from geotk.places.settings import GeoparseSettings
from geotk.records import Outcome, Record, Unfinished, optional_text, text_of
from geotk.text.language_codes import language_code


def check(record: Record) -> None:
    text_of(record)
    optional_text(record, "translation")
    links_of(record)


class Geoparser:
    def __init__(self, host: Host, settings: GeoparseSettings) -> None:
        self._host = host
        self._settings = settings
        self._routes = Routes(host, settings)
        codes = settings.country
        codes = codes.split(",") if isinstance(codes, str) else codes
        self._gazetteer = load_gazetteer(host)
        self._resolver = Resolver(self._gazetteer, Bias.of(self._gazetteer, settings.near, codes))
        self._geocoder = settings.geocoder and OnlineGeocoder(
            host, settings.geocoder, settings.geocoder_url, settings.geocoder_delay
        )
        self._presentation = Presentation(
            settings.min_confidence, settings.candidates, settings.focus, settings.phrases
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process loads its own models."""
        return Geoparser, (self._host, self._settings)

    def annotate(self, records: list[Record]) -> list[Outcome]:
        langs = languages_of(self._host, records, language_code(self._settings.lang))
        texts = list(map(Text, (record["text"] for record in records), langs, strict=False))
        outcomes: list[Outcome] = []
        for record, text, mentions in zip(
            records, texts, self._routes.recognize(records, texts), strict=True
        ):
            if isinstance(mentions, str):
                record["places"] = None
                outcomes.append(Unfinished(record, mentions))
                continue
            mentions = with_province_codes(self._gazetteer, text, mentions)
            resolutions = self._resolver.resolve(text, mentions)
            failure = self._geocoder and self._geocoder.fill(text, mentions, resolutions)
            record.update(self._presentation.fields(text.text, mentions, resolutions))
            outcomes.append(Unfinished(record, failure) if failure else record)
        return outcomes
