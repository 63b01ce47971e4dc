"""The gazetteers that a user has imported: one index each in GEOTK_HOME."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from geotk import home
from geotk.errors import GeotkError, UsageError
from geotk.files import replacing
from geotk.geo.gazetteer import IMPORTED_FOLDER, imported_paths
from geotk.geo.index import IndexWriter, writing_index


def _path(name: str) -> Path:
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise UsageError(
            f"{name!r} cannot name a gazetteer; use --name with letters, digits and dashes"
        )
    return home.home() / IMPORTED_FOLDER / f"{name}.sqlite"


@contextmanager
def importing(name: str) -> Iterator[IndexWriter]:
    """A new index, which replaces any of its name once it is whole."""
    path = _path(name)
    with home.locked(path), replacing(path) as draft, writing_index(draft) as index:
        yield index


def remove(name: str) -> None:
    if _path(name) not in imported_paths():
        raise GeotkError(f"no gazetteer named {name} has been imported")
    _path(name).unlink()
