"""Writing a file or folder so that its final name only ever holds a finished one."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from geotk.errors import GeotkError

_SCRATCH = ".geotk.part"
_LOCK = ".lock"
_claims: set[int] = set()


@contextmanager
def replacing(target: Path, private: bool = False) -> Iterator[Path]:
    """Yield a path to write to, which takes the target's place if the block ends without error.

    A symlink keeps pointing where it did. A device or pipe is written in place. Only its owner
    can read a private file.
    """
    if is_stream(target):
        yield target
        return
    final = target.resolve()
    scratch = hidden_beside(final, _SCRATCH)
    _sweep(final.parent)
    with named_in_errors(target):
        scratch.mkdir(0o700, exist_ok=True)
        if scratch.lstat().st_uid != os.geteuid():
            raise GeotkError(f"another user's run is writing {target}")
    lock = claim(scratch / _LOCK, target)
    try:
        draft = scratch / target.name
        yield draft
        put_in_place(draft, final, private)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        release(lock)


def put_in_place(draft: Path, final: Path, private: bool = False) -> None:
    """Give a finished draft its name, and the permissions of what had that name."""
    for path in draft.rglob("*") if draft.is_dir() else [draft]:
        _sync(path)
    if private:
        draft.chmod(0o600)
    elif final.exists():
        shutil.copymode(final, draft)
    if draft.is_dir() and final.is_dir():
        final.rename(hidden_beside(draft, ".replaced"))
    draft.replace(final)


def hidden_beside(path: Path, suffix: str) -> Path:
    return path.with_name(f".{path.name}{suffix}")


def claim(path: Path, target: Path) -> int:
    """Open a file to append to, which no other run can claim until it is released."""
    with named_in_errors(target):
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_NOFOLLOW, 0o666)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        raise GeotkError(f"another run is writing {target}") from None
    _claims.add(descriptor)
    return descriptor


def release(descriptor: int) -> None:
    _claims.discard(descriptor)
    os.close(descriptor)


def _release_all() -> None:
    """A worker that outlives a killed run must not keep the next one out."""
    for descriptor in list(_claims):
        release(descriptor)


os.register_at_fork(after_in_child=_release_all)


def _sweep(folder: Path) -> None:
    """Remove the scratch folders of killed jobs: those that have work in them and no owner."""
    for scratch in folder.glob(f".*{_SCRATCH}"):
        with suppress(OSError, GeotkError):
            if not scratch.is_symlink() and any(path.name != _LOCK for path in scratch.iterdir()):
                lock = claim(scratch / _LOCK, scratch)
                shutil.rmtree(scratch, ignore_errors=True)
                release(lock)


@contextmanager
def named_in_errors(name: Path | str) -> Iterator[None]:
    """Make a failure name the file that the user knows, and not its stand-in."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(name)) from error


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
