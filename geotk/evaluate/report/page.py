"""The page itself, with its charting library, outlines and data all inside it."""

import base64
import hashlib
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from geotk import __version__
from geotk.evaluate.report.figures import outlines
from geotk.evaluate.report.parts import Figure, Section


def _cell(value: Any, column: str = "") -> str:
    if value is None:
        return "–"
    if isinstance(value, float):
        return f"{value:z,.0f}" if column.endswith("_km") else f"{value:z.3f}"
    if type(value) is int and column not in ("id", "start", "end"):
        return f"{value:,}"
    if isinstance(value, list):
        return " to ".join(_cell(item, column) for item in value)
    if isinstance(value, dict) and "name" in value:
        parts = (value.get(part) for part in ("name", "region", "country"))
        return ", ".join(map(str, dict.fromkeys(filter(None, parts))))
    if isinstance(value, dict):
        return "; ".join(f"{name} {_cell(item, name)}" for name, item in value.items())
    return str(value)


def render(title: str | None, sections: list[Section]) -> bytes:
    figures = [part for section in sections for part in section.parts if isinstance(part, Figure)]
    has_map = any("geo" in figure.layout for figure in figures)
    scripts = [
        files("plotly").joinpath("package_data/plotly.min.js").read_text("utf-8"),
        files(__package__).joinpath("assets/report.js").read_text("utf-8"),
    ]
    # The page may run these two scripts and no other, whatever its data holds.
    digests = (base64.b64encode(hashlib.sha256(code.encode()).digest()) for code in scripts)
    templates = Environment(
        loader=PackageLoader(__package__, "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["cell"] = _cell
    templates.tests["figure"] = lambda part: isinstance(part, Figure)
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    page = templates.get_template("report.html").render(
        title=title or "geotk report",
        version=__version__,
        sections=sections,
        outlines=outlines() if has_map else None,
        scripts=list(map(Markup, scripts)),
        allowed=" ".join(f"'sha256-{digest.decode()}'" for digest in digests),
    )
    return page.encode("utf-8", "replace")
