"""HTML and XML: their text, and their depth. Nothing that they refer to is fetched."""

import re

import webencodings  # type: ignore[import-untyped]
from lxml import etree, html  # type: ignore[import-untyped]

from geotk.stream.read.limits import check_text, too_deep
from geotk.stream.read.opening import codec_of, utf8_or
from geotk.stream.read.settings import MAX_NESTING

_DECLARED = re.compile(rb"""(?i)<(?:meta|\?xml)[^<>]*?(?:charset|encoding)\s*=\s*["']?([\w-]+)""")
_BLOCKS = ("p", "div", "blockquote", "pre", "table", "ul", "ol", *(f"h{n}" for n in range(1, 7)))
_BREAKS = dict.fromkeys(_BLOCKS, "\n\n") | dict.fromkeys(("br", "li", "tr", "dd", "dt"), "\n")
_BREAKS |= {"td": "\t", "th": "\t"}
_TOO_DEEP = "/*" * (MAX_NESTING + 1)


def decoded(data: bytes, encoding: str | None) -> str:
    """Pages are often saved as UTF-8 whatever they declare, so the declaration comes second."""
    declared = _DECLARED.search(data, 0, 2**16)
    known = declared and webencodings.lookup(declared[1].decode())
    text = utf8_or(data, known.codec_info.name if known and not encoding else encoding)
    if not (codec := codec_of(data, None)).startswith("utf-8"):
        text = data.decode(codec, "replace")
    check_text(text)
    return text


def check_depth(tree: etree._Element) -> None:
    if tree.xpath(_TOO_DEEP):
        raise too_deep()


def parse_html(text: str) -> html.HtmlElement:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    tree = etree.fromstring(text.encode("utf-8", "replace"), parser)
    if tree is None:
        return html.Element("html")
    check_depth(tree)
    return tree


def plain_text(fragment: str) -> str:
    """Broken only between blocks, as inline tags split addresses, #tags and @names."""
    tree = parse_html(f"<body>{fragment}")
    etree.strip_elements(tree, "script", "style", with_tail=False)
    parts = []
    for event, element in etree.iterwalk(tree, ("start", "end")):
        text = element.text if event == "start" else element.tail
        is_edge = event == "end" or element.tag in _BLOCKS
        parts += [_BREAKS.get(element.tag, "") * is_edge, re.sub(r"[ \t\r\n]+", " ", text or "")]
    lines = (line.strip(" \t") for line in "".join(parts).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
