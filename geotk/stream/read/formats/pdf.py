"""A PDF's text, with the lines of each paragraph joined."""

import logging
import re
from contextlib import closing
from functools import partial
from itertools import pairwise

import pypdfium2  # type: ignore[import-untyped]
import regex
from pypdfium2 import raw as pdfium

from geotk.errors import RecordError
from geotk.records import Record
from geotk.stream.read.documents import document, read_whole
from geotk.stream.read.limits import check_size

log = logging.getLogger(__name__)

_LOCKED = (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)")
_LINE_END_HYPHEN = "\ufffe"  # PDFium's mark, where it has joined two lines.
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}]")
_FULL_LINE = 0.7  # Of the page's longest: shorter lines were ended on purpose.
_MIN_FULL_LINE_BYTES = 30  # A page whose lines are all shorter is a list.


def _parse(name: str, encoding: str | None, data: bytes) -> list[Record]:
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            details = pdf.get_metadata_dict()
            pages, scanned = _pages(pdf)
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise RecordError("an encrypted PDF; save a copy without the password") from None
        raise RecordError(f"not a readable PDF: {error}") from None
    if not pages:
        raise RecordError("a PDF with no text, as a scanned one is; run OCR on it first")
    if scanned:
        log.warning("%s: %d scanned pages have no text to read; run OCR on it", name, scanned)
    date = _DATE.match(details["CreationDate"])
    created_at = "-".join(date.groups()) if date else None
    return [document(name, "\n\n".join(pages), title=details["Title"], created_at=created_at)]


def _pages(pdf: pypdfium2.PdfDocument) -> tuple[list[str], int]:
    """The pages that have text, and how many have only pictures."""
    pages, size, scanned = [], 0, 0
    for page in pdf:
        with closing(page):
            if text := page.get_textpage().get_text_range().strip():
                pages.append(_unwrapped(text))
                size += len(text)
                check_size(size)
            else:
                scanned += any(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
    return pages, scanned


def _unwrapped(page: str) -> str:
    """Names that were split over two lines are whole again, and headings stay apart."""
    lines = [line.strip() for line in page.split("\r\n")]
    longest = max(len(part.encode()) for line in lines for part in line.split(_LINE_END_HYPHEN))
    full = max(_FULL_LINE * longest, _MIN_FULL_LINE_BYTES)
    parts = [lines[0]]
    for previous, line in pairwise(lines):
        width = len(previous.rpartition(_LINE_END_HYPHEN)[2].encode())
        if width < full and not line[:1].islower():
            parts.append("\n")
        elif not (_UNSPACED.match(previous[-1:]) and _UNSPACED.match(line)):
            parts.append(" ")
        parts.append(line)
    # Before a capital the hyphen is the name's own, as in Kamianets-Podilskyi.
    text = regex.sub(rf"(?<=\p{{Ll}}){_LINE_END_HYPHEN}(?=\p{{Lu}})", "-", "".join(parts))
    return text.replace(_LINE_END_HYPHEN, "")


read = partial(read_whole, _parse)
