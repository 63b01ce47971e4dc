"""What a report is made of."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from geotk.records import Record

_MAX_ROWS = 1000


@dataclass(frozen=True)
class Table:
    title: str
    rows: Sequence[Record]
    note: str = ""

    @property
    def shown(self) -> Sequence[Record]:
        return self.rows[:_MAX_ROWS]

    @property
    def columns(self) -> dict[str, bool]:
        """Each column's name, and whether it holds numbers."""
        names = dict.fromkeys(name for row in self.shown for name in row)
        return {n: any(type(row.get(n)) in (int, float) for row in self.shown) for n in names}


@dataclass(frozen=True)
class Figure:
    """Plotly traces and their layout. A map's `places` fill the panel beside it."""

    title: str
    traces: list[Record]
    layout: Record
    note: str = ""
    places: list[Record] | None = None


@dataclass(frozen=True)
class Section:
    title: str
    facts: dict[str, Any] = field(default_factory=dict)
    parts: list[Table | Figure] = field(default_factory=list)
