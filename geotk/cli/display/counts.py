"""`count`'s lines drawn for people."""

from geotk.cli.display.drawing import Drawn, table
from geotk.records import Record

_FOR_PROGRAMS = ("id", "region_code", "county_code", "lat", "lon")


def counts(records: list[Record]) -> Drawn:
    if not records:
        return
    has_notes = any(line["note"] for line in records)
    hidden = _FOR_PROGRAMS if has_notes else (*_FOR_PROGRAMS, "note")
    for line in records:
        line["note"] = line["note"] or ""
        if "users" in line:
            line["users"] = round(line["users"])
    yield table(records, [name for name in records[0] if name not in hidden])
