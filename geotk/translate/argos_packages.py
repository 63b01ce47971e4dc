"""Argos packages on this machine: finding and unpacking them.

argostranslate.package is not used here: importing it creates folders in the home directory, and
installing through it loads torch and AGPL code.
"""

import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from geotk.errors import GeotkError
from geotk.models import store
from geotk.models.host import Host
from geotk.storage.atomic import replacing
from geotk.text.language_codes import language_code
from geotk.text.varieties import closest, tagged_variety

PREFIX = "argos-"
# fmt: off
# The public index's packages into English, as of June 2025.
PUBLIC_CODES = (
    "ar", "az", "bg", "bn", "ca", "cs", "da", "de", "el", "eo", "es", "et", "eu", "fa", "fi", "fr",
    "ga", "gl", "he", "hi", "hu", "id", "it", "ja", "ko", "ky", "lt", "lv", "ms", "nb", "nl", "pb",
    "pl", "pt", "ro", "ru", "sk", "sl", "sq", "sv", "th", "tl", "tr", "uk", "ur", "zh", "zt",
)
# fmt: on
LANGUAGES = frozenset(filter(None, map(language_code, PUBLIC_CODES)))
CODE = re.compile(r"[a-z]{2,3}")
_MAX_UNPACKED_BYTES = 8 * 2**30


class PackageError(GeotkError):
    """A package cannot be fetched or used."""


@dataclass(frozen=True)
class Package:
    folder: Path
    code: str
    target_prefix: str

    def is_best_for(self, variety: str) -> bool:
        """Whether the public index has no closer package, as it has zt beside zh."""
        best = closest(variety, [*PUBLIC_CODES, self.code])
        return tagged_variety(self.code) == tagged_variety(best or "")


def read_package(folder: Path) -> Package:
    try:
        metadata = (folder / "metadata.json").read_bytes()
    except OSError as error:
        raise PackageError(f"its metadata.json cannot be read ({error.strerror})") from error
    package = Package(folder, *_code_and_prefix(metadata))
    if not (folder / "model" / "model.bin").is_file():
        raise PackageError("it has no model/model.bin")
    if not any((folder / name).is_file() for name in ("sentencepiece.model", "bpe.model")):
        raise PackageError("it has neither sentencepiece.model nor bpe.model")
    return package


def _code_and_prefix(metadata: bytes) -> tuple[str, str]:
    try:
        fields = json.loads(metadata)
        code, target = fields["from_code"], fields["to_code"]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise PackageError(f"its metadata.json is damaged ({error!r})") from error
    if not (isinstance(code, str) and CODE.fullmatch(code)):
        raise PackageError(f"its from_code {code!r:.40} is not a language code")
    if target != "en":
        raise PackageError(f"it translates {code} into {target!r:.40}, not into English")
    return code, str(fields.get("target_prefix") or "")


def installed_folders(host: Host) -> dict[str, Path]:
    """By language: those in GEOTK_HOME, and those that Argos Translate has installed."""
    folders = {}
    for folder in sorted(host.argos_packages.glob("*")) if host.argos_packages else ():
        with suppress(PackageError):
            folders[read_package(folder).code] = folder
    for folder in sorted(host.home.glob(f"{PREFIX}*")):
        folders[folder.name.removeprefix(PREFIX)] = folder
    return folders


def installed(host: Host, variety: str) -> Package | None:
    folders = installed_folders(host)
    if not (code := closest(variety, folders)):
        return None
    try:
        return read_package(folders[code])
    except PackageError as error:
        raise store.damaged(folders[code], error) from error


def install(host: Host, archive: Path) -> Package:
    """Unpack an .argosmodel into GEOTK_HOME, in place of any package with its code."""
    with _opened(archive) as (packed, metadata):
        code, _ = _code_and_prefix(packed.read(str(metadata)))
    target = host.home / (PREFIX + code)
    with store.locked(target), replacing(target) as draft:
        unpack(archive, draft)
    return read_package(target)


def unpack(archive: Path, folder: Path) -> None:
    """Whatever else the archive holds is left beside the new folder."""
    with _opened(archive) as (packed, metadata):
        scratch = folder.with_name("unpacked")
        packed.extractall(scratch)
        read_package(scratch / metadata.parent).folder.rename(folder)


@contextmanager
def _opened(archive: Path) -> Iterator[tuple[zipfile.ZipFile, PurePosixPath]]:
    """An archive that is safe to unpack, and the path of its metadata.json."""
    try:
        with zipfile.ZipFile(archive) as packed:
            paths = [PurePosixPath(name) for name in packed.namelist()]
            if any(path.is_absolute() or ".." in path.parts for path in paths):
                raise PackageError("it has files that point outside its folder")
            if sum(member.file_size for member in packed.infolist()) > _MAX_UNPACKED_BYTES:
                raise PackageError("it unpacks to more than 8 GB")
            if not (found := [path for path in paths if path.name == "metadata.json"]):
                raise PackageError("it has no metadata.json")
            yield packed, min(found, key=lambda path: len(path.parts))
    except OSError:
        raise
    except Exception as error:  # zipfile passes on each decompressor's own errors.
        raise PackageError(f"{archive.name} is not a usable Argos package: {error}") from error
