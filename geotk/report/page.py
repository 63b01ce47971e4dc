"""The page itself, with its script, outlines and data all inside it."""

import base64
import hashlib
import re
from collections.abc import Iterator
from graphlib import TopologicalSorter
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from geotk import __version__
from geotk.evaluate.cells import cell
from geotk.report import outlines
from geotk.report.parts import Section

_ASSETS = Path(__file__).resolve().parent / "assets"
_IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def script() -> str:
    """The modules as one, each after those it imports. So their top-level names must differ."""
    sources = {path: path.read_text("utf-8") for path in sorted(_ASSETS.rglob("*.js"))}
    imports = {
        path: [(path.parent / name).resolve() for name in _IMPORT.findall(source)]
        for path, source in sources.items()
    }
    ordered = TopologicalSorter(imports).static_order()
    return "".join(_EXPORT.sub("", _IMPORT.sub("", sources[path])) for path in ordered)


def render(title: str | None, sections: list[Section]) -> Iterator[bytes]:
    templates = Environment(
        loader=FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["cell"] = cell
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    code = script()
    pieces = templates.get_template("report.html").generate(
        title=title or "geotk report",
        version=__version__,
        sections=sections,
        countries=outlines.countries(),
        script=Markup(code),
        # The page may run this script and no other, whatever its data holds.
        digest=Markup(base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()),
    )
    return (piece.encode("utf-8", "replace") for piece in pieces)
