"""Other names that people's files give to geotk's fields."""

from functools import lru_cache

from geotk.errors import InputError
from geotk.records import ALIASES, Record, standard_name
from geotk.stream.read.settings import Reading

KNOWN_FIELDS = frozenset(
    {"id", "user", "text", "lat", "lon", "lang", "handle", "location", "translation", "name"}
    | {"created_at"}
)
_ADDED = KNOWN_FIELDS - {"name"}  # Only lists of places have one, and read it in any case.


@lru_cache(maxsize=1024)
def other_names(keys: tuple[str, ...]) -> list[tuple[str, str]]:
    """The keys that spell a field otherwise, with that field. Its own name precedes an alias."""
    pairs = [(key, standard_name(key)) for key in keys]
    found = [(key, field) for key, field in pairs if field != key and field in _ADDED]
    return sorted(found, key=lambda pair: pair[0].strip().lower() in ALIASES)


def add_standard_names(record: Record) -> None:
    for key, field in other_names(tuple(record)):
        if record.get(field) is None and type(record[key]) in (str, int, float):
            record[field] = record[key]


def check_fields_found(reading: Reading, found: set[str]) -> None:
    """Only the end of the input tells a mistyped name from one that some records lack."""
    for field, path in reading.fields:
        if path not in found:
            raise InputError(f'no record has "{path}" for --field {field}={path}')
