"""JSON that is not in lines: arrays, indented objects, and exports that are one large object.

ijson finds where each record begins and ends. The record is then parsed as a JSON line is, so
ijson gets a masked copy, without what it would refuse: NaN, lone surrogates, other encodings.
"""

import re
from collections.abc import Iterator

import ijson  # type: ignore[import-untyped]

from geotk.errors import InputError, RecordError
from geotk.stream import jsonl
from geotk.stream.chunks import Entry, Exported, Json
from geotk.stream.read.limits import too_long
from geotk.stream.read.opening import BLOCK_SIZE, Bytes
from geotk.stream.read.platforms import LONG_LISTS
from geotk.stream.read.settings import MAX_RECORD_SIZE

_UP_TO_A_BRACKET = re.compile(rb"[^\[\]{}]*[\[\]{}]")
_NUMBER = re.compile(rb"[0-9][0-9.eE+-]*")
_MASKED_OUT = bytes([*range(33), *b"\\", *range(128, 256)])
_BRACKET_EVENTS = frozenset({"start_map", "end_map", "start_array", "end_array"})
_LIST_KEY = re.compile(rb'"(\w+)"\s*:\s*\[\Z')
_BETWEEN_VALUES = b", \t\r\n"
_MAX_HELD = 2 * MAX_RECORD_SIZE  # Up to here, a record that is too long costs no other record.
_MAX_EXPORT_DEPTH = 5


def read_values(name: str, content: Bytes, line: int, encoding: str | None) -> Iterator[Entry]:
    cutter = _Cutter(line, encoding)
    try:
        for piece in _pieces(content):
            yield from cutter.take(piece)
    except ijson.JSONError as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{name}:{cutter.line}: broken JSON: {cause}") from None
    except RecordError as error:
        raise InputError(f"{name}:{cutter.line}: {error}") from None


class _Cutter:
    """Follows the brackets, holding only the record that is open."""

    def __init__(self, line: int, encoding: str | None) -> None:
        self.line = line
        self._encoding = encoding
        self._held = bytearray()
        self._open: list[int] = []  # Where each open bracket is in what is held.
        self._depth = 0  # How many brackets are open around a record.
        self._kind: Json | Exported = Json.VALUE
        self._is_unpacked = False  # Whether the outermost value has proved to be no record.

    def take(self, piece: bytes) -> Iterator[Entry]:
        """Go on by a piece of text that ends in a bracket."""
        held, opened = self._held, self._open
        opens = piece[-1] in b"[{"
        if len(opened) == self._depth > 0 and (stray := piece[:-1].strip(_BETWEEN_VALUES)):
            yield self.line + piece[: piece.index(stray)].count(b"\n"), stray, Json.VALUE
        self.line += piece.count(b"\n")
        held += piece
        if len(held) > _MAX_HELD:
            raise too_long()
        if opens:
            opened.append(len(held) - 1)
            if not self._depth and piece.endswith(b"["):
                self._enter_if_of_records(piece)
            return
        start = opened.pop()
        if len(opened) < self._depth:
            self._depth = 0
        elif len(opened) == self._depth and (self._depth or not self._is_unpacked):
            raw = bytes(held[start:])
            yield self.line - raw.count(b"\n"), raw, self._kind
            del held[opened[-1] + 1 if opened else 0 :]
        if not opened:
            held.clear()
            self._kind, self._is_unpacked = Json.VALUE, False

    def _enter_if_of_records(self, piece: bytes) -> None:
        if len(self._open) > 1:
            named = _LIST_KEY.search(piece) if len(self._open) <= _MAX_EXPORT_DEPTH else None
            if not named or (key := named[1].decode()) not in LONG_LISTS:
                return
            head = jsonl.decode(bytes(self._held[self._open[-2] :]) + b"]}", self._encoding)
            if not LONG_LISTS[key](head) or not self._is_export():
                return
            self._kind = Exported(head, key)
        self._depth, self._is_unpacked = len(self._open), True

    def _is_export(self) -> bool:
        """The list is the outermost object's own, or a chat's in a whole account's `list`."""
        return len(self._open) == 2 or self._held[: self._open[-3]].rstrip(b": ").endswith(
            b'"list"'
        )


def _pieces(content: Bytes) -> Iterator[bytes]:
    """The text, cut after each bracket that is not inside a string."""
    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True)
    in_string = bytearray()
    for block in _blocks(content):
        pieces = _UP_TO_A_BRACKET.findall(block)
        for piece, masked in zip(pieces, _UP_TO_A_BRACKET.findall(_masked(block)), strict=True):
            # ijson reads an open string anew with each part, so it gets only the one that ends it.
            if not in_string or b'"' in masked:
                parser.send(masked)
            if events and events[-1][0] in _BRACKET_EVENTS:
                yield bytes(in_string) + piece if in_string else piece
                in_string.clear()
            else:
                in_string += piece
            events.clear()
        if len(in_string) > _MAX_HELD:
            raise too_long()
    parser.close()


def _blocks(content: Bytes) -> Iterator[bytes]:
    """What has come, cut after its last bracket so that no escape or number is split."""
    rest = bytearray()
    while data := content.read1(BLOCK_SIZE):
        end = max(map(data.rfind, b"[]{}")) + 1
        if end:
            yield bytes(rest) + data[:end]
            rest.clear()
        rest += data[end:]
        if len(rest) > _MAX_HELD:
            raise too_long()
    if rest.strip():
        raise RecordError("broken JSON: it ends in the middle of a value")


def _masked(block: bytes) -> bytes:
    """A copy with the same brackets and strings, in plain ASCII with small numbers."""
    masked = block.replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _MASKED_OUT)
    masked = masked.replace(b"NaN", b"0").replace(b"Infinity", b"0")
    return _NUMBER.sub(b"0", masked).replace(b",]", b"]")
