"""The layouts in which records are written, and the split into a file per language."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from geotk.records import Record
from geotk.stream import jsonl
from geotk.stream.drafts import Draft
from geotk.stream.settings import Layout

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def csv_layout(rows_of: Callable[[Record], Iterable[Record]] = lambda record: [record]) -> Layout:
    """A column for every field that any row has; nested objects get dotted names."""

    def render(records: list[Record]) -> bytes:
        rows = [dict(_cells(row)) for record in records for row in rows_of(record)]
        columns = list(dict.fromkeys(name for row in rows for name in row))
        table = io.StringIO()
        writer = csv.writer(table)
        writer.writerows([map(_as_text, columns)] if rows else [])
        writer.writerows([_as_text(row.get(name)) for name in columns] for row in rows)
        return table.getvalue().encode("utf-8", "replace")

    return Layout(render, needs_all=True)


def _cells(record: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict) and name != "liw":
            yield from _cells(value, f"{prefix}{name}.")
        elif isinstance(value, list | dict):
            yield prefix + name, jsonl.encode(value).decode().rstrip("\n")
        else:
            yield prefix + name, value


def _as_text(cell: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS):
        return f"'{cell}"
    return cell


class LanguageFiles:
    """Drafts of FOLDER/<lang>.jsonl. `lang` is always a normalised code, never the input's own."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self.drafts: dict[str, Draft] = {}

    def write(self, payload: bytes) -> None:
        by_language: dict[str, list[bytes]] = {}
        for line, record in zip(payload.split(b"\n"), jsonl.decode_written(payload), strict=False):
            by_language.setdefault(record["lang"], []).append(line + b"\n")
        for lang, lines in by_language.items():
            if lang not in self.drafts:
                self.drafts[lang] = Draft(self._folder / f"{lang}.jsonl")
                self.drafts[lang].start_at(0)
            self.drafts[lang].write(b"".join(lines))
