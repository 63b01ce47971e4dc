import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from geotk.cli.display import layouts
from geotk.cli.options import completion
from geotk.cli.options.registration import Subcommand, group
from geotk.cli.options.shared import Io, comma_separated, command, parse_point

log = logging.getLogger(__name__)

gazetteer = group("gazetteer", no_args_is_help=True)


@gazetteer.callback()
def _about() -> None:
    """Search the gazetteer, or add places to it.

    Example: geotk gazetteer search Perth
    """


@gazetteer.command(cls=Subcommand)
@command
def search(
    io: Io,
    name: Annotated[str, Argument(help="In any language or inflection.")],
    lang: Annotated[
        str,
        Option(
            autocompletion=completion.languages, help="The name's language, for its inflections."
        ),
    ] = "und",
    country: Annotated[
        list[str] | None, Option(metavar="CODES", help="Only in these countries.")
    ] = None,
    limit: Annotated[int, Option(min=1, help="The most places to show.")] = 10,
    format: layouts.MapFormat = None,
) -> None:
    """Show the places that a name may mean, the likeliest first.

    Writes the fields of a place, and its population.

    Example: geotk gazetteer search Perth
    """
    from geotk.gazetteer import browsing
    from geotk.gazetteer.lookup import load_gazetteer

    io.show(
        browsing.search(load_gazetteer(io.host), name, lang, comma_separated(country))[:limit],
        layouts.output(format, io),
    )


# A negative coordinate looks like an option.
@gazetteer.command(context_settings={"ignore_unknown_options": True}, cls=Subcommand)
@command
def reverse(
    io: Io,
    lat: Annotated[str, Argument(help="Degrees north.")],
    lon: Annotated[str, Argument(help="Degrees east.")],
    format: layouts.MapFormat = None,
) -> None:
    """Show the town nearest to a point.

    Writes the fields of a place, its population and distance_km.

    Example: geotk gazetteer reverse -33.87 151.21
    """
    from geotk.gazetteer import browsing
    from geotk.gazetteer.lookup import load_gazetteer

    io.show(
        [browsing.reverse(load_gazetteer(io.host), *parse_point(lat, lon))],
        layouts.output(format, io),
    )


@gazetteer.command(cls=Subcommand)
@command
def info(io: Io, format: layouts.Format = None) -> None:
    """Show what the embedded and imported gazetteers hold.

    Writes the name, places, names, size_mb and kinds of each.

    Example: geotk gazetteer info
    """
    from geotk.gazetteer import browsing
    from geotk.gazetteer.lookup import load_gazetteer

    io.show(browsing.contents(load_gazetteer(io.host)), layouts.output(format, io))


@gazetteer.command("import", cls=Subcommand)
@command
def import_places(
    io: Io,
    paths: Annotated[
        list[Path], Argument(help="GeoNames dumps, boundary files, or your own table or GeoJSON.")
    ],
    name: Annotated[str | None, Option(help="By default, the first file's name.")] = None,
    encoding: Annotated[str | None, Option(help="A CSV file's encoding, if not UTF-8.")] = None,
) -> None:
    """Add places. A later import of the same file or --name replaces this one.

    Reads name, lat and lon, and names, kind, country, region and population if they are there.

    Example: geotk gazetteer import examples/sites.csv
    """
    from geotk.stream.read.place_files import import_files

    log.info("imported %s", import_files(io.host, paths, name, encoding).summary())


@gazetteer.command(cls=Subcommand)
@command
def pull(
    io: Io,
    countries: Annotated[list[str], Argument(help="Two-letter codes, or all for the world.")],
) -> None:
    """Fetch every place of these countries from GeoNames, with its names in all languages.

    Run it again to refresh them.

    Example: geotk gazetteer pull SD TD
    """
    from geotk.gazetteer.imported import pull

    for index in pull.pull(io.host, comma_separated(countries)):
        log.info("imported %s", index.summary())


@gazetteer.command(cls=Subcommand)
@command
def remove(io: Io, name: Annotated[str, Argument(help="As `info` shows it.")]) -> None:
    """Delete an imported gazetteer.

    Example: geotk gazetteer import examples/sites.csv && geotk gazetteer remove sites
    """
    from geotk.gazetteer.imported import store

    store.remove(io.host, name)
