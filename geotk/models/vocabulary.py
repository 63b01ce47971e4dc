"""An encoder's subword pieces, which also tell how common a word is in each letter case."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from anyascii import anyascii
from tokenizers import Tokenizer

from geotk.models import store
from geotk.models.host import Host
from geotk.models.pretrained import EncoderModel
from geotk.text.spans import Span
from geotk.text.words import Word


@dataclass(frozen=True)
class Pieces:
    """A sentence's subwords: their ids, the word each is from, and their offsets in that word."""

    ids: list[int]
    words: list[int]
    offsets: list[tuple[int, int]]

    def units(self, words: Sequence[Word]) -> dict[Span, int]:
        """Each unit's span and first piece. A unit is a word, or a piece of a divisible one."""
        units: dict[Span, int] = {}
        for position, (word, offsets) in enumerate(zip(self.words, self.offsets, strict=True)):
            units.setdefault(words[word].unit(*offsets), position)
        return units


class Vocabulary:
    def __init__(self, host: Host, model: EncoderModel) -> None:
        folder = model.folder(host)
        with store.loading(folder):
            tokenizer: Any = Tokenizer.from_file(str(folder / "tokenizer.json"))
            # The torch extra holds tokenizers under 1.0, where there is no compile step.
            self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        self._unknown = self.rank("[UNK]")
        self._pieces = lru_cache(maxsize=100_000)(self._pieces_of)

    def rank(self, piece: str) -> int | None:
        """A piece's position in the vocabulary, where frequent words come first."""
        position: int | None = self._tokenizer.token_to_id(piece)
        return position

    def split(self, words: Sequence[str]) -> Pieces:
        found = Pieces([], [], [])
        for number, (ids, offsets) in enumerate(map(self._pieces, words)):
            found.ids.extend(ids)
            found.words.extend([number] * len(ids))
            found.offsets.extend(offsets)
        return found

    def _pieces_of(self, word: str) -> tuple[list[int], list[tuple[int, int]]]:
        """A word in a script that the encoder does not know is read in Latin letters."""
        ids = self._tokenizer.encode(word).ids
        if self._unknown in ids:
            ids = self._tokenizer.encode(anyascii(word)).ids if len(word) > 1 else ids
            return ids, [(0, len(word))] * len(ids)
        offsets, end = [], 0
        for piece in map(self._tokenizer.id_to_token, ids):
            letters = piece.removeprefix("##")
            start = max(word.find(letters, end), end)  # Invisible characters are in no piece.
            offsets.append((start, end := start + len(letters)))
        return ids, offsets


load_vocabulary = cache(Vocabulary)
