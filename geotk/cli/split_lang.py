from pathlib import Path
from typing import Annotated

from typer import Option

from geotk.cli.display import layouts
from geotk.cli.options import completion
from geotk.cli.options.shared import Files, Io, Paper, comma_separated, command
from geotk.errors import UsageError
from geotk.stream.settings import LIGHT, Output


@command
def split_lang(
    io: Io,
    files: Files = None,
    min_confidence: Annotated[
        float, Option(min=0, max=1, help="Below this, the language is und.")
    ] = 0.5,
    only: Annotated[
        list[str] | None,
        Option(
            metavar="LANGS",
            autocompletion=completion.languages,
            help="Keep only these, as in en,es.",
        ),
    ] = None,
    out_dir: Annotated[
        Path | None, Option(help="Write DIR/<lang>.jsonl for each language.")
    ] = None,
    redetect: Annotated[
        bool, Option("--redetect", help="Move any lang to source_lang, and detect.")
    ] = False,
    format: layouts.Format = None,
    paper: Paper = False,
) -> None:
    """Identify each text's language.

    Reads text. Adds lang, which is und where it is uncertain, and lang_confidence. A valid lang is
    kept.

    Example: echo '{"text": "Hoy llueve mucho en Sevilla."}' | geotk split-lang
    """
    from geotk.models.language_id import LanguageSplitter
    from geotk.text.language_codes import language_code

    codes = {tag: language_code(tag) for tag in comma_separated(only)}
    if unknown := [tag for tag, code in codes.items() if code is None]:
        raise UsageError(f"--only: {unknown[0]!r} is not a language code")
    if out_dir and (io.options.output or format not in (None, "jsonl")):
        raise UsageError("--out-dir writes JSON lines of its own, and takes no -o or --format")
    splitter = LanguageSplitter(
        io.host, min_confidence, frozenset(filter(None, codes.values())), redetect, paper
    )
    output = (
        Output(language_folder=out_dir) if out_dir else layouts.output(format, io, layouts.TEXTS)
    )
    with io.open(files, output) as run:
        run.filter(splitter.check, splitter.annotate, LIGHT)
