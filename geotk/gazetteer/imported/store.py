"""The gazetteers that a user has imported: one index each, in a folder that nothing cleans."""

import logging
import re
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from geotk.errors import GeotkError, UsageError
from geotk.gazetteer.imported.index import ImportedIndex, IndexWriter, writing_index
from geotk.models import store
from geotk.models.host import Host
from geotk.storage.atomic import replacing

log = logging.getLogger(__name__)

_FOLDER = "imported"


def _folder(host: Host) -> Path:
    return (host.data or host.home) / _FOLDER


def _path(host: Host, name: str) -> Path:
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise UsageError(
            f"{name!r} cannot name a gazetteer; use --name with letters, digits and dashes"
        )
    return _folder(host) / f"{name}.sqlite"


def _numbered(host: Host, name: str) -> Iterator[Path]:
    yield _path(host, name)
    yield from (_path(host, f"{name}-{number}") for number in count(2))


def imported_paths(host: Host) -> list[Path]:
    """Release 0.2.0 kept them in the cache folder. Any that are still there are moved first."""
    cache = host.home / _FOLDER
    if cache.resolve() != _folder(host).resolve() and any(cache.glob("*.sqlite")):
        try:
            _move_from(cache, host)
        except OSError as error:
            log.warning("could not move %s to %s: %s", cache, _folder(host), error.strerror)
            return sorted([*_folder(host).glob("*.sqlite"), *cache.glob("*.sqlite")])
    return sorted(_folder(host).glob("*.sqlite"))


def _move_from(cache: Path, host: Host) -> None:
    with store.locked(_folder(host)):
        for old in sorted(cache.glob("*.sqlite")):
            target = next(path for path in _numbered(host, old.stem) if not path.exists())
            target.parent.mkdir(exist_ok=True)
            with replacing(target) as draft:
                shutil.copy2(old, draft)
            try:
                old.unlink()
            except OSError:
                target.unlink()
                raise
            log.info("moved the gazetteer %s to %s", old.stem, target)
        _remove_drafts(cache)


def _remove_drafts(folder: Path) -> None:
    """Those that killed imports of release 0.2.0 left: .NAME.sqlite.RANDOM.part."""
    for draft in folder.glob(".*.sqlite.????????.part"):
        shutil.rmtree(draft, ignore_errors=True)


def _is_older_copy(path: Path, origin: str) -> bool:
    """Whether a gazetteer came from the same download or file, though the file may have moved."""
    try:
        with closing(ImportedIndex(path)) as index:
            before = index.origin()
    except GeotkError:
        return True  # It is damaged.
    if before is None:
        return Path(origin).is_absolute()
    return before == origin or (
        Path(before).name == Path(origin).name and not Path(before).exists()
    )


@contextmanager
def importing(host: Host, name: str, origin: str, may_rename: bool) -> Iterator[IndexWriter]:
    """A new index, which replaces any of its name once it is whole.

    With `may_rename`, one that came from elsewhere is kept, and the new name gets a number.
    """
    imported_paths(host)
    with store.locked(_path(host, name)):
        _remove_drafts(_folder(host))
        path = next(
            path
            for path in _numbered(host, name)
            if not may_rename or not path.exists() or _is_older_copy(path, origin)
        )
        with replacing(path) as draft, writing_index(draft, origin) as index:
            yield index


def remove(host: Host, name: str) -> None:
    if _path(host, name) not in imported_paths(host):
        raise GeotkError(f"no gazetteer named {name} has been imported")
    _path(host, name).unlink()
