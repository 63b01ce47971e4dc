"""Holding more than fits in memory."""

import pickle
import tempfile
from collections.abc import Iterator
from contextlib import suppress

from geotk.storage.atomic import named_in_errors


class Spool[Block]:
    """A list kept in an unnamed temporary file, which only this process can read or write."""

    def __init__(self) -> None:
        self._folder = f"{tempfile.gettempdir()} (set TMPDIR to use another folder)"
        with named_in_errors(self._folder):
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._ends = [0]

    def append(self, block: Block) -> None:
        with named_in_errors(self._folder):
            self._file.seek(self._ends[-1])
            pickle.dump(block, self._file, pickle.HIGHEST_PROTOCOL)
            self._file.flush()
        self._ends.append(self._file.tell())

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, number: int) -> Block:
        self._file.seek(self._ends[number])
        block: Block = pickle.load(self._file)
        return block

    def __iter__(self) -> Iterator[Block]:
        return map(self.__getitem__, range(len(self)))

    def __del__(self) -> None:
        # On a full disk the file may never have opened, or closing tries the failed write again.
        with suppress(AttributeError, OSError):
            self._file.close()
