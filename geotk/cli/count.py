from datetime import UTC, tzinfo
from typing import Annotated, Literal

from typer import Option

from geotk.cli.display import layouts
from geotk.cli.options.shared import Files, Io, command
from geotk.errors import UsageError

_GROUPS = ("country", "region", "county", "place", "city", "area.")


def _groups(incomplete: str) -> list[str]:
    return [name for name in _GROUPS if name.startswith(incomplete)]


def _zones(incomplete: str) -> list[str]:
    from zoneinfo import available_timezones

    return sorted(name for name in available_timezones() if name.startswith(incomplete))


def _zone(name: str | None) -> tzinfo:
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name) if name else UTC
    except LookupError, ValueError, OSError:
        raise UsageError(f"--time-zone takes a name like Africa/Khartoum, not {name!r}") from None


@command
def count(
    io: Io,
    files: Files = None,
    by: Annotated[
        str,
        Option(
            metavar="GROUP",
            autocompletion=_groups,
            help="country, region, county, place (or city), or area.FIELD.",
        ),
    ] = "country",
    per: Annotated[
        Literal["day", "week", "month"] | None,
        Option(help="Also group by this much of created_at."),
    ] = None,
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None, Option(help="How to read dates such as 03/04/2024.")
    ] = None,
    time_zone: Annotated[
        str | None,
        Option(metavar="NAME", autocompletion=_zones, help="Where days begin; by default UTC."),
    ] = None,
    format: layouts.MapFormat = None,
) -> None:
    """Add up places by area and date, or estimate where a group of users lives.

    Reads places or place, with created_at; or predicted and chances. Writes a line for each group
    and period: documents and mentions, or users with its 95% interval, low and high. What could
    not be grouped or dated has a line with a note.

    Example: geotk geoparse --fast examples/news.jsonl | geotk count --by country
    """
    from geotk.count.counting import Counting
    from geotk.count.dates import Calendar

    counting = Counting(by, Calendar(per, date_order, _zone(time_zone)) if per else None)
    view = layouts.View("geotk.cli.display.counts:counts", True, columns=(by,))
    with io.open(files, layouts.output(format, io, view)) as run:
        run.write(counting.lines(run.partials(counting.check, counting.summarise)))
