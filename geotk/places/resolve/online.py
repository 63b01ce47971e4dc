"""An online geocoder, asked only about names that the gazetteer lacks, and only when named."""

import logging
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal
from urllib.parse import urlsplit

from geotk import __version__
from geotk.errors import UsageError
from geotk.gazetteer.lookup import load_gazetteer
from geotk.gazetteer.place import Kind, Place
from geotk.models.host import Host
from geotk.places.resolve.resolution import Parse, Resolution
from geotk.storage.cache import Cache
from geotk.text.sentences import without_surrogates

log = logging.getLogger(__name__)

Service = Literal["nominatim", "geonames"]

_URLS = {
    "nominatim": "https://nominatim.openstreetmap.org",
    "geonames": "https://secure.geonames.org",
}
# Nominatim's policy allows one request a second; a free GeoNames account 1,000 an hour.
_DELAYS_S = {"nominatim": 1.0, "geonames": 3.6}
_CREDITS = {
    "nominatim": "places from Nominatim are © OpenStreetMap contributors, under the ODbL; its "
    "public server's policy is at https://operations.osmfoundation.org/policies/nominatim/",
    "geonames": "places from geonames.org are under CC BY 4.0",
}
_PROBABILITY = 0.5  # The service sees the name without its text.
_MAX_FAILURES = 3


@dataclass
class OnlineGeocoder:
    host: Host
    service: Service
    url: str | None = None
    delay_s: float | None = None
    _failures: int = 0
    _last_failure: str = ""

    def __post_init__(self) -> None:
        if self.host.offline:
            raise UsageError("--geocoder sends names to a service, which --offline forbids")
        if self.service == "geonames" and not self.host.account("geonames").key:
            raise UsageError("--geocoder geonames needs GEOTK_GEONAMES_USERNAME")
        self.url = (self.url or _URLS[self.service]).rstrip("/")
        if f".{urlsplit(self.url).hostname}".endswith((".openstreetmap.org", ".geonames.org")):
            self.delay_s = max(self.delay_s or 0, _DELAYS_S[self.service])

    def fill(self, parse: Parse) -> str:
        """Resolve each unlisted place that the service knows; return any failure."""
        failure = ""
        for index, mention in enumerate(parse.mentions):
            resolution = parse.resolutions[index]
            if resolution.place or mention.is_demonym:
                continue
            # Left to itself, a service gives the foreign namesake that the resolver has refused.
            country = resolution.within.country if resolution.within else None
            name = without_surrogates(mention.span.of(parse.text.text))
            if not (answers := self._answers(name, country)):
                failure = self._last_failure
            elif (fields := answers[name]) and (
                not country or fields["country"] in (country, None)
            ):
                place = self._place(fields)
                parse.resolutions[index] = Resolution(place, _PROBABILITY, source=self.service)
        return failure

    def _answers(self, name: str, country: str | None) -> dict[str, Any]:
        """The answer under the name, from the cache or the service; empty if that failed."""
        from geopy.exc import GeopyError

        cache, scope = Cache(self.host.home, "geocoder"), f"{self.service} {self.url} en {country}"
        answers = cache.get(scope, [name])
        if not answers and self._failures < _MAX_FAILURES:
            try:
                answers = {name: self._ask(name, country)}
            except (GeopyError, ValueError, KeyError, TypeError) as error:
                self._failures += 1
                cause = re.sub(r"username=[^&\s]*", "username=...", str(error))
                self._last_failure = f"{self.service} failed: {cause:.150}"
            else:
                self._failures = 0
                cache.put(scope, answers)
        return answers

    def _ask(self, name: str, country: str | None) -> dict[str, Any] | None:
        from geopy.exc import GeocoderServiceError

        limit = {"country" if self.service == "geonames" else "country_codes": country}
        try:
            location = self._geocode(name, **limit)
        except GeocoderServiceError as error:
            # GeoNames may report finding nothing as error 15, whose number geopy drops.
            if not str(error).lower().startswith("no result"):
                raise
            location = None
        if location is None:
            return None
        raw, address = location.raw, location.raw.get("address", {})
        return {
            "name": raw.get("name") or location.address.partition(",")[0],
            "lat": location.latitude,
            "lon": location.longitude,
            "country": (raw.get("countryCode") or address.get("country_code", "")).upper() or None,
            "region": raw.get("adminName1") or address.get("state"),
            "geonameid": raw.get("geonameId"),
        }

    def _place(self, fields: dict[str, Any]) -> Place:
        country = load_gazetteer(self.host).area(fields["country"] or "")
        return Place(
            kind=Kind.SITE,
            id=fields["geonameid"] and f"geonames:{fields['geonameid']}",
            country_iso3=country.country_iso3 if country else None,
            **fields,
        )

    @cached_property
    def _geocode(self) -> Callable[..., Any]:
        from functools import partial

        from geopy.extra.rate_limiter import RateLimiter
        from geopy.geocoders import GeoNames, Nominatim

        url = urlsplit(str(self.url))
        settings = {
            "scheme": url.scheme,
            "domain": url.netloc + url.path,
            "timeout": 10,
            "user_agent": f"geotk/{__version__}",
        }
        if self.service == "geonames":
            ask = GeoNames(self.host.account("geonames").key, **settings).geocode
        else:
            ask = partial(Nominatim(**settings).geocode, addressdetails=True, language="en")
        delay = _DELAYS_S[self.service] if self.delay_s is None else self.delay_s
        log.info("%s", _CREDITS[self.service])
        limited: Callable[..., Any] = RateLimiter(
            ask,
            min_delay_seconds=delay,
            max_retries=0,
            error_wait_seconds=delay,
            swallow_exceptions=False,
        )
        return limited
