"""GEOTK_HOME: the folder of models and gazetteers, each built once under a lock."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from geotk.errors import FetchError, GeotkError
from geotk.models.host import Host
from geotk.storage.atomic import replacing

# Folders in it whose names are needed without the heavy modules that fill them.
LANGUAGE_ID, GAZETTEER, TAGGER, HUB_PREFIX = "language-id", "gazetteer", "tagger", "hub-"


class NotOffered(FetchError):
    """The hub has no such model, or none for this user; trying later will not help."""


def require_online(host: Host, name: str) -> None:
    if host.offline:
        raise GeotkError(
            f"{name} is not in {host.home} and --offline forbids fetching it; "
            f"run `geotk models pull {name}` while online"
        )


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other processes from building or changing the path."""
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f".{path.name}.lock")):
        yield


def ensure(host: Host, name: str, build: Callable[[Path], None]) -> Path:
    """The folder `name` in GEOTK_HOME, which `build` fills if it is not there yet."""
    folder = host.home / name
    if not folder.exists():
        with locked(folder):
            if not folder.exists():
                with replacing(folder) as draft:
                    draft.mkdir()
                    build(draft)
    return folder


@contextmanager
def loading(folder: Path) -> Iterator[None]:
    """Report a failure to load a stored model as damage, with the way to mend it."""
    try:
        yield
    except GeotkError, MemoryError, ImportError:
        raise
    except Exception as error:  # The native loaders raise plain Exception and RuntimeError.
        raise damaged(folder, error) from error


def damaged(folder: Path, error: Exception) -> GeotkError:
    return GeotkError(
        f"{folder} is damaged ({error}); "
        f"run `geotk models remove {folder.name}`, then `geotk models pull {folder.name}`"
    )
