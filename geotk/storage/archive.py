"""Model files: a zip of NumPy arrays and one JSON document. Nothing in it is ever run."""

import json
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from geotk import __version__
from geotk.errors import GeotkError
from geotk.storage.atomic import replacing

_DOCUMENT = "model.json"
_MAX_UNPACKED_BYTES = 16 * 2**30


def write_archive(path: Path, format: str, content: dict[str, Any], version: int = 1) -> None:
    """`content` is JSON, in which any value may also be an array or a sparse matrix."""
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:

        def store(value: Any) -> Any:
            if sparse.issparse(value):
                return {"$csr": [value.data, value.indices, value.indptr], "shape": value.shape}
            name = f"{len(archive.filelist)}.npy"
            with archive.open(
                _entry(name, zipfile.ZIP_ZSTANDARD if version > 1 else zipfile.ZIP_STORED),
                "w",
                force_zip64=True,
            ) as file:
                np.save(file, value, allow_pickle=False)
            return {"$array": name}

        header = {"format": format, "format_version": version, "geotk": __version__}
        # Any release can unpack this part, and so tell that the file is too new for it.
        document = json.dumps(header | content, default=store)
        archive.writestr(_entry(_DOCUMENT, zipfile.ZIP_DEFLATED), document)


def _entry(name: str, compression: int) -> zipfile.ZipInfo:
    """With no date, the same training gives the same bytes."""
    entry = zipfile.ZipInfo(name)
    entry.compress_type = compression
    entry.compress_level = 1
    return entry


def is_archive(path: Path, format: str) -> bool:
    """Whether a file is a model of this format, of whatever version."""
    try:
        with reading_archive(path, format, sys.maxsize, arrays=False):
            return True
    except GeotkError:
        return False


@contextmanager
def reading_archive(
    path: Path, format: str, version: int = 1, arrays: bool = True
) -> Iterator[dict[str, Any]]:
    """Yield the content. Any error in the block is reported as damage to the file."""
    if not path.exists():
        raise GeotkError(f"{path}: no such model file")
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _MAX_UNPACKED_BYTES:
                raise ValueError("it unpacks to more than 16 GB")
            document = archive.read(_DOCUMENT)
            content = json.loads(document)
            if content["format"] != format:
                raise ValueError(f"its format is {content['format']!r:.40}")
            if content["format_version"] > version:
                raise GeotkError(
                    f"{path} has format version {content['format_version']}, and this geotk "
                    f"reads up to {version}; upgrade geotk"
                )
            yield (
                json.loads(document, object_hook=lambda v: _restored(archive, v))
                if arrays
                else content
            )
    except GeotkError, PermissionError:
        raise
    except Exception as error:  # A stranger's file can break in any way.
        cause = f"{type(error).__name__}: {error}"
        raise GeotkError(f"{path} is damaged, or is not a geotk model ({cause:.200})") from error


def _restored(archive: zipfile.ZipFile, value: dict[str, Any]) -> Any:
    if "$array" in value:
        with archive.open(value["$array"]) as file:
            array = np.load(file, allow_pickle=False)
            if file.read(1) or array.dtype.kind not in "fiu" or not np.isfinite(array).all():
                raise ValueError(f"{value['$array']} is not an array of finite numbers")
        return array
    if "$csr" in value:
        matrix = sparse.csr_array(tuple(value["$csr"]), tuple(value["shape"]))
        # Native code trusts these indices, so they are checked in full.
        matrix.check_format(full_check=True)
        if (np.diff(matrix.indptr) < 0).any():
            raise ValueError("a sparse matrix has rows of negative length")
        return matrix
    return value
