from pathlib import Path
from typing import Annotated

from typer import Argument, Context

from geotk.cli.display import layouts
from geotk.cli.options import completion
from geotk.cli.options.registration import Subcommand, group
from geotk.cli.options.shared import Io, command, io_without_input

models = group("models")


@models.command("list", cls=Subcommand)
@command
def list_models(io: Io, format: layouts.Format = None) -> None:
    """Show each model, whether it is installed, and its size.

    Writes name, installed, size_mb and for.

    Example: geotk models list
    """
    from geotk.library import catalogue

    io.show(catalogue.listing(io.host), layouts.output(format, io))


@models.command(cls=Subcommand)
@command
def routes(io: Io, format: layouts.Format = None) -> None:
    """Show the routes that geoparse has for each language with what is installed.

    Writes lang, language, routes, the local engines that can translate it, and what would add the
    bridge.

    Example: geotk models routes
    """
    from geotk.library import catalogue

    io.show(catalogue.routes(io.host), layouts.output(format, io))


@models.callback(invoke_without_command=True)
def _overview(context: Context, format: layouts.Format = None) -> None:
    """Show, fetch, import and remove the models in GEOTK_HOME.

    With no command, shows the models and then each language's routes.

    Example: geotk models
    """
    if context.invoked_subcommand is None:
        from geotk.library import catalogue

        io = io_without_input("models")
        parts = {"Models": catalogue.listing(io.host), "Routes": catalogue.routes(io.host)}
        titled = (row | {"title": title} for title, rows in parts.items() for row in rows)
        io.show(titled, layouts.output(format, io))


@models.command(cls=Subcommand)
@command
def pull(
    io: Io,
    names: Annotated[
        list[str] | None,
        Argument(
            autocompletion=completion.fetchable,
            help="Models, languages (for Argos) or Hugging Face names; by default the basic five.",
        ),
    ] = None,
) -> None:
    """Fetch or build models now, so that later runs need no network.

    Example: geotk models pull
    """
    from geotk.library import catalogue

    for name in names or catalogue.BASIC:
        catalogue.pull(io.host, name)


@models.command("import", cls=Subcommand)
@command
def import_model(io: Io, paths: Annotated[list[Path], Argument(help=".argosmodel files.")]) -> None:
    """Install Argos translation packages from local files.

    Example: geotk models import translate-es_en-1_9.argosmodel
    """
    from geotk.library import catalogue

    for path in paths:
        catalogue.install(io.host, path)


@models.command(cls=Subcommand)
@command
def remove(
    io: Io,
    names: Annotated[
        list[str], Argument(autocompletion=completion.installed, help="Names as `list` shows them.")
    ],
) -> None:
    """Delete models, or the cache.

    Example: geotk models pull language-id && geotk models remove language-id
    """
    from geotk.library import catalogue

    for name in names:
        catalogue.remove(io.host, name)
