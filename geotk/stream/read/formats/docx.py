"""A Word document: its paragraphs, tables, text boxes and notes, with tracked changes accepted."""

import io
from collections.abc import Iterator
from functools import partial

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from lxml import etree  # type: ignore[import-untyped]

from geotk.errors import RecordError
from geotk.records import Record
from geotk.stream.read.documents import check_office_file, document, read_whole
from geotk.stream.read.limits import too_deep
from geotk.stream.read.markup import check_depth
from geotk.stream.read.settings import MAX_RECORD_SIZE

_NOTES = (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)
# Text that was deleted or moved away, and the second copy that Word keeps of each text box.
_NOT_SHOWN = (qn("w:del"), qn("w:moveFrom"), "{*}Fallback")


def _parse(name: str, encoding: str | None, data: bytes) -> list[Record]:
    check_office_file(data, MAX_RECORD_SIZE)
    try:
        file = docx.Document(io.BytesIO(data))
        links = list(file.part.rels.values())
        notes = [parse_xml(link.target_part.blob) for link in links if link.reltype in _NOTES]
    except etree.XMLSyntaxError as error:
        if "depth" in str(error):  # The parser's own limit is just past geotk's.
            raise too_deep() from None
        raise
    text = "\n\n".join(line for part in (file.element, *notes) for line in _paragraphs(part))
    if not text:
        raise RecordError("a Word document with no text; if it is scanned, run OCR on it first")
    return [document(name, text, **_details(file))]


def _paragraphs(part: etree._Element) -> Iterator[str]:
    check_depth(part)
    etree.strip_elements(part, *_NOT_SHOWN)
    for paragraph in part.iter(qn("w:p")):
        runs = paragraph.iter(qn("w:r"))
        # A text box's paragraphs lie within another, and get their own turn.
        own = (run for run in runs if next(run.iterancestors(qn("w:p"))) is paragraph)
        if text := "".join(run.text for run in own).strip():
            yield text


def _details(file: docx.document.Document) -> dict[str, str | None]:
    links = file.part.package.rels.values()
    # python-docx makes up a title for a file that has no properties.
    if not any(link.reltype == RELATIONSHIP_TYPE.CORE_PROPERTIES for link in links):
        return {}
    created = file.core_properties.created
    created_at = created.strftime("%Y-%m-%dT%H:%M:%SZ") if created else None
    return {"title": file.core_properties.title, "created_at": created_at}


read = partial(read_whole, _parse)
