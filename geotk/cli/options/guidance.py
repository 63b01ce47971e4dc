"""The options by which a user guides `geoparse` and `geocode`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from geotk.cli.options.shared import parse_point

Near = Annotated[str | None, Option(metavar="LAT,LON", help="Favour places near this point.")]
Countries = Annotated[list[str] | None, Option(metavar="CODES", help="Favour these countries.")]
Inside = Annotated[
    list[str] | None,
    Option(metavar="CODES|W,S,E,N", help="Give only places in these countries or this box."),
]
CorrectionsFile = Annotated[
    Path | None, Option(metavar="FILE", help="A table of names to pin to a place or to ignore.")
]
AreasFile = Annotated[
    Path | None, Option(metavar="FILE", help="Add the GeoJSON polygon that each place lies in.")
]


def guidance_settings(
    near: Near, country: Countries, inside: Inside, corrections: CorrectionsFile, areas: AreasFile
) -> dict[str, Any]:
    """The keywords of `GuidanceSettings`."""
    return {
        "near": None if near is None else parse_point(*near.split(",")),
        "country": country or (),
        "inside": inside or (),
        "corrections": corrections,
        "areas": areas,
    }
