"""The shipped table of places and name keys, which scripts/gazetteer_table writes."""

from compression import zstd
from functools import cache
from pathlib import Path
from typing import Any, TypedDict

import orjson

TABLE = Path(__file__).parents[1] / "data/places.json.zst"
_LEVEL = 19


class Table(TypedDict):
    places: dict[str, list[Any]]  # A column for each field of Place, in order of id.
    keys: list[str]  # The name keys of the first place, then of the second, and so on.
    key_counts: list[int]  # How many each place has.
    key_listings: list[int]  # For each key, a position in `listings`.
    listings: list[Any]
    languages: dict[str, list[str]]  # Each country's official ones.


def write_table(table: Table) -> None:
    settings = zstd.CompressionParameter
    options: dict[int, int] = {settings.compression_level: _LEVEL, settings.checksum_flag: 1}
    TABLE.write_bytes(zstd.compress(orjson.dumps(table), options=options))


def read_table() -> Table:
    table: Table = orjson.loads(zstd.decompress(TABLE.read_bytes()))
    return table


@cache
def checksum() -> str:
    """A Zstandard frame ends with the checksum of its content."""
    with TABLE.open("rb") as file:
        file.seek(-4, 2)
        return file.read().hex()
