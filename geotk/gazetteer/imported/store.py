"""The gazetteers that a user has imported: one index each in GEOTK_HOME."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from geotk.errors import GeotkError, UsageError
from geotk.gazetteer.index import IndexWriter, writing_index
from geotk.gazetteer.lookup import IMPORTED_FOLDER, imported_paths
from geotk.models import store
from geotk.models.host import Host
from geotk.storage.atomic import replacing


def _path(host: Host, name: str) -> Path:
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise UsageError(
            f"{name!r} cannot name a gazetteer; use --name with letters, digits and dashes"
        )
    return host.home / IMPORTED_FOLDER / f"{name}.sqlite"


@contextmanager
def importing(host: Host, name: str) -> Iterator[IndexWriter]:
    """A new index, which replaces any of its name once it is whole."""
    path = _path(host, name)
    with store.locked(path), replacing(path) as draft, writing_index(draft) as index:
        yield index


def remove(host: Host, name: str) -> None:
    if _path(host, name) not in imported_paths(host):
        raise GeotkError(f"no gazetteer named {name} has been imported")
    _path(host, name).unlink()
