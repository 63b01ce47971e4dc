from typing import Annotated

from typer import Option

from geotk.cli.options.shared import Files, Io, command
from geotk.errors import UsageError


@command
def report(
    io: Io,
    files: Files = None,
    title: Annotated[str | None, Option(help="The page's heading.")] = None,
) -> None:
    """Turn results into an HTML page with maps that works offline.

    Reads what geoparse, predict, evaluate or study wrote, in any mix. Writes HTML.

    Example: geotk geoparse --text "From Lima to Oslo" | geotk report -o places.html
    """
    from geotk.report import contents, page

    if io.to_terminal:
        raise UsageError("a report is an HTML file; name it with -o report.html")
    with io.open(files) as run:
        sections = contents.sections(run.partials(contents.check, contents.summarise))
        run.write_document([page.render(title, sections)])
