"""The table of subcommands."""

from importlib import import_module
from typing import Annotated, Any

from typer import Exit, Option, Typer
from typer.core import TyperCommand
from typer.main import get_command

from geotk import __version__
from geotk.cli.options.registration import Group, Subcommand, group

# Each is the function, or the group of commands, of that name in the module of that name.
SUBCOMMANDS = (
    "geoparse",
    "geocode",
    "count",
    "translate",
    "align",
    "split-lang",
    "home-city",
    "holdout",
    "select-liw",
    "train",
    "predict",
    "evaluate",
    "study",
    "report",
    "models",
    "gazetteer",
)


def _defined(name: str) -> Any:
    module = name.replace("-", "_")
    return getattr(import_module(f"geotk.cli.{module}"), module)


class _Subcommands(Group):
    """Building every command's options would double the start-up, so only the one in use is."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        """Enough of the command to list it."""
        if cmd_name not in SUBCOMMANDS:
            return None
        defined = _defined(cmd_name)
        described = defined.registered_callback.callback if isinstance(defined, Typer) else defined  # type: ignore[union-attr]
        return TyperCommand(cmd_name, help=described.__doc__)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        self.commands = dict.fromkeys(SUBCOMMANDS)  # type: ignore[assignment]  # For "Did you mean".
        name, found, rest = super().resolve_command(ctx, args)
        return name, found and built(str(name)), rest


def built(name: str) -> Any:
    """The subcommand, or group of them, with its options."""
    if not isinstance(defined := _defined(name), Typer):
        (alone := group(name)).command(name, cls=Subcommand)(defined)
        defined = alone
    return get_command(defined)


app = group("geotk", cls=_Subcommands, no_args_is_help=True)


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

    \b
    Example: geotk geoparse --text "Flooding in Perth, Scotland"
    """
