"""Other names that people's files give to geotk's fields."""

from typing import Any

from geotk.records import Record, value_at

KNOWN_FIELDS = frozenset(
    {"id", "user", "text", "lat", "lon", "lang", "handle", "location", "translation", "name"}
)
ALIASES = {
    "latitude": "lat",
    "lng": "lon",
    "long": "lon",
    "longitude": "lon",
    "username": "user",
    "screen_name": "user",
    "content": "text",
    "full_text": "text",
    "tweet": "text",
    "language": "lang",
}


def standard_name(column: str) -> str:
    name = "_".join(column.lower().split())
    return ALIASES.get(name, name)


def add_standard_names(record: Record) -> None:
    for alias, field in ALIASES.items():
        if type(record.get(alias)) in (str, int, float):
            record.setdefault(field, record[alias])


def named_value(record: Record, name: str) -> Any:
    """The value that --field names: by key or path, or as a column in any letter case."""
    if (value := value_at(record, name)) is not None:
        return value
    column = standard_name(name)
    return next((record[key] for key in record if standard_name(key) == column), None)
