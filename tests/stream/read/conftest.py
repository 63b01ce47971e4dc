from dataclasses import dataclass
from pathlib import Path

import pytest

from geotk.records import text_of
from geotk.stream.chunk_job import Work
from geotk.stream.read.chunking import read_chunks
from geotk.stream.read.settings import Reading
from geotk.stream.read.sources import find_sources


@dataclass
class Read:
    records: list
    faults: list
    saved: list
    dropped: dict

    def __getitem__(self, field):
        assert not self.faults
        return [record.get(field) for record in self.records]


@pytest.fixture
def read():
    """Save a file, and read it as a command that needs `text` does."""

    def read(name, content=None, check=text_of, **settings):
        if content is not None:
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        reading = Reading(**settings)
        work = Work(check, list, reading, strict=False)
        chunks = read_chunks(find_sources([Path(name)], reading)[0], reading, 2**40)
        results = list(map(work, chunks))
        return Read(
            [record for result in results for record in result.value],
            [reject.message for result in results for reject in result.rejects],
            [reject.raw for result in results for reject in result.rejects],
            {k: n for result in results for k, n in result.tally.dropped.items()},
        )

    return read
