"""The table of subcommands."""

from typing import Annotated

from typer import Exit, Option, Typer

from geotk import __version__
from geotk.cli import gazetteer, models
from geotk.cli.align import align
from geotk.cli.evaluate import evaluate
from geotk.cli.geoparse import geoparse
from geotk.cli.holdout import holdout
from geotk.cli.home_city import home_city
from geotk.cli.predict import predict
from geotk.cli.select_liw import select_liw
from geotk.cli.split_lang import split_lang
from geotk.cli.study import study
from geotk.cli.train import train
from geotk.cli.translate import translate

app = Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for function in (
    split_lang,
    home_city,
    holdout,
    select_liw,
    train,
    predict,
    translate,
    align,
    geoparse,
    evaluate,
    study,
):
    app.command()(function)
app.add_typer(models.app, name="models")
app.add_typer(gazetteer.app, name="gazetteer")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"geotk {__version__}")
        raise Exit


@app.callback()
def geotk(
    version: Annotated[
        bool, Option("--version", is_eager=True, callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Find the places a text names and where its authors live. Commands are filters over JSONL.

    Example: geotk geoparse --text "Flooding in Perth, Scotland"
    """
