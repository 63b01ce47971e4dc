"""What every command and group gets from being registered: its look, and its variables."""

import os
from typing import Any

from typer import Typer
from typer.core import TyperCommand, TyperGroup

_HELP_ALONE = (["--help"], ["-h"])


def _show_help(ctx: Any) -> None:
    print(ctx.get_help())
    ctx.exit()


class Group(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """As in Subcommand, no option is checked where none is given."""
        if args in _HELP_ALONE and not ctx.resilient_parsing:
            _show_help(ctx)
        if "".join(args[:1]).startswith("-") or not (args or ctx.resilient_parsing):
            return super().parse_args(ctx, args)
        return TyperGroup(add_help_option=False).parse_args(ctx, args)


def group(name: str, cls: type[Group] = Group, **settings: Any) -> Typer:
    return Typer(
        name=name,
        cls=cls,
        add_completion=name == "geotk",
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        **settings,
    )


class Subcommand(TyperCommand):
    """Each option has a variable for this command alone, since all stages of a pipe see them all.

    It goes before any variable that the option shares among commands.
    """

    def __init__(self, *args: Any, **settings: Any) -> None:
        super().__init__(*args, **settings)
        prefix = f"GEOTK_{str(self.callback.__module__).rpartition('.')[2].upper()}_"
        self.help = str(self.help).replace("\nExample: ", "\n\b\nExample: ")  # Keep it unwrapped.
        self.epilog = f"Any option can be set in the environment: {prefix}QUIET=1 for --quiet."
        for option in self.params:
            flag = option.opts[0]
            variable = prefix + flag[2:].upper().replace("-", "_")
            if flag.startswith("--") and os.environ.get(variable):
                option.envvar = variable

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Help and Tab need no values, and checking even the defaults would import pydantic."""
        if ctx.resilient_parsing:
            return []
        if args in _HELP_ALONE:
            _show_help(ctx)
        return super().parse_args(ctx, args)
