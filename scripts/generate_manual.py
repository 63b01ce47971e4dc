"""Write man/ and completions/ from the commands themselves: `make manual`.

A test fails if what is committed differs.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from typer import Context
from typer.completion import get_completion_script
from typer.main import get_command

from geotk import __version__
from geotk.cli.app import SUBCOMMANDS, app, built

ROOT = Path(__file__).parent.parent
# typer's script for zsh only defines its function, which would waste the first Tab in a shell.
ZSH_FIRST_USE = '\n[[ $funcstack[1] != _geotk ]] || _geotk_completion "$@"'
# typer's script for fish looks only for its own answers, and would offer no file names.
FISH_FILES = "\ncomplete --command geotk --force-files --condition 'not __fish_use_subcommand'"


def roff(text: str) -> str:
    escaped = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    escaped = re.sub(r"[^\x00-\x7f]", lambda char: rf"\[u{ord(char[0]):04X}]", escaped)
    return re.sub(r"^\.", r"\\&.", escaped, flags=re.M)


def item(term: str, text: str) -> str:
    return f".TP\n\\fB{roff(term)}\\fR\n{roff(text)}"


def documented(page: str, heading: str) -> list[tuple[str, str]]:
    """The rows of the two-column table under a heading of the manual, as plain text."""
    section = (
        (ROOT / "docs" / page).read_text().partition(f"## {heading}\n")[2].partition("\n## ")[0]
    )
    plain = re.sub(r"\[([^]]+)]\([^)]+\)", r"\1", section).replace("`", "")
    return re.findall(r"^\| (.+?) \| (.+?) \|$", plain, re.M)[1:]


def commands() -> Iterator[tuple[str, object, dict]]:
    subcommands = {name: built(name) for name in SUBCOMMANDS}
    yield "geotk", get_command(app), subcommands
    for name, command in subcommands.items():
        yield f"geotk {name}", command, getattr(command, "commands", {})
        for inner, leaf in getattr(command, "commands", {}).items():
            yield f"geotk {name} {inner}", leaf, {}


def summary(command) -> str:
    return command.help.partition("\n")[0].partition(". ")[0].rstrip(".")


def man_page(name: str, command, subcommands: dict) -> str:
    context = Context(command, info_name=name, help_option_names=["-h", "--help"])
    about, _, example = command.help.replace("\b\n", "").partition("Example: ")
    paragraphs = [" ".join(paragraph.split()) for paragraph in about.strip().split("\n\n")]
    fields = [text for text in paragraphs if text.startswith(("Reads ", "Writes "))]
    options = [parameter.get_help_record(context) for parameter in command.get_params(context)]
    shared = {str(parameter.envvar): parameter.opts[0] for parameter in command.params}
    variables = [(key, f"Sets {flag}.") for key, flag in shared.items() if key.startswith("GEOTK")]
    if name == "geotk":
        variables = documented("cron.md", "Environment")
    else:
        variables += documented("cron.md", "Environment")[:1]
        prefix = "GEOTK_" + name.split()[1].upper().replace("-", "_")
        variables.append(
            (f"{prefix}_*", f"Sets any option for this command, as in {prefix}_QUIET=1.")
        )
    related = [f"{name} {inner}" for inner in subcommands] + [name.rpartition(" ")[0]]
    usage = " ".join(command.collect_usage_pieces(context))
    sections = {
        "NAME": [roff(f"{name.replace(' ', '-')} - {summary(command)}")],
        "SYNOPSIS": [f"\\fB{roff(name)}\\fR {roff(usage)}"],
        "DESCRIPTION": [f".PP\n{roff(text)}" for text in paragraphs if text not in fields],
        "COMMANDS": [item(inner, summary(leaf) + ".") for inner, leaf in subcommands.items()],
        "OPTIONS": [
            item(name.partition(" <list")[0], text) for name, text in filter(None, options)
        ],
        "RECORD FIELDS": [f".PP\n{roff(text)}" for text in fields or [records_of(subcommands)]],
        "EXAMPLES": [f".nf\n{roff(example.strip())}\n.fi"],
        "ENVIRONMENT": [item(*variable) for variable in variables],
        "EXIT STATUS": [
            item(*row) for row in documented("records.md", "Bad records and exit status")
        ],
        "SEE ALSO": [", ".join(rf"\fB{roff(n.replace(' ', '-'))}\fR(1)" for n in related if n)],
    }
    if "examples/" in example:
        sections["EXAMPLES"].append(".PP\nThe examples folder is in geotk's source.")
    title = roff(name.replace(" ", "-").upper())
    lines = [f'.TH {title} 1 "" "geotk {__version__}" "geotk manual"', ".nh", ".ad l"]
    for heading, parts in sections.items():
        lines += [f".SH {heading}", "\n".join(parts).removeprefix(".PP\n")] if parts else []
    return "\n".join(lines) + "\n"


def records_of(subcommands: dict) -> str:
    if subcommands:
        return "Records are JSON objects, one on each line. Each command's page gives its fields."
    return "It reads and writes no records."


def generated() -> dict[str, str]:
    files = {f"man/{name.replace(' ', '-')}.1": man_page(name, *rest) for name, *rest in commands()}
    for shell, path, extra in (
        ("bash", "geotk.bash", ""),
        ("zsh", "_geotk", ZSH_FIRST_USE),
        ("fish", "geotk.fish", FISH_FILES),
    ):
        script = get_completion_script(
            prog_name="geotk", complete_var="_GEOTK_COMPLETE", shell=shell
        )
        files[f"completions/{path}"] = script + extra + "\n"
    return files


if __name__ == "__main__":
    target = Path(sys.argv[1]) if sys.argv[1:] else ROOT
    for stale in target.glob("man/*.1"):
        stale.unlink()
    for path, text in generated().items():
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        (target / path).write_text(text)
