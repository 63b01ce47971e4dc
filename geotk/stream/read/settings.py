"""How input is read, and its limits. Every command imports this as it starts."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

InputFormat = Literal[
    "jsonl", "json", "csv", "tsv", "xlsx", "ods", "text", "html", "feed", "pdf", "docx", "geotext"
]

STDIN = Path("-")
MAX_RECORD_SIZE = 64 * 2**20
MAX_NESTING = 200


@dataclass(frozen=True)
class Reading:
    format: InputFormat | None = None
    lines: bool = False
    fields: tuple[tuple[str, str], ...] = ()  # A field, and the name or path to read it from.
    encoding: str | None = None
    columns: tuple[str, ...] = ()  # Those that the command reads; they help to find a header.
