"""Records at the JSON edge: reading their fields, and what a command can make of one."""

import math
import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from geotk.errors import RecordError

type Record = dict[str, Any]

# Other names that people's files give to geotk's fields.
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
_ROUNDED = re.compile(r"\d([.,]\d+)?[Ee]\+\d+")  # How a spreadsheet saves a long number.


@dataclass(frozen=True)
class Dropped:
    """A sound record that is left out on purpose, and counted under this reason."""

    reason: str


@dataclass(frozen=True)
class Unfinished:
    """A record that is written although the command could not do its work on it."""

    record: Record
    reason: str


type Outcome = Record | Dropped | Unfinished


def required(record: Record, field: str) -> Any:
    if record.get(field) is None:
        hint = f"; if it has another name, give --field {field}=NAME"
        raise RecordError(f'no "{field}" field{"" if field in record else hint}')
    return record[field]


def wrong_type(field: str, wanted: str, value: object) -> RecordError:
    return RecordError(f'"{field}" must be {wanted}, not {value!r:.40}')


def text_of(record: Record, field: str = "text") -> str:
    text = record.get(field)
    if not isinstance(text, str):
        raise wrong_type(field, "a string", required(record, field))
    return text


def optional_text(record: Record, field: str) -> str | None:
    return None if record.get(field) is None else text_of(record, field)


def strings_of(record: Record, field: str) -> list[str]:
    values = required(record, field)
    if not isinstance(values, list) or not set(map(type, values)) <= {str}:
        raise wrong_type(field, "a list of strings", values)
    return values


def integer_rows(record: Record, field: str, width: int) -> list[list[int]]:
    rows = required(record, field)
    if not isinstance(rows, list) or not all(
        isinstance(row, list) and len(row) == width and set(map(type, row)) == {int} for row in rows
    ):
        raise wrong_type(field, f"a list of lists of {width} whole numbers", rows)
    return rows


def user_of(record: Record) -> str:
    """The user's id, alike for spellings that differ only in Unicode form or surrounding space."""
    given = required(record, "user")
    user = unicodedata.normalize("NFC", str(given).strip())
    if "+" in user and _ROUNDED.fullmatch(user):
        raise RecordError(
            f'"user" {user} is an id that a spreadsheet has rounded, so different users share it; '
            "export the column as text, or give --field user=NAME"
        )
    if type(given) not in (str, int) or not user:
        raise wrong_type("user", "a name or a whole number", given)
    return user


def id_of(record: Record) -> str | None:
    """The record's id, unless it has none, or one that a spreadsheet has rounded."""
    given = record.get("id")
    key = "" if given is None else str(given).strip()
    return key if key and not _ROUNDED.fullmatch(key) else None


def number_of(record: Record, field: str) -> float | None:
    """A number, which a spreadsheet may have saved as a string or with a decimal comma."""
    value = record.get(field)
    if value is None or type(value) is float:
        return value
    if isinstance(value, str):
        if value.strip().lower() in ("", "na", "n/a", "#n/a", "null", "none", "-"):
            return None
        value = unicodedata.normalize("NFKC", value).replace(",", ".").replace("−", "-")
    elif type(value) is not int:
        raise wrong_type(field, "a number", value)
    try:
        return float(value)
    except ValueError, OverflowError:
        raise wrong_type(field, "a number", record[field]) from None


def point_of(record: Record) -> tuple[float, float] | None:
    """The `lat` and `lon` of something that must be on the globe if it has them."""
    lat, lon = number_of(record, "lat"), number_of(record, "lon")
    if lat is None or lon is None:
        return None
    if fault := point_fault(lat, lon):
        raise RecordError(f"{lat}, {lon}: {fault}")
    return lat, lon


def point_fault(lat: float, lon: float) -> str | None:
    if abs(lat) <= 90 and abs(lon) <= 180:
        return None
    if math.isnan(lat + lon):
        return "coordinates that are NaN"
    swapped = abs(lat) <= 180 and abs(lon) <= 90
    return "coordinates out of range" + (" (are lat and lon swapped?)" if swapped else "")


def value_at(record: Record, path: str) -> Any:
    """The value under a key, or a dotted path such as user.name or point.0; else None."""
    if path in record:
        return record[path]
    value: Any = record
    for key in path.split("."):
        if isinstance(value, list) and key.isdecimal() and int(key) < len(value):
            value = value[int(key)]
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value


@lru_cache(maxsize=4096)
def standard_name(column: str) -> str:
    name = "_".join(unicodedata.normalize("NFKC", column).lower().split())
    return ALIASES.get(name, name)


def named_value(record: Record, name: str) -> Any:
    """The value that a user names: by key or path, or as a column in any letter case."""
    if (value := value_at(record, name)) is not None:
        return value
    column = standard_name(name)
    return next((record[key] for key in record if standard_name(key) == column), None)
