"""SimAlign: words are linked by the likeness of their vectors in a multilingual encoder."""

import shlex
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from geotk.align.extraction import METHODS, Side
from geotk.align.links import Aligner, WordPair, bounded, halves
from geotk.errors import GeotkError, UsageError
from geotk.models.encoder import WINDOW, load_encoder
from geotk.models.host import Host
from geotk.models.pretrained import MULTILINGUAL, checkpoint
from geotk.models.vocabulary import Pieces
from geotk.text.spans import Link, Span

DEFAULT_METHOD = "softmax"
_MAX_WORDS = 1500  # Keeps the matrix of likenesses small.
_GROUP_PAIRS = 256
_SHORT_NAMES = {"bert": MULTILINGUAL.repository, "xlmr": "FacebookAI/xlm-roberta-base"}
_STOCK_METHODS = {"argmax": ("a", "inter"), "itermax": ("i", "itermax"), "match": ("m", "mwmf")}


def simaligner(host: Host, method: str | None = None, encoder: str | None = None) -> Aligner:
    encoder = _SHORT_NAMES.get(encoder or "bert", str(encoder))
    if encoder == MULTILINGUAL.repository and method != "match":
        return SimAligner(host, method or DEFAULT_METHOD)
    if method not in (None, *_STOCK_METHODS):
        raise UsageError(f"--method {method} needs the default encoder")
    if not (find_spec("torch") and find_spec("transformers")):
        raise GeotkError(
            "--method match and --encoder need torch, which geotk's own install leaves out; "
            f"add it with: {shlex.join(_install_command())} torch transformers"
        )
    return StockSimAligner(host, method or "argmax", encoder)


def _install_command() -> list[str]:
    """An environment that uv made has no pip. The Makefile keeps its uv beside the environment."""
    if find_spec("pip"):
        return [sys.executable, "-m", "pip", "install"]
    beside = Path(f"{sys.prefix}-uv/bin/uv")
    return [str(beside) if beside.exists() else "uv", "pip", "install", "--python", sys.executable]


@dataclass(frozen=True)
class SimAligner:
    """SimAlign on the int8 encoder, with the sentences of many pairs in each batch."""

    host: Host
    method: str = DEFAULT_METHOD

    @property
    def name(self) -> str:
        return f"simalign:{self.method}"

    def align(self, pairs: Sequence[WordPair]) -> list[list[Link]]:
        encoder = load_encoder(self.host, MULTILINGUAL)
        parts = [
            (owner, part) for owner, pair in enumerate(pairs) for part in bounded(pair, _MAX_WORDS)
        ]
        links: list[set[Link]] = [set() for _ in pairs]
        for start in range(0, len(parts), _GROUP_PAIRS):
            group = parts[start : start + _GROUP_PAIRS]
            sides = [side for _, part in group for side in part]
            pieces = [encoder.vocabulary.split([word.form for word in side]) for side in sides]
            vectors = encoder.encode([found.ids for found in pieces])
            units = list(map(Pieces.units, pieces, sides, strict=False))
            for i, (owner, _) in enumerate(group):
                source, target = units[2 * i : 2 * i + 2]
                if source and target:
                    both = (
                        Side(vectors[side], list(units[side].values()))
                        for side in (2 * i, 2 * i + 1)
                    )
                    rows, columns = list(source), list(target)
                    linked = np.argwhere(METHODS[self.method](*both)).tolist()
                    links[owner].update(Link(rows[row], columns[column]) for row, column in linked)
        return [sorted(found) for found in links]


@dataclass(frozen=True)
class StockSimAligner:
    """The simalign package itself, for its `match` method and for other encoders."""

    host: Host
    method: str
    encoder: str

    @property
    def name(self) -> str:
        return f"simalign:{self.method}"

    def align(self, pairs: Sequence[WordPair]) -> list[list[Link]]:
        return [sorted(set(self._align(pair))) for pair in pairs]

    def _align(self, pair: WordPair) -> Iterator[Link]:
        letter, key = _STOCK_METHODS[self.method]
        stock = _load_stock(self.host, self.encoder, letter)
        forms = [[word.form.encode("utf-8", "replace").decode() for word in side] for side in pair]
        sizes = [len(stock.embed_loader.tokenizer.tokenize(" ".join(side))) for side in forms]
        if max(sizes) > WINDOW and max(map(len, pair)) > 1:  # The package would drop the tail.
            for half in halves(pair):
                yield from self._align(half)
        elif min(sizes):
            for i, j in stock.get_word_aligns(*forms)[key]:
                yield Link(Span(*pair[0][i][:2]), Span(*pair[1][j][:2]))


@cache
def _load_stock(host: Host, encoder: str, letter: str) -> Any:
    import logging

    from simalign import SentenceAligner

    host.require_device()
    logging.getLogger("simalign.simalign").disabled = True
    folder = Path(encoder) if Path(encoder).is_dir() else checkpoint(host, encoder)
    try:
        return SentenceAligner(
            str(folder), token_type="bpe", matching_methods=letter, device=host.device
        )
    except (OSError, ValueError) as error:
        raise GeotkError(f"could not load the encoder {encoder}: {error}") from error
