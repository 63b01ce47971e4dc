"""Output files that take their final name only when the run has finished."""

import filecmp
import io
import os
import shutil
import sys
from pathlib import Path

from geotk.errors import GeotkError
from geotk.storage import atomic
from geotk.stream.read.opening import COMPRESSIONS
from geotk.stream.read.settings import STDIN


class Draft:
    """A hidden file beside the target, which outlives a killed run so that it can be resumed.

    Standard output, devices and pipes are written directly.
    """

    def __init__(self, target: Path | None) -> None:
        self.target = None if target == STDIN else target
        self.part: Path | None = None
        if self.target is None:
            self._descriptor = sys.stdout.fileno()
        elif atomic.is_stream(self.target):
            self._descriptor = os.open(self.target, os.O_WRONLY | os.O_APPEND)
        elif self.target.is_dir():
            raise GeotkError(f"{target} is a folder; name a file to write")
        else:
            self._final = self.target.resolve()
            self.part = atomic.hidden_beside(self._final, ".part")
            self._descriptor = atomic.claim(self.part, self.target)
            if self._final.exists():
                shutil.copymode(self._final, self.part)
        self._compression = target.suffix.lower() if target else ""
        self.size = 0

    @property
    def is_terminal(self) -> bool:
        return os.isatty(self._descriptor)

    @property
    def would_replace_data(self) -> bool:
        if self.part is None or not self._final.exists() or not self._final.stat().st_size:
            return False
        return not filecmp.cmp(self.part, self._final, shallow=False)

    def holds(self, size: int) -> bool:
        return self.part is None or os.fstat(self._descriptor).st_size >= size

    def start_at(self, size: int) -> None:
        if self.part:
            os.ftruncate(self._descriptor, size)
        self.size = size

    def write(self, data: bytes) -> None:
        if data:
            self._append(data)

    def end(self) -> None:
        """A compressed file has a header even when it is empty."""
        if not self.size:
            self._append(b"")

    def _append(self, data: bytes) -> None:
        """Each write is compressed whole, so the file can be cut after any of them and go on."""
        if self._compression in COMPRESSIONS:
            from xopen import xopen

            buffer = io.BytesIO()
            with xopen(buffer, "wb", format=self._compression[1:], threads=0) as packer:
                packer.write(data)
            data = buffer.getvalue()
        rest = memoryview(data)
        with atomic.named_in_errors(self.target or "<stdout>"):
            while rest:
                rest = rest[os.write(self._descriptor, rest) :]
        self.size += len(data)

    def commit(self) -> None:
        self.end()
        if self.part:
            atomic.put_in_place(self.part, self._final)
        self._close()

    def discard(self) -> None:
        if self.part:
            self.part.unlink(missing_ok=True)
        self._close()

    def set_aside(self) -> None:
        """Leave what has been written for another run to resume."""
        if self.holds(1):
            self._close()
        else:
            self.discard()

    def _close(self) -> None:
        if self.target is not None:
            atomic.release(self._descriptor)
        self.target = self.part = None
