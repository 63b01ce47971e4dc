"""Argos packages: finding, fetching and unpacking them.

argostranslate.package is not used here: importing it creates folders in the home directory, and
installing through it loads torch and AGPL code.
"""

import json
import logging
import re
import tempfile
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

from geotk.errors import GeotkError
from geotk.models import store
from geotk.models.host import Host
from geotk.storage.atomic import replacing
from geotk.text.language_codes import language_code

log = logging.getLogger(__name__)

PREFIX = "argos-"
# The index's languages into English, in geotk's codes, as of June 2025.
LANGUAGES = frozenset(
    re.findall(
        "..",
        "arazbgbncacsdadeeleoeseteufafifrgaglhehihuiditjakokyltlvmsnonlplptrorusksl"
        "sqsvthtltrukurzh",
    )
)
_INDEX = "https://raw.githubusercontent.com/argosopentech/argospm-index/main/"
_MAX_UNPACKED_BYTES = 8 * 2**30
_CODE = re.compile(r"[a-z]{2,3}")


class PackageError(GeotkError):
    """A package cannot be fetched or used."""


@dataclass(frozen=True)
class Package:
    folder: Path
    code: str
    target_prefix: str


def read_package(folder: Path) -> Package:
    try:
        metadata = json.loads((folder / "metadata.json").read_bytes())
        code, target = metadata["from_code"], metadata["to_code"]
        package = Package(folder, code, str(metadata.get("target_prefix") or ""))
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise PackageError(f"its metadata.json is missing or damaged ({error!r})") from error
    if not (isinstance(code, str) and _CODE.fullmatch(code)):
        raise PackageError(f"its from_code {code!r:.40} is not a language code")
    if target != "en":
        raise PackageError(f"it translates {code} into {target!r:.40}, not into English")
    if not (folder / "model" / "model.bin").is_file():
        raise PackageError("it has no model/model.bin")
    if not any((folder / name).is_file() for name in ("sentencepiece.model", "bpe.model")):
        raise PackageError("it has neither sentencepiece.model nor bpe.model")
    return package


def installed(host: Host, lang: str) -> Package | None:
    """A package in GEOTK_HOME, or else one that Argos Translate itself has installed."""
    own = [f for f in host.home.glob(f"{PREFIX}*") if language_code(f.name[len(PREFIX) :]) == lang]
    for folder in sorted(own, key=lambda folder: folder.name != PREFIX + lang):
        try:
            return read_package(folder)
        except PackageError as error:
            raise store.damaged(folder, error) from error
    for folder in sorted(host.argos_packages.glob("*")) if host.argos_packages else ():
        try:
            package = read_package(folder)
        except PackageError:
            continue
        if language_code(package.code) == lang:
            return package
    return None


def install(host: Host, archive: Path) -> Package:
    """Unpack an .argosmodel into GEOTK_HOME, in place of any package for its language."""
    host.home.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".unpacking.", dir=host.home) as scratch:
        try:
            package = read_package(_unpack(archive, Path(scratch)))
        except PackageError as error:
            raise PackageError(f"{archive.name} is not a usable Argos package: {error}") from error
        target = host.home / (PREFIX + package.code)
        with store.locked(target), replacing(target) as draft:
            package.folder.rename(draft)
    return read_package(target)


def _unpack(archive: Path, scratch: Path) -> Path:
    try:
        with zipfile.ZipFile(archive) as packed:
            paths = [PurePosixPath(name) for name in packed.namelist()]
            if any(path.is_absolute() or ".." in path.parts for path in paths):
                raise PackageError("it has files that point outside its folder")
            if sum(member.file_size for member in packed.infolist()) > _MAX_UNPACKED_BYTES:
                raise PackageError("it unpacks to more than 8 GB")
            packed.extractall(scratch / "package")
    except PackageError, OSError:
        raise
    except Exception as error:  # zipfile passes on each decompressor's own errors.
        raise PackageError(f"it is not a sound zip file ({error})") from error
    folders = [path.parent for path in paths if path.name == "metadata.json"]
    return scratch / "package" / min(folders, key=lambda path: len(path.parts), default="")


def fetch(host: Host, code: str) -> Package:
    """Download and install the index's package for a language, unless another job just has."""
    import httpx

    store.require_online(host, PREFIX + code)
    index = _index(host.account("argos").url or _INDEX)
    if isinstance(index, str):
        raise PackageError(index)
    offers = [
        offer for offer in index if code in (offer["from_code"], language_code(offer["from_code"]))
    ]
    if not offers:
        raise PackageError(f"the Argos index has no package from {code} into English")
    offer = min(offers, key=lambda offer: offer["from_code"] != code)
    name, fault = PREFIX + offer["from_code"], "the index gives no HTTP link"
    with store.locked(host.home / f"{name}.download"):
        if (host.home / name).exists():
            return read_package(host.home / name)
        for link in (link for link in offer["links"] if link.startswith("http")):
            log.info("fetching %s (once)", name)
            with tempfile.TemporaryDirectory(prefix=".download.", dir=host.home) as scratch:
                archive = Path(scratch, f"{name}.argosmodel")
                try:
                    _download(link, archive)
                    return install(host, archive)
                except (httpx.HTTPError, PackageError) as error:
                    fault = str(error).partition("\n")[0]
    raise PackageError(f"could not fetch {name}: {fault}")


def _download(url: str, target: Path) -> None:
    import httpx
    from tqdm import tqdm

    hidden = None if log.isEnabledFor(logging.INFO) else True  # None: shown on a terminal alone.
    timeout = httpx.Timeout(60, connect=4)
    with httpx.stream("GET", url, follow_redirects=True, timeout=timeout) as reply:
        size = int(reply.raise_for_status().headers.get("content-length", 0)) or None
        with (
            target.open("wb") as file,
            tqdm(total=size, unit="B", unit_scale=True, disable=hidden) as bar,
        ):
            for block in reply.iter_bytes():
                bar.update(file.write(block))


@cache
def _index(base: str) -> list[Any] | str:
    """The packages into English, or why there are none; asked once, so a dead host costs once."""
    import httpx

    url = base if base.endswith(".json") else f"{base.rstrip('/')}/index.json"
    try:
        reply = httpx.get(url, follow_redirects=True, timeout=4).raise_for_status()
        return [
            {"from_code": offer["from_code"], "links": list(map(str, offer["links"]))}
            for offer in reply.json()
            if offer.get("to_code") == "en" and _CODE.fullmatch(offer["from_code"])
        ]
    except (
        httpx.HTTPError,
        httpx.InvalidURL,
        ValueError,
        KeyError,
        TypeError,
        AttributeError,
    ) as error:
        return f"the Argos index cannot be read ({str(error).partition(chr(10))[0]})"
