"""Help, man pages and completions, tried in `man` and in the shells."""

import re
import shutil
import sys
from pathlib import Path

import pytest
from commands import EXAMPLES, ROOT, Terminal, needs, sh
from typer.main import get_command

from geotk.cli.app import SUBCOMMANDS, app, built

COMMANDS = {"geotk": get_command(app)}
for _name in SUBCOMMANDS:
    COMMANDS[f"geotk {_name}"] = _command = built(_name)
    COMMANDS |= {f"geotk {_name} {k}": v for k, v in getattr(_command, "commands", {}).items()}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    staged = tmp_path_factory.mktemp("staged root")
    sh(f"make -s -C {ROOT} install DESTDIR='{staged}' PREFIX=/opt/geo")
    return staged / "opt/geo"


@pytest.mark.parametrize("name", COMMANDS)
def test_the_example_in_each_help_works(name, request, service):
    Path("examples").symlink_to(EXAMPLES)
    example = sh(f"{name} --help").out.partition("Example: ")[2].partition("\n\n")[0]
    assert name in example
    if name == "geotk models import":
        shutil.copyfile(request.getfixturevalue("argosmodel"), example.split()[-1])
    if name == "geotk gazetteer pull":
        request.getfixturevalue("dumps")
    if name == "geotk models remove":
        (Path(sh("echo -n $GEOTK_HOME").out) / "language-id").unlink()
    service("libretranslate")
    assert sh(example, GEOTK_ENGINE="libretranslate").status == 0


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_has_help_and_is_in_the_docs(name):
    manual = "".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))
    for parameter in COMMANDS[name].params:
        flags = [flag for flag in parameter.opts if flag.startswith("-")]
        assert parameter.help and (not flags or any(flag in manual for flag in flags)), flags


@pytest.mark.parametrize("arguments", ["--help", "geoparse --help"])
def test_help_imports_nothing_heavy(arguments):
    loaded = sh(f"python -X importtime -m geotk {arguments}").err
    assert " typer\n" in loaded and not re.search(
        r" (numpy|rich|scipy|orjson|ctranslate2|pydantic)\n", loaded
    )


def test_the_committed_pages_and_completions_are_current():
    sh(f"{sys.executable} {ROOT}/scripts/generate_manual.py .")
    for folder in ("man", "completions"):
        assert sh(f"diff -ru {ROOT}/{folder} {folder}", status=None).out == "", "run `make manual`"


@needs("man")
@pytest.mark.parametrize("name", COMMANDS)
def test_man_finds_and_sets_each_page(prefix, name):
    page = name.replace(" ", "-")
    done = sh(f"man --warnings -M '{prefix}/share/man' {page}", MANWIDTH="200")
    headings = re.findall(r"^[A-Z][A-Z ]+$", done.out, re.M)
    assert {"EXAMPLES", "RECORD FIELDS", "ENVIRONMENT", "EXIT STATUS"} <= set(headings)
    assert done.err == "" and "GEOTK_HOME" in done.out and "141" in done.out
    assert all(p.opts[0] in done.out for p in COMMANDS[name].params if p.opts[0].startswith("-"))


SHELLS = {
    "bash": ("bash --norc", "source '{}/share/bash-completion/completions/geotk'"),
    "zsh": (
        "zsh -f",
        "fpath=('{}/share/zsh/site-functions' $fpath); autoload compinit; compinit -uD",
    ),
    "fish": ("fish --no-config", "set fish_complete_path '{}/share/fish/vendor_completions.d'"),
}
COMPLETED = {
    "geop": "geoparse",
    "geoparse --demo": "geoparse --demonyms",
    "geoparse --route br": "geoparse --route bridge",
    "geoparse --lang zh --lang q": "geoparse --lang zh --lang qu",
    "split-lang --only en,q": "split-lang --only en,qu",
    "translate --engine argos,mic": "translate --engine argos,microsoft",
    "models pull eng": "models pull english-ner",
    "geoparse head": "geoparse headlines.jsonl",
}


@pytest.mark.parametrize("shell", [pytest.param(name, marks=needs(name)) for name in SHELLS])
def test_tab_completes_commands_options_languages_engines_and_files(prefix, shell, tmp_path):
    Path("headlines.jsonl").touch()
    program, setup = SHELLS[shell]
    with Terminal(f"exec {program}", HOME=str(tmp_path), TERM="dumb") as terminal:
        terminal.type(setup.format(prefix) + "; echo re''ady\n")
        terminal.read("ready")
        for number, typed in enumerate(COMPLETED):
            # Control-A goes to the start of the line, so that the completed line is echoed.
            terminal.type(f"geotk {typed}\t >> lines; echo do''ne{number}\x01echo \n")
            terminal.read(f"done{number}")
    assert Path("lines").read_text().splitlines() == [
        f"geotk {line}" for line in COMPLETED.values()
    ]


def test_uninstall_removes_what_install_put(tmp_path):
    make = f"make -s -C {ROOT} PREFIX={tmp_path}"
    assert sh(f"{make} install && find . -type f").out.count("\n") == len(COMMANDS) + 3
    assert sh(f"{make} uninstall && find . -type f").out == ""
