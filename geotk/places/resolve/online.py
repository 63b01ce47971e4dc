"""An online geocoder, asked only about names that the gazetteer lacks, and only when named."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal
from urllib.parse import urlsplit

from geotk import __version__
from geotk.errors import UsageError
from geotk.gazetteer.place import Kind, Place
from geotk.models.host import Host
from geotk.places.mention import Mention, Text
from geotk.places.resolve.resolver import Resolution
from geotk.storage.cache import Cache
from geotk.text.sentences import without_surrogates

Service = Literal["nominatim", "geonames"]

_URLS = {
    "nominatim": "https://nominatim.openstreetmap.org",
    "geonames": "https://secure.geonames.org",
}
# Nominatim's policy allows one request a second; a free GeoNames account 1,000 an hour.
_DELAYS_S = {"nominatim": 1.0, "geonames": 3.6}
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
        if not self.url and (self.delay_s or 0) < _DELAYS_S[self.service]:
            self.delay_s = _DELAYS_S[self.service]
        self.url = (self.url or _URLS[self.service]).rstrip("/")

    def fill(self, text: Text, mentions: Sequence[Mention], found: list[Resolution]) -> str | None:
        """Replace each unresolved entry of `found` that the service knows; return any failure."""
        from geopy.exc import GeopyError

        failure, cache = None, Cache(self.host.home, "geocoder")
        for index, mention in enumerate(mentions):
            if found[index].place or mention.is_demonym:
                continue
            name = without_surrogates(mention.span.of(text.text))
            answers = cache.get(f"{self.service} {self.url}", [name])
            if not answers and self._failures < _MAX_FAILURES:
                try:
                    answers = {name: self._ask(name)}
                except (GeopyError, ValueError, KeyError, TypeError) as error:
                    self._failures += 1
                    cause = re.sub(r"username=[^&\s]*", "username=...", str(error))
                    self._last_failure = f"{self.service} failed: {cause:.150}"
                else:
                    self._failures = 0
                    cache.put(f"{self.service} {self.url}", answers)
            if not answers:
                failure = self._last_failure
            elif fields := answers[name]:
                found[index] = Resolution([(Place(kind=Kind.SITE, **fields), _PROBABILITY)], True)
        return failure

    def _ask(self, name: str) -> dict[str, Any] | None:
        if (location := self._geocode(name)) is None:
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

    @cached_property
    def _geocode(self) -> Callable[[str], Any]:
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
            ask = partial(Nominatim(**settings).geocode, addressdetails=True)
        delay = _DELAYS_S[self.service] if self.delay_s is None else self.delay_s
        limited: Callable[[str], Any] = RateLimiter(
            ask,
            min_delay_seconds=delay,
            max_retries=0,
            error_wait_seconds=delay,
            swallow_exceptions=False,
        )
        return limited
