"""Reading the files that guide `geoparse` and `geocode`, for the commands and the library."""

from pathlib import Path

from geotk.gazetteer.lookup import load_gazetteer
from geotk.models.host import Host
from geotk.places.guidance import Guidance
from geotk.places.resolve.corrections import Corrections, correction_of
from geotk.places.settings import GuidanceSettings
from geotk.records import Record


def read_guidance(host: Host, settings: GuidanceSettings) -> Guidance:
    gazetteer, corrections = load_gazetteer(host), Corrections()
    if settings.corrections:
        from geotk.stream.read.side_tables import read_side_table

        def add(row: Record) -> None:
            corrections.add(correction_of(gazetteer, row))

        # Added as they are read, so that a row which contradicts another is named by its line.
        list(read_side_table(Path(settings.corrections), add, ["text"]))
    return Guidance.of(gazetteer, settings, corrections)
