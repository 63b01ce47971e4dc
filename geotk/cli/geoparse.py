from typing import Annotated, Literal

from typer import Option

from geotk.cli.display import layouts
from geotk.cli.options import completion
from geotk.cli.options.guidance import (
    AreasFile,
    CorrectionsFile,
    Countries,
    Inside,
    Near,
    guidance_settings,
)
from geotk.cli.options.shared import Device, Files, Io, command
from geotk.cli.translate import Beam, Engines, HubModel, UseCache
from geotk.errors import UsageError
from geotk.stream.settings import NEURAL, TAGGING, Remark


@command
def geoparse(
    io: Io,
    files: Files = None,
    text: Annotated[
        list[str] | None, Option(help="Parse this text instead of reading files.")
    ] = None,
    lang: Annotated[
        str | None,
        Option(
            autocompletion=completion.languages, help="The language of texts that have no lang."
        ),
    ] = None,
    route: Annotated[
        Literal["auto", "bridge", "direct"],
        Option(envvar="GEOTK_ROUTE", help="How to read foreign text."),
    ] = "auto",
    fast: Annotated[
        bool, Option("--fast", help="Run the small network alone: faster, less accurate.")
    ] = False,
    recognizer: Annotated[
        str, Option(metavar="bert|spacy:NAME_OR_PATH", help="What finds the names.")
    ] = "bert",
    demonyms: Annotated[
        bool, Option("--demonyms", help="Also return demonyms, and places inside other names.")
    ] = False,
    near: Near = None,
    country: Countries = None,
    inside: Inside = None,
    corrections: CorrectionsFile = None,
    areas: AreasFile = None,
    min_confidence: Annotated[
        float, Option(min=0, max=1, help="Leave out less certain places.")
    ] = 0,
    candidates: Annotated[
        int, Option(min=0, metavar="K", help="Add each place's K runners-up.")
    ] = 0,
    focus: Annotated[bool, Option("--focus", help="Add the document's main place.")] = False,
    phrases: Annotated[
        bool, Option("--phrases", help='Make one span of "Perth, Scotland".')
    ] = False,
    explain: Annotated[bool, Option("--explain", help="Say why each place was chosen.")] = False,
    geocoder: Annotated[
        Literal["nominatim", "geonames"] | None,
        Option(help="Send names that the gazetteer lacks to this service."),
    ] = None,
    geocoder_url: Annotated[
        str | None, Option(envvar="GEOTK_GEOCODER_URL", help="Your own server for --geocoder.")
    ] = None,
    geocoder_delay: Annotated[
        float | None, Option(min=0, metavar="SECONDS", help="The least time between its requests.")
    ] = None,
    engine: Engines = None,
    hub_model: HubModel = None,
    beam: Beam = 4,
    cache: UseCache = True,
    device: Device = "cpu",
    format: layouts.MapFormat = None,
) -> None:
    """Find the places that each text names, with their coordinates.

    Reads text, and lang, translation and alignment if they are there. Adds lang, and places,
    each with text, start, end, name, kind, id, country, region, county, lat, lon, confidence and
    more. A place that the gazetteer lacks has no coordinates, and within says where it lies.

    Example: geotk geoparse --text "Flooding in Perth, Scotland"
    """
    from geotk.library.guidance import read_guidance
    from geotk.places.geoparser import Geoparser, check
    from geotk.places.settings import GeoparseSettings
    from geotk.places.unlisted import PullAdvice
    from geotk.places.untranslated import BridgeAdvice
    from geotk.text.language_codes import language_code
    from geotk.translate.argos_packages import installed_folders

    if text is not None and files:
        raise UsageError("give --text or files, not both")
    if geocoder and ((io.options.jobs or 1) > 1 or io.options.cluster):
        raise UsageError("--geocoder keeps to a service's rate limit only with -j 1")
    settings = GeoparseSettings(
        lang=lang,
        route=route,
        fast=fast,
        recognizer=recognizer,
        demonyms=demonyms,
        engine=engine or (),
        hub_model=hub_model,
        beam=beam,
        cache=cache,
        geocoder=geocoder,
        geocoder_url=geocoder_url,
        geocoder_delay=geocoder_delay,
        min_confidence=min_confidence,
        candidates=candidates,
        focus=focus,
        phrases=phrases,
        explain=explain,
        **guidance_settings(near, country, inside, corrections, areas),
    )
    guidance = read_guidance(io.host, settings)
    parser, advice = Geoparser(io.host, settings, guidance), PullAdvice.of(io.host, guidance)
    remarks = [Remark(advice.items, advice.say)]
    if route == "auto" and not (fast or engine or hub_model):
        bridge = BridgeAdvice(frozenset(map(language_code, installed_folders(io.host))))
        remarks.append(Remark(bridge.items, bridge.say))
    # The large models' threads fill the cores, and each worker would hold its own copy of them.
    spreads = fast and not geocoder and device == "cpu"
    with io.open(files, layouts.output(format, io, layouts.PLACES), *remarks) as run:
        if text is None:
            run.filter(check, parser.annotate, TAGGING if spreads else NEURAL)
        else:
            run.tally.read = len(text)
            run.write(parser.annotate([{"text": item} for item in text]))
