"""Output files that take their final name only when the run has finished."""

import fcntl
import io
import os
import shutil
import sys
from pathlib import Path

from geotk.errors import GeotkError
from geotk.storage.atomic import is_stream
from geotk.stream.read.sources import COMPRESSIONS
from geotk.stream.settings import STDIN


class Draft:
    """A hidden file beside the target, which outlives a killed run so that it can be resumed.

    Standard output, devices and pipes are written directly.
    """

    def __init__(self, target: Path | None) -> None:
        self.target = None if target == STDIN else target
        self.part: Path | None = None
        if self.target is None:
            self._descriptor = sys.stdout.fileno()
        elif is_stream(self.target):
            self._descriptor = os.open(self.target, os.O_WRONLY | os.O_APPEND)
        elif self.target.is_dir():
            raise GeotkError(f"{target} is a folder; name a file to write")
        else:
            self._final = self.target.resolve()
            self.part = self._final.with_name(f".{self._final.name}.part")
            self._descriptor = self._claim(self.part)
        self._compression = target.suffix.lower() if target else ""
        self.size = 0

    def _claim(self, part: Path) -> int:
        try:
            descriptor = os.open(
                part, os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_NOFOLLOW, 0o666
            )
            fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise GeotkError(f"another run is writing {self.target}") from None
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self.target)) from error
        if self._final.exists():
            shutil.copymode(self._final, part)
        return descriptor

    @property
    def is_terminal(self) -> bool:
        return os.isatty(self._descriptor)

    @property
    def would_replace_data(self) -> bool:
        return self.part is not None and self._final.exists() and self._final.stat().st_size > 0

    def holds(self, size: int) -> bool:
        return self.part is None or os.fstat(self._descriptor).st_size >= size

    def start_at(self, size: int) -> None:
        if self.part:
            os.ftruncate(self._descriptor, size)
        self.size = size

    def write(self, data: bytes) -> None:
        if data:
            self._append(data)

    def _append(self, data: bytes) -> None:
        """Each write is compressed whole, so the file can be cut after any of them and go on."""
        if self._compression in COMPRESSIONS:
            from xopen import xopen

            buffer = io.BytesIO()
            with xopen(buffer, "wb", format=self._compression[1:], threads=0) as packer:
                packer.write(data)
            data = buffer.getvalue()
        rest = memoryview(data)
        try:
            while rest:
                rest = rest[os.write(self._descriptor, rest) :]
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self.target or "<stdout>")) from error
        self.size += len(data)

    def commit(self) -> None:
        if not self.size:
            self._append(b"")
        if self.part:
            os.fsync(self._descriptor)
            self.part.replace(self._final)
        self._close()

    def discard(self) -> None:
        if self.part:
            self.part.unlink(missing_ok=True)
        self._close()

    def _close(self) -> None:
        if self.target is not None:
            os.close(self._descriptor)
        self.target = self.part = None
