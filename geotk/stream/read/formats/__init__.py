"""One module for each input format. Its `read` cuts a file into entries."""

from collections.abc import Callable, Iterator
from importlib import import_module

from geotk.stream.chunks import Entry
from geotk.stream.read.opening import Bytes
from geotk.stream.read.settings import InputFormat, Reading

type Reader = Callable[[str, Bytes, Reading], Iterator[Entry]]

_READERS: dict[InputFormat, str] = {
    "jsonl": "json_lines.read",
    "json": "json_lines.read",
    "csv": "delimited.read_csv",
    "tsv": "delimited.read_tsv",
    "xlsx": "workbook.read",
    "ods": "workbook.read",
    "text": "text.read",
    "html": "html.read",
    "feed": "feed.read",
    "pdf": "pdf.read",
    "docx": "docx.read",
    "geotext": "geotext.read",
}


def reader_of(format: InputFormat) -> Reader:
    """Imported on first use, with the library that it needs."""
    module, name = _READERS[format].split(".")
    reader: Reader = getattr(import_module(f"{__name__}.{module}"), name)
    return reader
