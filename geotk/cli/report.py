import os
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from geotk.cli.options.shared import Files, Io, command
from geotk.errors import UsageError
from geotk.stream.read.settings import STDIN


@command
def report(
    io: Io,
    files: Files = None,
    title: Annotated[str | None, Option(help="The page's heading.")] = None,
    areas: Annotated[
        Path | None, Option(help="The GeoJSON polygons that counts --by area.FIELD are of.")
    ] = None,
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None, Option(help="How to read dates such as 03/04/2024.")
    ] = None,
) -> None:
    """Turn results into an HTML page with maps that works offline.

    Reads what geoparse, geocode, count, predict, evaluate or study wrote, in any mix. Each file or
    folder named is a run of its own. Writes HTML.

    Example: geotk geoparse --text "From Lima to Oslo" | geotk report -o places.html
    """
    from geotk.count.dates import Calendar
    from geotk.report import contents, page
    from geotk.report.outlines import Outlines

    if io.to_terminal:
        raise UsageError("a report is an HTML file; name it with -o report.html")
    summarise = contents.Summariser(Calendar("day", date_order))
    with io.open(files) as run:
        inputs = (
            (name, run.partials(contents.check, summarise, [path]))
            for name, path in _named(files or [STDIN]).items()
        )
        sections = contents.sections(inputs, Outlines(io.host, areas))
        run.write_document(page.render(title, sections))


def _named(files: list[Path]) -> dict[str, Path]:
    """Each input under as much of its path as tells it apart, since the page may be shared."""
    folders = [path.absolute().parent for path in files if path != STDIN]
    shared = os.path.commonpath(folders) if folders else ""
    return {"stdin" if path == STDIN else os.path.relpath(path, shared): path for path in files}
