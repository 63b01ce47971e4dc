"""JSON lines through orjson, and through the standard library where orjson would lose data."""

import json
import math
import re
from typing import Any

import orjson

from geotk.errors import RecordError
from geotk.records import Record
from geotk.stream.settings import MAX_NESTING, MAX_RECORD_CHARS

_DIGITS = bytes.maketrans(b"-123456789", b"0" * 10)
_UNDECODED = re.compile("[\udc80-\udcff]")


def _finite(number: str) -> float | None:
    return value if math.isfinite(value := float(number)) else None


# NaN and Infinity are not JSON, but pandas and Python write them for missing values.
DECODER = json.JSONDecoder(strict=False, parse_constant=_finite, parse_float=_finite)


def has_long_integers(text: str) -> bool:
    """Whether there may be integers past 64 bits, which orjson silently reads as floats."""
    return b"0" * 20 in text.encode("ascii", "replace").translate(_DIGITS)


def check_raw(raw: str) -> None:
    """Refuse input that is too long, or did not decode."""
    if len(raw) > MAX_RECORD_CHARS:
        raise RecordError(f"longer than the limit of {MAX_RECORD_CHARS // 2**20} MB for a record")
    if not raw.isascii() and _UNDECODED.search(raw):
        raise RecordError(
            "has bytes that are not text in its encoding (UTF-8 by default); "
            "give the right one, such as --encoding cp1252"
        )


def decode(line: str, exact: bool = False) -> Record:
    if exact or len(line) > MAX_RECORD_CHARS:
        value = _decode_slowly(line)
    else:
        try:
            value = orjson.loads(line)
        except orjson.JSONDecodeError:
            value = _decode_slowly(line)
    if not isinstance(value, dict):
        raise RecordError(f"a record must be a JSON object, not {line.strip():.40}")
    if len(line) > 2 * MAX_NESTING and line.count("{") + line.count("[") > MAX_NESTING:
        _check_nesting(value)
    return value


def _decode_slowly(line: str) -> Any:
    check_raw(line)
    try:
        return DECODER.decode(line.removeprefix("\ufeff"))
    except json.JSONDecodeError as error:
        raise RecordError(f"not valid JSON: {error.msg} (character {error.pos + 1})") from None
    except ValueError:
        raise RecordError("has a number of more than 4,300 digits") from None
    except RecursionError:
        raise too_deep() from None


def too_deep() -> RecordError:
    return RecordError(f"nested deeper than the limit of {MAX_NESTING} levels")


def _check_nesting(value: Any) -> None:
    level = [value]
    for _ in range(MAX_NESTING):
        inner = (item.values() if isinstance(item, dict) else item for item in level)
        level = [item for items in inner for item in items if isinstance(item, dict | list)]
        if not level:
            return
    raise too_deep()


def encode(record: Any) -> bytes:
    try:
        return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)
    except TypeError:
        line = json.dumps(record, ensure_ascii=False, separators=(",", ":"))
        return line.encode("utf-8", "backslashreplace") + b"\n"


def decode_written(payload: bytes) -> list[Record]:
    """The records that `encode` wrote, however long they have grown."""
    return [json.loads(line) for line in payload.split(b"\n")[:-1]]
