"""How common a word is. Earth and Love are towns, but far too small to account for their words."""

from functools import cache
from pathlib import Path
from typing import Any

TABLE = Path(__file__).with_name("word_frequencies.marisa")
STEPS_PER_ZIPF = 5
_UNLISTED_ZIPF = 2.0  # About the middle of what lies under the table's rarest words.
UNLISTED_SURPRISE = 9 - _UNLISTED_ZIPF


@cache
def _table() -> Any:
    import marisa_trie

    return marisa_trie.BytesTrie().mmap(str(TABLE))


def surprise(key: str) -> float:
    """-log10 of the frequency of a word, given as a name key, in the language that uses it most."""
    found = _table().get(key)
    return 9 - found[0][0] / STEPS_PER_ZIPF if found else UNLISTED_SURPRISE
