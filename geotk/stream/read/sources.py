"""The files that a command reads."""

import os
import stat
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from geotk.errors import InputError
from geotk.storage.atomic import is_stream
from geotk.stream.read.detection import FORMATS, format_by_content
from geotk.stream.read.opening import COMPRESSIONS, open_bytes
from geotk.stream.read.settings import STDIN, InputFormat, Reading

_TELLING_NOTHING = ("", ".xml", ".rdf")


@dataclass(frozen=True)
class Source:
    path: Path
    format: InputFormat | None  # None leaves it to the content.

    @property
    def name(self) -> str:
        return "<stdin>" if self.path == STDIN else str(self.path)

    @property
    def is_live(self) -> bool:
        """Whether it is a pipe or terminal, which may stall and cannot be read twice."""
        return self.path == STDIN or is_stream(self.path)

    @property
    def size(self) -> int | None:
        """Its bytes, unless it is a pipe or terminal."""
        status = os.fstat(sys.stdin.fileno()) if self.path == STDIN else self.path.stat()
        return status.st_size if stat.S_ISREG(status.st_mode) else None


def suffix_of(path: Path) -> str:
    """The lower-case suffix that tells the format, under any that tells the compression."""
    plain = path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path
    return plain.suffix.lower()


def find_sources(
    paths: Sequence[Path], reading: Reading, written: Sequence[Path] = ()
) -> tuple[list[Source], int]:
    """The files to read, and the number skipped in folders: hidden, unknown or `written` ones."""
    own = {path.resolve() for path in written}
    sources, skipped = [], 0
    for path in paths or [STDIN]:
        if path != STDIN and not path.exists():
            raise InputError(f"{path}: no such file or folder")
        if path == STDIN or not path.is_dir():
            sources.append(Source(path, _format(path, reading)))
            continue
        for file in _files_under(path, entered=own | {path.resolve()}):
            hidden = any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
            readable = not hidden and file.is_file() and file.resolve() not in own
            if readable and (reading.format or _is_of_known_type(file)):
                sources.append(Source(file, _format(file, reading)))
            else:
                skipped += 1
    return sources, skipped


def _format(path: Path, reading: Reading) -> InputFormat | None:
    named = FORMATS.get(suffix_of(path))
    return reading.format or ("text" if reading.lines and named not in ("html", "feed") else named)


def _is_of_known_type(file: Path) -> bool:
    if suffix_of(file) not in _TELLING_NOTHING:
        return suffix_of(file) in FORMATS
    try:
        with open_bytes(file) as (content, _):
            return format_by_content(content.peek()) is not None
    except InputError:
        return True  # Reading it will say what is wrong.


def _files_under(folder: Path, entered: set[Path]) -> Iterator[Path]:
    """In sorted order, through symlinks. A folder met again is yielded, to count as skipped."""
    for path in sorted(folder.iterdir()):
        if path.is_dir() and path.resolve() not in entered and not _is_hidden_link(path):
            entered.add(path.resolve())
            yield from _files_under(path, entered)
        else:
            yield path


def _is_hidden_link(path: Path) -> bool:
    """Following one would use up its target's one visit, on files that are then skipped."""
    return path.name.startswith(".") and path.is_symlink()
