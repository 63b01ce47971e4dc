"""A table that an option names, such as corrections or cities, read by the rules of any input."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from geotk.errors import InputError
from geotk.records import Record
from geotk.stream.chunk_job import Work
from geotk.stream.read.chunking import read_chunks
from geotk.stream.read.settings import Reading
from geotk.stream.read.sources import Source, find_sources

_CHUNK_SIZE = 2**20


def read_side_table[Row](
    path: Path,
    parse: Callable[[Record], Row],
    columns: Sequence[str],
    encoding: str | None = None,
) -> Iterator[Row]:
    """What `parse` makes of each row. If it raises RecordError, the file and line are named.

    A row has its names in lower case, and no empty cells. `columns` help to find the header.
    """
    reading = Reading(encoding=encoding, columns=tuple(columns))
    sources = [
        Source(source.path, "csv") if source.format == "text" else source
        for source in find_sources([path], reading)[0]
    ]
    rows: list[Row] = []

    def add(record: Record) -> None:
        filled = {name.lower(): cell for name, cell in record.items() if cell not in ("", None)}
        rows.append(parse(filled))

    work = Work(add, len, reading, strict=True)
    for chunk in read_chunks(sources, reading, _CHUNK_SIZE):
        if rejects := work(chunk).rejects:
            raise InputError(rejects[0].message)
        yield from rows
        rows.clear()
