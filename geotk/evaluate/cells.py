"""A value as it reads in a table, on a terminal or in a report."""

from typing import Any

_NUMBERS_THAT_NAME = ("id", "geonameid", "user", "start", "end")


def cell(value: Any, column: str = "") -> str:
    if isinstance(value, float):
        return f"{value:z,.0f}" if column.endswith("_km") else f"{value:z.3f}"
    if type(value) is int and column not in _NUMBERS_THAT_NAME:
        return f"{value:,}"
    if isinstance(value, list):
        return "; ".join(cell(item, column) for item in value)
    if isinstance(value, dict) and "name" in value:
        parts = (value.get(part) for part in ("name", "region", "country"))
        return ", ".join(dict.fromkeys(map(str, filter(None, parts))))
    if isinstance(value, dict):
        return ", ".join(f"{name} {cell(item, name)}" for name, item in value.items())
    return "-" if value is None else str(value)
