"""The page itself, with its charting library, outlines and data all inside it."""

import base64
import hashlib
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from geotk import __version__
from geotk.evaluate.cells import cell
from geotk.report.figures import outlines
from geotk.report.parts import Figure, Section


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
    templates.filters["cell"] = cell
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
