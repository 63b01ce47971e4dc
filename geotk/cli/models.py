from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Typer

from geotk.cli import layouts
from geotk.cli.options import Io, command

app = Typer(rich_markup_mode=None, help="List, fetch, import and remove the models in GEOTK_HOME.")


@app.command("list")
@command
def list_models(io: Io, format: layouts.Format = None) -> None:
    """Show each model, whether it is installed, and its size.

    Example: geotk models list
    """
    from geotk import catalogue

    io.show(catalogue.listing(), layouts.output(format, io))


@app.callback(invoke_without_command=True)
def default(context: Context) -> None:
    if context.invoked_subcommand is None:
        list_models(format=None, quiet=False, offline=False, debug=False)


@app.command()
@command
def pull(
    io: Io,
    names: Annotated[
        list[str] | None,
        Argument(
            help="Models, languages (for Argos) or Hugging Face names; by default the basic four."
        ),
    ] = None,
) -> None:
    """Fetch or build models now, so that later runs need no network.

    Example: geotk models pull
    """
    from geotk import catalogue

    for name in names or catalogue.BASIC:
        catalogue.pull(name)


@app.command("import")
@command
def import_model(io: Io, paths: Annotated[list[Path], Argument(help=".argosmodel files.")]) -> None:
    """Install Argos translation packages from local files.

    Example: geotk models import translate-es_en-1_9.argosmodel
    """
    from geotk import catalogue

    for path in paths:
        catalogue.install(path)


@app.command()
@command
def remove(
    io: Io, names: Annotated[list[str], Argument(help="Names as `list` shows them.")]
) -> None:
    """Delete models, or the cache.

    Example: geotk models remove cache
    """
    from geotk import catalogue

    for name in names:
        catalogue.remove(name)
