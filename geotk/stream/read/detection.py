"""Telling a file's format from its name, or from how it starts."""

import re

from geotk.stream.read.opening import codec_of
from geotk.stream.read.settings import InputFormat

FORMATS: dict[str, InputFormat] = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".xls": "xlsx",
    ".ods": "ods",
    ".txt": "text",
    ".text": "text",
    ".md": "text",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".rss": "feed",
    ".atom": "feed",
    ".pdf": "pdf",
    ".docx": "docx",
}
_PROLOG = r"\s*(?:(?><\?.*?\?>|<!--.*?-->|<!doctype\s+(?!html)(?:[^>\[]|\[[^\]]*\])*>)\s*)*+"
_SIGNATURES: dict[InputFormat, str] = {
    "pdf": r"%PDF-\d",
    "ods": r"PK\x03\x04.{26}mimetype(?!application/(?!vnd.oasis.opendocument.spreadsheet))",
    "xlsx": r"PK\x03\x04.*xl/(workbook|worksheets|_rels|theme)",
    "docx": r"PK\x03\x04.*word/(document|_rels)",
    "feed": _PROLOG + r"<(rss|(atom:)?feed|rdf:RDF)[\s>]",
    "html": _PROLOG + r"<(!doctype\s+html|html|head|body)[\s>]",
    "jsonl": r'\s*(\[\s*)?\{\s*"',
}
# Text that only looks like another format stays what its name says.
_PROVEN: dict[InputFormat, tuple[InputFormat | None, ...]] = {
    "feed": ("html",),
    "html": ("feed", "pdf", "docx"),
    "jsonl": (),
}


def format_of(named: InputFormat | None, start: bytes) -> InputFormat:
    """The format that a name suggests, unless the content proves another."""
    shown = format_by_content(start)
    if shown and (shown not in _PROVEN or named in _PROVEN[shown]):
        return shown
    return named or shown or "jsonl"


def format_by_content(start: bytes) -> InputFormat | None:
    text = start.decode(codec_of(start, "latin-1"), "replace")
    signatures = _SIGNATURES.items()
    return next((format for format, mark in signatures if re.match(f"(?is){mark}", text)), None)
