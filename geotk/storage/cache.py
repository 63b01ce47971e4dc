"""Answers kept on disk, so that nothing is translated, paid for or asked for twice."""

import hashlib
import json
import logging
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

log = logging.getLogger(__name__)

FOLDER = "cache"
MAX_BYTES = 2**30
_UNUSABLE = "the cache %s cannot be used (%s)"


@dataclass(frozen=True)
class Cache:
    """Keys are stored as hashes. An unusable cache, as on a read-only disk, is skipped."""

    home: Path
    name: str
    max_bytes: int = MAX_BYTES  # Past this the oldest answers go, and their space is used again.

    @property
    def _path(self) -> Path:
        return self.home / FOLDER / f"{self.name}.sqlite"

    def get(self, scope: str, keys: Iterable[str]) -> dict[str, Any]:
        found = {}
        try:
            if self._path.exists():
                with closing(self._connect()) as database:
                    for key in keys:
                        query = "SELECT value FROM answers WHERE key = ?"
                        for (value,) in database.execute(query, (_hash(scope, key),)):
                            found[key] = json.loads(value)
        except (OSError, sqlite3.Error) as error:
            log.warning(_UNUSABLE, self._path, error)
        return found

    def put(self, scope: str, answers: Mapping[str, Any]) -> None:
        rows = [(_hash(scope, key), json.dumps(value)) for key, value in answers.items()]
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with closing(self._connect()) as database, database:
                database.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?)", rows)
                self._trim(database)
        except (OSError, sqlite3.Error) as error:
            log.warning(_UNUSABLE, self._path, error)

    def _trim(self, database: sqlite3.Connection) -> None:
        used = """SELECT (page_count - freelist_count) * page_size
            FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
        oldest_tenth = """DELETE FROM answers WHERE rowid <=
            (SELECT min(rowid) + (max(rowid) - min(rowid)) / 10 FROM answers)"""
        while database.execute(used).fetchone()[0] > self.max_bytes:
            if not database.execute(oldest_tenth).rowcount:
                return

    def _connect(self) -> sqlite3.Connection:
        database = sqlite3.connect(self._path, timeout=60)
        database.execute("CREATE TABLE IF NOT EXISTS answers (key BLOB PRIMARY KEY, value)")
        return database


def _hash(scope: str, key: str) -> bytes:
    return hashlib.sha256(f"{scope}\0{key}".encode("utf-8", "surrogatepass")).digest()[:20]
