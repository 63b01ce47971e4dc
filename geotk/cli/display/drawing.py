"""Results drawn for people: tables, and texts with their places marked."""

import io
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from geotk.cli.display.messages import printable
from geotk.evaluate.cells import cell
from geotk.records import Record, value_at

type Drawn = Iterator[RenderableType]

_PLACE_COLUMNS = ("text", "name", "kind", "region", "country", "lat", "lon", "confidence", "via")
_NOT_SHOWN = ("table", "title", "signature", "cumulative_share")
_UNLIMITED_WIDTH = 250
_SHOWN_WORDS = 8


def rendered(parts: Iterable[RenderableType], to_terminal: bool) -> bytes:
    page = io.StringIO()
    styled = to_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    console = Console(
        file=page,
        width=shutil.get_terminal_size().columns if to_terminal else _UNLIMITED_WIDTH,
        force_terminal=styled,
        color_system="standard" if styled else None,
    )
    for part in parts:
        console.print(part)
    return "".join(line.rstrip(" ") + "\n" for line in page.getvalue().split("\n")[:-1]).encode()


def table(rows: Sequence[Record], columns: Sequence[str]) -> RenderableType:
    drawn = Table(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, padding=0
    )
    for column in columns:
        numeric = any(type(value_at(row, column)) in (int, float) for row in rows)
        name = Text(printable(column.removeprefix("predicted.").removeprefix("place.")))
        drawn.add_column(name, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        drawn.add_row(*(_text(value_at(row, column), column) for column in columns))
    return drawn


def _text(value: Any, column: str = "") -> Text:
    return Text(printable(cell(value, column)))


def tables(records: list[Record]) -> Drawn:
    """A table for each run of records with the same `title`, or one for them all."""
    for title, group in groupby(records, key=lambda record: record.get("title")):
        rows = list(group)
        names = dict.fromkeys(name for row in rows for name in row)
        if title:
            yield Text(f"\n{printable(title)}", style="bold")
        yield table(rows, [name for name in names if name not in _NOT_SHOWN])


def scores(records: list[Record]) -> Drawn:
    """The measures that do not depend on averaging once, then those that do."""
    if not records or "baseline_acc" not in records[0]:
        counts = ("n_predicted", "n_located", "gold", "found")
        yield from tables([{k: v for k, v in r.items() if k not in counts} for r in records])
        return
    groups = list({record["group"]: record for record in records}.values())
    within = [name for name in records[0] if name.startswith("acc_") and name[4].isdigit()]
    yield table(
        groups, ["group", "n", "acc", *within, "median_km", "mean_km", "coverage", "baseline_acc"]
    )
    yield ""
    yield table(
        records,
        ["group", "averaging", "precision", "recall", "f1", *({"intervals"} & {*records[0]})],
    )


def places(records: list[Record]) -> Drawn:
    for record in records:
        if record.get("id") is not None:
            yield Text(printable(str(record["id"])), style="dim")
        text = Text("\n".join(map(printable, record["text"].rstrip().split("\n"))))
        for place in record["places"] or ():
            text.stylize("bold underline cyan", place["start"], place["end"])
        yield text
        if record["places"]:
            columns = [*_PLACE_COLUMNS, *_present(record["places"], "within", "area", "why")]
            yield Padding(table(record["places"], columns), (0, 0, 0, 2), expand=False)
        else:
            yield "  (no places)" if record["places"] is not None else "  (not processed)"
        if focus := record.get("focus"):
            yield Text("  focus: ") + _text(focus)
        yield ""


def geocoded(records: list[Record]) -> Drawn:
    usual = ("name", "kind", "region", "country", "lat", "lon", "confidence")
    extra = _present(records, "place.within", "place.area", "place.why")
    given = _present(records, "id", "text") if "text" in records[0] else []
    if not given:  # Its parts are columns of the input.
        given = [name for name in records[0] if name != "place"]
    yield table(records, [*given, *(f"place.{name}" for name in usual), *extra])


def _present(records: list[Record], *columns: str) -> list[str]:
    return [name for name in columns if any(value_at(r, name) is not None for r in records)]


def texts(records: list[Record]) -> Drawn:
    columns = ("id", "user", "lang", "lang_confidence", "text", "translation", "translation_error")
    yield table(records, _present(records, *columns))


def users(records: list[Record]) -> Drawn:
    for record in records:
        if isinstance(words := record.get("liw"), dict):
            record["liw"] = sorted(words, key=lambda word: -words[word])[:_SHOWN_WORDS]
    columns = ("user", "lang", "city", "n_posts", "n_geotagged")
    yield table(records, _present(records, *columns, "liw"))


def predictions(records: list[Record]) -> Drawn:
    columns = [
        "user",
        "lang",
        *(f"predicted.{name}" for name in ("name", "region", "country", "confidence")),
    ]
    for record in records:
        if candidates := record.get("candidates"):
            record["candidates"] = [city["name"] for city in candidates]
        if evidence := record.get("evidence"):
            record["evidence"] = [item["text"] for items in evidence.values() for item in items[:3]]
    yield table(
        records, columns + _present(records, "city", "in_training", "candidates", "evidence")
    )


def alignments(records: list[Record]) -> Drawn:
    """A grid for each record: source words down the side, English ones across."""
    for record in records:
        if "links" in record:
            source, target, links = record["src"], record["tgt"], record["links"]
        else:
            source, target, links = _numbered(record)
        linked = set(map(tuple, links))
        for start in range(0, len(target), 10):
            shown = range(start, min(start + 10, len(target)))
            names = {j: f"{target[j]}{' ' * (j - start)}" for j in shown}
            rows = [
                {"": word} | {name: "■" if (i, j) in linked else "·" for j, name in names.items()}
                for i, word in enumerate(source)
                if any((i, j) in linked for j in shown)
            ]
            yield table(rows, ["", *names.values()])
            yield ""


def _numbered(record: Record) -> tuple[list[str], list[str], list[tuple[int, int]]]:
    rows = record.get("alignment") or []
    sources, targets = (sorted({tuple(row[side : side + 2]) for row in rows}) for side in (0, 2))
    links = [(sources.index(tuple(row[:2])), targets.index(tuple(row[2:]))) for row in rows]
    source = [record["text"][start:end] for start, end in sources]
    return source, [record["translation"][start:end] for start, end in targets], links
