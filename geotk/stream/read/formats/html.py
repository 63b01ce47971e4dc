"""A web page: its article, without menus, footers or readers' comments."""

from functools import partial

import trafilatura

from geotk.errors import RecordError
from geotk.records import Record
from geotk.stream.read.documents import document, read_whole
from geotk.stream.read.markup import decoded, parse_html

# trafilatura falls back on all the text of a page with a short article, these parts included.
_FURNITURE = (
    "//nav | //aside | //footer | //header[not(ancestor::article or ancestor::main or .//h1)]"
    " | //*[@role='navigation' or @role='contentinfo']"
)


def _parse(name: str, encoding: str | None, data: bytes) -> list[Record]:
    page = trafilatura.bare_extraction(
        parse_html(decoded(data, encoding)),
        include_comments=False,
        with_metadata=True,
        prune_xpath=_FURNITURE,
        # The extensive search would take a year in a footer for the date.
        date_extraction_params={"original_date": True, "extensive_search": False},
    )
    if not isinstance(page, trafilatura.settings.Document) or not page.text:
        raise RecordError("a web page with no text; was it saved before its scripts had run?")
    return [document(name, page.text, title=page.title, created_at=page.date, url=page.url)]


read = partial(read_whole, _parse)
