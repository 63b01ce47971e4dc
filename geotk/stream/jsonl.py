"""JSON lines through orjson, and through the standard library where orjson would lose data."""

import json
import math
from typing import Any

import orjson

from geotk.errors import RecordError
from geotk.records import Record
from geotk.stream.read.limits import check_size, check_text, too_deep
from geotk.stream.read.opening import utf8_or
from geotk.stream.read.settings import MAX_NESTING

_DIGITS = bytes.maketrans(b"-123456789", b"0" * 10)


def _finite(number: str) -> float | None:
    return value if math.isfinite(value := float(number)) else None


# NaN and Infinity are not JSON, but pandas and Python write them for missing values.
_DECODER = json.JSONDecoder(strict=False, parse_constant=_finite, parse_float=_finite)


def has_long_integers(raw: bytes) -> bool:
    """Whether there may be integers past 64 bits, which orjson silently reads as floats."""
    return b"0" * 20 in raw.translate(_DIGITS)


def decode(raw: bytes, encoding: str | None = None) -> Record:
    """A record in UTF-8, as every stage of a pipe writes it, or else in `encoding`."""
    check_size(len(raw))
    if has_long_integers(raw):
        value = _decode_slowly(raw, encoding)
    else:
        try:
            value = orjson.loads(raw)
        except orjson.JSONDecodeError:
            value = _decode_slowly(raw, encoding)
    if not isinstance(value, dict):
        shown = utf8_or(raw, encoding).strip()
        raise RecordError(f"a record must be a JSON object, not {shown:.40}")
    if _may_be_too_deep(raw):
        _check_nesting(value)
    return value


def decode_plain_lines(raw: bytes) -> list[Record] | None:
    """The records of many lines at once, or None if any line needs the care of `decode`."""
    lines = raw.removesuffix(b"\n").split(b"\n")
    try:
        check_size(len(raw))
        records = list(map(orjson.loads, lines))
    except orjson.JSONDecodeError, RecordError:
        return None
    if has_long_integers(raw) or any(map(_may_be_too_deep, lines)):
        return None
    return records if set(map(type, records)) == {dict} else None


def _decode_slowly(raw: bytes, encoding: str | None) -> Any:
    text = utf8_or(raw, encoding)
    check_text(text)
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise RecordError(f"not valid JSON: {error.msg} (character {error.pos + 1})") from None
    except ValueError:
        raise RecordError("has a number of more than 4,300 digits") from None
    except RecursionError:
        raise too_deep() from None


def _may_be_too_deep(raw: bytes) -> bool:
    return len(raw) > 2 * MAX_NESTING and raw.count(b"{") + raw.count(b"[") > MAX_NESTING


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
