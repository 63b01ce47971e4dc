"""What the readers of whole files share."""

import io
import zipfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

from geotk.errors import RecordError
from geotk.records import Record
from geotk.stream.chunks import Document, Entry, Found
from geotk.stream.read.limits import check_size
from geotk.stream.read.opening import BLOCK_SIZE, Bytes
from geotk.stream.read.settings import MAX_RECORD_SIZE, Reading

type Parse = Callable[[str, str | None, bytes], Sequence[Found]]

_ENCRYPTED_PACKAGE = "EncryptedPackage".encode("utf-16-le")


def read_whole(parse: Parse, name: str, content: Bytes, reading: Reading) -> Iterator[Entry]:
    """`parse` takes the file's name, the encoding that was given, and the bytes."""
    yield (
        0,
        read_past(content, MAX_RECORD_SIZE),
        Document(partial(_parsed, parse, name, reading.encoding)),
    )


def _parsed(parse: Parse, name: str, encoding: str | None, data: bytes) -> Sequence[Found]:
    check_size(len(data))
    try:
        return parse(name, encoding, data)
    except RecordError:
        raise
    except Exception as error:  # A damaged file can trip a parser anywhere, and is only one file.
        raise RecordError(f"is damaged, or not in the format that it seems: {error}") from error


def read_past(content: Bytes, limit: int) -> bytes:
    """All that there is, or enough to show that it is over the limit."""
    blocks = iter(partial(content.read, BLOCK_SIZE), b"")
    return b"".join(islice(blocks, limit // BLOCK_SIZE + 1))


def document(id: str, text: str, **details: str | None) -> Record:
    check_size(len(text))
    given = {name: value.strip() for name, value in details.items() if value and value.strip()}
    return {"id": id, **given, "text": text}


def check_office_file(data: bytes, limit: int) -> None:
    """Refuse one that is locked, or that unpacks to more than `limit` bytes."""
    size = len(data)
    try:
        size = max(size, sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).filelist))
    except zipfile.BadZipFile, NotImplementedError, ValueError:  # Its reader will say why.
        if _ENCRYPTED_PACKAGE in data:
            raise RecordError("is encrypted; save a copy without the password") from None
    if size > limit:
        raise RecordError(f"unpacks to more than the limit of {limit >> 20:,} MB")
