"""What a record may not pass, so that no input can take all the memory or time."""

import re

from geotk.errors import RecordError
from geotk.stream.read.settings import MAX_NESTING, MAX_RECORD_SIZE

_UNDECODED = re.compile("[\udc80-\udcff]")
# Read as UTF-8, UTF-16 has these controls at every space, and at most alphabets' every letter.
_HIGH_BYTES = re.compile("[\0-\x06\x0e]")
_SAMPLE, _MAX_STRAY_CONTROLS = 60, 3


def too_long() -> RecordError:
    return RecordError(f"longer than the limit of {MAX_RECORD_SIZE // 2**20} MB for a record")


def too_deep() -> RecordError:
    return RecordError(f"nested deeper than the limit of {MAX_NESTING} levels")


def check_size(size: int) -> None:
    if size > MAX_RECORD_SIZE:
        raise too_long()


def check_text(text: str) -> None:
    """Refuse input that is too long, or did not decode."""
    check_size(len(text))
    if len(_HIGH_BYTES.findall(text, 0, _SAMPLE)) > _MAX_STRAY_CONTROLS:
        raise RecordError("is not text, or is UTF-16; if so, give --encoding utf-16-le")
    if not text.isascii() and _UNDECODED.search(text):
        raise RecordError(
            "has bytes that are not text in its encoding (UTF-8 by default); "
            "give the right one, such as --encoding cp1252"
        )
