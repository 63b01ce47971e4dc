"""Rows of nested fields as one table, in which no two fields share a column."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from geotk.records import Record
from geotk.storage.spool import Spool
from geotk.stream import jsonl
from geotk.stream.settings import GIVEN

log = logging.getLogger(__name__)

type Rows = Callable[[Record], Iterable[Record]]

_PREFIX = "input_"
_INSIDE = "\0"  # Between the keys of a path, so that {"a.b": 1} differs from {"a": {"b": 1}}.
_KEYED_BY_DATA = ("liw", "countries", "chances")  # A column for each key would be thousands.


class Table:
    """There is a column for every field that any row has, so rows wait on disk until the end."""

    def __init__(self, rows_of: Rows, known_columns: Sequence[str] = ()) -> None:
        self._rows_of = rows_of
        self._paths = dict.fromkeys(known_columns)
        self._filled = set(known_columns)
        self._held: Spool[list[Record]] = Spool()

    def add(self, records: list[Record]) -> bytes:
        rows = [dict(_cells(row)) for record in records for row in self._rows_of(record)]
        for row in rows:
            if not row.keys() <= self._paths.keys():
                self._paths.update(dict.fromkeys(row))
        unfilled = self._paths.keys() - self._filled
        self._filled.update(p for p in unfilled if any(row.get(p) is not None for row in rows))
        self._held.append(rows)
        return b""

    def batches(self) -> Iterator[list[Record]]:
        """The rows, with their cells under the keys that `columns` gives."""
        return iter(self._held)

    def columns(self) -> dict[str, str]:
        """Each column's name and key. Of two with one name, the input's gets a prefix."""
        parents = {path.rpartition(_INSIDE)[0] for path in self._paths}
        paths = [path for path in self._paths if path in self._filled or path not in parents]
        names = {path: path.removeprefix(GIVEN + _INSIDE).replace(_INSIDE, ".") for path in paths}
        # Spreadsheets, databases and GDAL take names that differ only in case for the same.
        taken, seen, renamed = {name.casefold() for name in names.values()}, set(), []
        for path in sorted(paths, key=lambda path: (_is_given(path), -path.count(_INSIDE))):
            name = names[path]
            if name.casefold() in seen:
                while names[path].casefold() in taken:
                    names[path] = _PREFIX + names[path]
                taken.add(names[path].casefold())
                renamed.append(f"{name} as {names[path]}")
            seen.add(name.casefold())
        if renamed:
            log.info("input columns whose names are taken: %s", ", ".join(renamed))
        return {names[path]: path for path in _grouped(paths, list(self._paths))}


def _is_given(path: str) -> bool:
    return path.startswith(GIVEN + _INSIDE)


def _grouped(paths: list[str], as_met: list[str]) -> list[str]:
    """The fields of each object side by side, and what the input gave last."""
    heads = list(dict.fromkeys(path.partition(_INSIDE)[0] for path in as_met))
    order = {head: position for position, head in enumerate(heads)}
    return sorted(paths, key=lambda path: (_is_given(path), order[path.partition(_INSIDE)[0]]))


def _cells(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if not isinstance(value, list | dict):
            yield prefix + name, value
        elif isinstance(value, dict) and name not in _KEYED_BY_DATA:
            yield from _cells(value, f"{prefix}{name}{_INSIDE}")
        else:
            yield prefix + name, jsonl.encode(value).decode().rstrip("\n")
