"""A web page: its article, without menus, footers or readers' comments."""

from functools import partial

import trafilatura
from trafilatura.settings import Document, Extractor

from geotk.errors import RecordError
from geotk.records import Record
from geotk.stream.read.documents import document, read_whole
from geotk.stream.read.markup import decoded, parse_html

# Where trafilatura finds little, it takes in more of the page; never these parts.
_FURNITURE = (
    "//nav | //aside | //footer | //header[not(ancestor::article or ancestor::main or .//h1)]"
    " | //*[@role='navigation' or @role='contentinfo']"
)


def _parse(name: str, encoding: str | None, data: bytes) -> list[Record]:
    options = Extractor(output_format="python", comments=False, with_metadata=True)
    options.date_params["extensive_search"] = False  # It takes a year in a footer for the date.
    options.min_extracted_size = 1  # Else a short report counts as a failure, and gets the menus.
    tree = parse_html(decoded(data, encoding))
    page = trafilatura.bare_extraction(tree, options=options, prune_xpath=_FURNITURE)
    if not isinstance(page, Document) or not page.text:
        raise RecordError("a web page with no text; was it saved before its scripts had run?")
    return [document(name, page.text, title=page.title, created_at=page.date, url=page.url)]


read = partial(read_whole, _parse)
