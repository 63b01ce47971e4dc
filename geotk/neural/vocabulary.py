"""An encoder's subword pieces, which also tell how common a word is in each letter case."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from anyascii import anyascii
from tokenizers import Tokenizer

from geotk import home
from geotk.neural.store import EncoderModel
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
    def __init__(self, model: EncoderModel) -> None:
        path = model.folder() / "tokenizer.json"
        with home.loading(model.name):
            self._tokenizer: Any = Tokenizer.from_file(str(path))
        self._unknown = self.rank("[UNK]")

    def rank(self, piece: str) -> int | None:
        """A piece's position in the vocabulary, where frequent words come first."""
        position: int | None = self._tokenizer.token_to_id(piece)
        return position

    def split(self, words: Sequence[str]) -> Pieces:
        """Words in a script that the encoder does not know are read in Latin letters."""
        found = self._tokenizer.encode(words, is_pretokenized=True)
        owners = zip(found.word_ids, found.ids, strict=True)
        unknown = {word for word, piece in owners if piece == self._unknown}
        respelt = {i: anyascii(words[i]) for i in unknown if len(words[i]) > 1}
        if not respelt:
            return Pieces(found.ids, found.word_ids, found.offsets)
        found = self._tokenizer.encode(
            [respelt.get(i, word) for i, word in enumerate(words)], is_pretokenized=True
        )
        offsets = [
            (0, len(words[word])) if word in respelt else offset
            for word, offset in zip(found.word_ids, found.offsets, strict=True)
        ]
        return Pieces(found.ids, found.word_ids, offsets)


load_vocabulary = cache(Vocabulary)
