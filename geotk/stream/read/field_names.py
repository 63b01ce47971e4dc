"""Other names that people's files give to geotk's fields."""

from geotk.records import ALIASES, Record

KNOWN_FIELDS = frozenset(
    {"id", "user", "text", "lat", "lon", "lang", "handle", "location", "translation", "name"}
)


def add_standard_names(record: Record) -> None:
    for alias, field in ALIASES.items():
        if type(record.get(alias)) in (str, int, float):
            record.setdefault(field, record[alias])
