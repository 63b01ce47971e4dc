"""Holding more than fits in memory."""

import pickle
import tempfile
from collections.abc import Iterator


class Spool[Block]:
    """A list kept in an unnamed temporary file, which only this process can read or write."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._ends = [0]

    def append(self, block: Block) -> None:
        self._file.seek(self._ends[-1])
        try:
            pickle.dump(block, self._file, pickle.HIGHEST_PROTOCOL)
            self._file.flush()
        except OSError as error:
            folder = f"{tempfile.gettempdir()} (set TMPDIR to use another folder)"
            raise OSError(error.errno, error.strerror, folder) from error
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
        self._file.close()
