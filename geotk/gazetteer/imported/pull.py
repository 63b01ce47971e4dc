"""Whole countries, fetched from GeoNames and imported."""

from collections.abc import Iterator, Sequence

import httpx

from geotk.errors import GeotkError, UsageError
from geotk.gazetteer.imported import store
from geotk.gazetteer.imported.area_names import country_named
from geotk.gazetteer.imported.geonames import add_dump
from geotk.gazetteer.imported.index import IndexWriter
from geotk.gazetteer.lookup import Gazetteer, load_embedded
from geotk.models.download import download
from geotk.models.host import Host

WORLD = "all"
_DUMPS = "https://download.geonames.org/export/dump/"


def pull(host: Host, countries: Sequence[str]) -> Iterator[IndexWriter]:
    """Make or refresh a gazetteer for each country, and yield it once it is in place."""
    if host.offline:
        raise GeotkError("--offline forbids fetching from GeoNames")
    gazetteer = load_embedded(host)
    base = (host.account("geonames").url or _DUMPS).rstrip("/")
    for code in dict.fromkeys([_code(gazetteer, country) for country in countries]):
        files = (f"{code}.zip", f"alternatenames/{code}.zip")
        if code == WORLD:
            files = ("allCountries.zip", "alternateNamesV2.zip")
        with store.importing(host, code, f"geonames:{code}", may_rename=True) as index:
            paths = [index.scratch / file.replace("/", "-") for file in files]
            for file, path in zip(files, paths, strict=True):
                try:
                    download(f"{base}/{file}", path)
                except (httpx.HTTPError, httpx.InvalidURL) as error:
                    cause = str(error).partition("\n")[0] or type(error).__name__
                    raise GeotkError(f"could not fetch {base}/{file}: {cause}") from error
            for path in paths:
                add_dump(index, gazetteer, path)
                path.unlink()
            if not index.places:
                raise GeotkError(f"{base}/{files[0]} has no places")
        yield index


def _code(gazetteer: Gazetteer, text: str) -> str:
    if text.lower() == WORLD:
        return WORLD
    if not (country := country_named(gazetteer, text)):
        raise UsageError(f"{text!r} is no country; give its two-letter code, or all")
    return str(country.country)
