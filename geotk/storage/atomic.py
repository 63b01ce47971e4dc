"""Writing a file or folder so that its final name only ever holds a finished one."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the target's place if the block ends without error.

    A symlink keeps pointing where it did. A device or pipe is written in place.
    """
    if is_stream(target):
        yield target
        return
    final = target.resolve()
    try:
        scratch = Path(tempfile.mkdtemp(prefix=f".{final.name}.", suffix=".part", dir=final.parent))
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(target)) from error
    try:
        draft = scratch / target.name
        yield draft
        for path in draft.rglob("*") if draft.is_dir() else [draft]:
            _sync(path)
        if final.exists():
            shutil.copymode(final, draft)
        if draft.is_dir() and final.is_dir():
            final.rename(scratch / "replaced")
        draft.replace(final)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def is_stream(path: Path) -> bool:
    """Whether the path is a device, pipe or open descriptor, which cannot be replaced."""
    if path.is_relative_to("/dev/fd") or str(path) in ("/dev/stdout", "/dev/stderr"):
        return True
    return path.exists() and not (path.is_file() or path.is_dir())


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
