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
        from geotk.stream.read.place_files import read_all

        def add(row: Record) -> None:
            corrections.add(correction_of(gazetteer, row))

        # Added as they are checked, so that a row which contradicts another is named by its line.
        for _ in read_all(Path(settings.corrections), add):
            pass
    return Guidance.of(gazetteer, settings, corrections)
