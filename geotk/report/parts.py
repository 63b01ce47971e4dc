"""What a report is made of. Each part's `data` goes to the script module of its `kind`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from geotk.evaluate.cells import cell
from geotk.records import Record

_MAX_ROWS = 20_000

type Point = tuple[float, float]


@dataclass(frozen=True)
class Table:
    kind: ClassVar = "table"
    title: str
    rows: Sequence[Record]
    note: str = ""

    @property
    def data(self) -> Record:
        shown = self.rows[:_MAX_ROWS]
        columns = []
        for name in dict.fromkeys(name for row in shown for name in row):
            values = [row.get(name) for row in shown]
            numbers = [value if type(value) in (int, float) else None for value in values]
            texts = [cell(value, name) for value in values]
            is_numeric = any(number is not None for number in numbers)
            columns.append({"name": name, "texts": texts, "numbers": numbers * is_numeric})
        return {"columns": columns, "held": len(shown), "total": len(self.rows)}


@dataclass(frozen=True)
class Mark:
    """Something on a map: an area if it has an outline, else a pin as large as its count."""

    name: str
    count: float
    point: Point | None = None
    outline: str | None = None
    share: float | None = None  # Colours it, in place of its count.
    about: str = ""
    by_day: Mapping[str, float] | None = None  # For a timeline; a period goes by its first day.


@dataclass(frozen=True)
class Map:
    kind: ClassVar = "map"
    title: str
    marks: Sequence[Mark]
    counted: str
    note: str = ""
    outlines: Mapping[str, Record] = field(default_factory=dict)  # Beside the countries'.
    lines: Sequence[tuple[Point, Point, int]] = ()
    period: str | None = None

    @property
    def data(self) -> Record:
        marks = [{k: v for k, v in vars(mark).items() if v is not None} for mark in self.marks]
        return vars(self) | {"marks": marks}


class Curve(NamedTuple):
    name: str
    x: Sequence[float]
    shares: Sequence[float]
    is_baseline: bool = False


@dataclass(frozen=True)
class Curves:
    """Shares against a logarithmic axis."""

    kind: ClassVar = "curves"
    title: str
    curves: Sequence[Curve]
    across: str
    up: str
    note: str = ""

    @property
    def data(self) -> Record:
        return vars(self) | {"curves": [curve._asdict() for curve in self.curves]}


class Bar(NamedTuple):
    name: str
    value: float
    text: str
    interval: tuple[float, float] | None = None
    is_baseline: bool = False


@dataclass(frozen=True)
class Bars:
    """Groups of bars, on one scale from zero to `end`. They are plain HTML."""

    kind: ClassVar = "bars"
    title: str
    groups: Mapping[str, Sequence[Bar]]
    end: float = 1
    note: str = ""


@dataclass(frozen=True)
class Explorer:
    kind: ClassVar = "explorer"
    data: Record
    ids: Sequence[str]  # Of the documents, packed by the batch. Only saving rows needs them.
    title: str = ""
    note: str = ""


@dataclass(frozen=True)
class Beside:
    """The same view of several runs."""

    kind: ClassVar = "beside"
    parts: Sequence[Part]


type Part = Table | Map | Curves | Bars | Explorer | Beside


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Part]
    facts: Mapping[str, Any] = field(default_factory=dict)
