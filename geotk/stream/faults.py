"""Reporting bad records: each kind of fault once, and then a count of its repeats."""

import logging
import re
from dataclasses import dataclass, field

log = logging.getLogger(__name__)

_MAX_KINDS = 100
_LISTED_REPEATS = 5
_LOCATED = re.compile(r"(.*?): (.*)", re.DOTALL)
_PARTICULARS = re.compile(r"-?\d[\d.]*|, not .*", re.DOTALL)  # Numbers, and the value quoted.


@dataclass
class _Kind:
    first: str
    repeats: int = 0
    listed: list[str] = field(default_factory=list)


class Faults:
    def __init__(self) -> None:
        self._kinds: dict[str, _Kind] = {}

    def report(self, message: str) -> None:
        located = _LOCATED.fullmatch(message)
        where, cause = located.groups() if located else (message, message)
        key = _PARTICULARS.sub("", cause)
        if kind := self._kinds.get(key):
            kind.repeats += 1
            if len(kind.listed) < _LISTED_REPEATS:
                kind.listed.append(where)
        elif len(self._kinds) < _MAX_KINDS:
            self._kinds[key] = _Kind(where)
            log.error("%s", message)
            if len(self._kinds) == _MAX_KINDS:
                log.error("further faults are only counted; --rejects FILE saves every record")

    def count_repeats(self) -> None:
        for kind in self._kinds.values():
            if kind.repeats:
                places = ", ".join(kind.listed) + ", …" * (kind.repeats > len(kind.listed))
                log.error("%s more like %s (%s)", f"{kind.repeats:,}", kind.first, places)
