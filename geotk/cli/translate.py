from typing import Annotated

from typer import Option

from geotk.cli.display import layouts
from geotk.cli.options import completion
from geotk.cli.options.shared import Device, Files, Io, command
from geotk.records import text_of
from geotk.stream.settings import NEURAL

Engines = Annotated[
    list[str] | None,
    Option(
        "--engine",
        metavar="[LANG=]ENGINES",
        envvar="GEOTK_ENGINE",
        autocompletion=completion.engines,
        help="Engines to try in order: argos, hub, google, microsoft, libretranslate, apertium. "
        "By default argos, and for translate then hub.",
    ),
]
HubModel = Annotated[
    str | None, Option(envvar="GEOTK_HUB_MODEL", help="The hub engine's model: a name or folder.")
]
Beam = Annotated[
    int, Option(min=1, envvar="GEOTK_BEAM", help="Beam size of the local models; 1 is fastest.")
]
UseCache = Annotated[
    bool, Option("--cache/--no-cache", envvar="GEOTK_CACHE", help="Keep and reuse translations.")
]


@command
def translate(
    io: Io,
    files: Files = None,
    engine: Engines = None,
    hub_model: HubModel = None,
    beam: Beam = 4,
    cache: UseCache = True,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Count billable characters; send nothing.")
    ] = False,
    device: Device = "cpu",
    format: layouts.Format = None,
) -> None:
    """Translate each text into English.

    Reads text, and lang if it is there. Adds translation, translator, and alignment if the engine
    gave one; or translation_error, where no engine could translate the text.

    Example: echo '{"text": "Vivo en Sevilla."}' | geotk translate
    """
    from geotk.translate.chain import Chain
    from geotk.translate.translator import EngineSettings

    settings = EngineSettings(io.host, beam, hub_model, may_fetch=not dry_run)
    translator = Chain.of(engine or (), ["argos", "hub"], settings, cache)
    view = layouts.TABLES if dry_run else layouts.TEXTS
    with io.open(files, layouts.output(format, io, view)) as run:
        if dry_run:
            run.write(translator.estimate(run.batches(text_of)))
        else:
            run.filter(text_of, translator.annotate, NEURAL)
