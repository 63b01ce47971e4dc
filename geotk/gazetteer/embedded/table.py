"""The shipped table of places and name keys, which scripts/gazetteer_table writes."""

from compression import zstd
from functools import cache
from pathlib import Path
from typing import Any, TypedDict

import orjson

TABLE = Path(__file__).parents[1] / "data/places.json.zst"


class KeyColumns(TypedDict):
    """The keys of the first place, then of the second, and so on."""

    counts: list[int]  # How many each place has.
    keys: list[str]
    listings: list[int]  # For each key, a position in the table's `listings`.


class Table(TypedDict):
    places: dict[str, list[Any]]  # A column for each field of Place, in order of id.
    names: KeyColumns
    sounds: KeyColumns
    listings: list[Any]
    languages: dict[str, list[str]]  # Each country's official ones.


def write_table(table: Table, path: Path, level: int) -> None:
    settings = zstd.CompressionParameter
    options: dict[int, int] = {settings.compression_level: level, settings.checksum_flag: 1}
    path.write_bytes(zstd.compress(orjson.dumps(table), options=options))


def read_table() -> Table:
    table: Table = orjson.loads(zstd.decompress(TABLE.read_bytes()))
    return table


@cache
def checksum() -> str:
    """A Zstandard frame ends with the checksum of its content."""
    with TABLE.open("rb") as file:
        file.seek(-4, 2)
        return file.read().hex()
