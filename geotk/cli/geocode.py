from typing import Annotated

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
from geotk.cli.options.shared import Files, Io, comma_separated, command
from geotk.errors import UsageError
from geotk.stream.settings import RULES


@command
def geocode(
    io: Io,
    files: Files = None,
    text: Annotated[
        list[str] | None, Option(help="Geocode this string instead of reading files.")
    ] = None,
    parts: Annotated[
        list[str] | None,
        Option(metavar="COLUMN,...", help="Join these columns, smallest place first."),
    ] = None,
    lang: Annotated[
        str | None,
        Option(
            autocompletion=completion.languages, help="The language of records that have no lang."
        ),
    ] = None,
    near: Near = None,
    country: Countries = None,
    inside: Inside = None,
    corrections: CorrectionsFile = None,
    areas: AreasFile = None,
    min_confidence: Annotated[float, Option(min=0, max=1, help="Below this, answer null.")] = 0,
    candidates: Annotated[
        int, Option(min=0, metavar="K", help="Add the place's K runners-up.")
    ] = 0,
    format: layouts.MapFormat = None,
) -> None:
    """Turn a column of place names into coordinates.

    Reads text, one place as typed in a cell or a profile, or the columns in --parts. Adds place,
    with name, kind, country, region, county, lat, lon, id, confidence, match and unmatched; it is
    null where no place is named.

    Example: geotk geocode --text "Kharkiv obl., Izium" --text "Springfield IL" --text "N/A"
    """
    from geotk.library.guidance import read_guidance
    from geotk.places.geocode.geocoder import Geocoder, GeocodeSettings

    if text is not None and (files or parts):
        raise UsageError("give --text alone, with no files and no --parts")
    settings = GeocodeSettings(
        parts=comma_separated(parts),
        lang=lang,
        min_confidence=min_confidence,
        candidates=candidates,
        **guidance_settings(near, country, inside, corrections, areas),
    )
    geocoder = Geocoder(io.host, settings, read_guidance(io.host, settings))
    output = layouts.output(format, io, layouts.PLACE)
    with io.open(files, output, columns=settings.parts) as run:
        if text is not None:
            run.tally.read = len(text)
            run.write(geocoder.annotate([{"text": item} for item in text]))
            return
        # One record may lack a part, but a part that all of them lack is a slip.
        unknown = set(settings.parts)
        for absent in run.filter_and_hold(geocoder.cells, geocoder.annotate_and_miss, RULES):
            unknown.intersection_update(absent)
        if unknown and run.tally.written:
            raise UsageError(f"--parts: the input has no column {min(unknown)!r}")
