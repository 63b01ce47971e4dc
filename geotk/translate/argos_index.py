"""The Argos package index, and downloads from it."""

import logging
from functools import cache
from pathlib import Path

import httpx

from geotk.models import retrying, store
from geotk.models.download import download
from geotk.models.host import Host
from geotk.storage.atomic import replacing
from geotk.text.varieties import closest
from geotk.translate.argos_packages import (
    CODE,
    PREFIX,
    Package,
    PackageError,
    read_package,
    unpack,
)

log = logging.getLogger(__name__)

_INDEX = "https://raw.githubusercontent.com/argosopentech/argospm-index/main/"
_ATTEMPTS = 4
_HEADERS = {"User-Agent": "ArgosTranslate"}  # The packages' host may ask for this name.


def fetch(host: Host, variety: str) -> Package:
    """Download and install the index's closest package, unless it is there already."""
    store.require_online(host, PREFIX + variety)
    index = _index(host.account("argos").url or _INDEX)
    if isinstance(index, str):
        raise PackageError(index)
    if not (code := closest(variety, index)):
        raise PackageError(f"the Argos index has no package from {variety} into English")
    target = host.home / (PREFIX + code)
    with store.locked(target):
        if not target.exists():
            _install(index[code], target)
    return read_package(target)


def _install(links: list[str], target: Path) -> None:
    log.info("fetching %s (once)", target.name)
    fault = "the index gives no HTTP link"
    for link in links:
        try:
            with replacing(target) as draft:
                archive = draft.with_suffix(".argosmodel")
                download(link, archive, _HEADERS)
                unpack(archive, draft)
            return
        except (httpx.HTTPError, httpx.InvalidURL, PackageError) as error:
            fault = _first_line(error)
    raise PackageError(f"could not fetch {target.name}: {fault}")


@cache
def _index(base: str) -> dict[str, list[str]] | str:
    """The links of each package into English, or why there are none. A dead host costs once."""
    url = base if base.endswith(".json") else f"{base.rstrip('/')}/index.json"
    try:
        for attempt in retrying.attempts(_ATTEMPTS, _is_busy):
            with attempt:
                reply = httpx.get(url, headers=_HEADERS, follow_redirects=True, timeout=4)
                reply.raise_for_status()
        return {
            offer["from_code"]: [link for link in offer["links"] if link.startswith("http")]
            for offer in reply.json()
            if offer.get("to_code") == "en" and CODE.fullmatch(offer["from_code"])
        }
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        return f"the Argos index cannot be read ({_first_line(error)})"
    except ValueError, KeyError, TypeError, AttributeError:
        return f"the Argos index cannot be read ({url} is not a list of packages)"


def _is_busy(error: BaseException) -> bool:
    return isinstance(error, httpx.HTTPStatusError) and retrying.is_passing(
        error.response.status_code
    )


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
