"""One SQLite file of places and their names: the embedded gazetteer, or an imported one."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import fields, replace
from operator import attrgetter
from pathlib import Path
from typing import Any

from geotk.errors import GeotkError
from geotk.gazetteer.generic_words import without_generic
from geotk.gazetteer.place import Form, Kind, Place
from geotk.text.spelling import name_key, sound_key

FORMAT_VERSION = 1
SOUND_MARK = "~"
_SOUND_PROMINENCE = 4.3  # Lesser places would mostly be chance matches.
_BUFFERED_ROWS = 20_000
_FIELDS = [field.name for field in fields(Place)][:12]
_COLUMNS = ", ".join(_FIELDS)
_row_of = attrgetter(*_FIELDS)
_ABBREVIATED = {"Saint": "St", "St": "Saint", "Fort": "Ft", "Mount": "Mt", "The": ""}
_ABBREVIABLE = re.compile(rf"({'|'.join(_ABBREVIATED)})\b")

_FORMS = (Form.MAIN, Form.OTHER, Form.SHORT, Form.CODE, Form.DEMONYM, Form.SOUND)

type Names = Iterable[tuple[str, Form]]


class IndexWriter:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._last_local_id = 0
        self._places: list[tuple[Any, ...]] = []
        self._names: list[tuple[str, int, int, str]] = []

    def add(self, place: Place, names: Names) -> None:
        """Places are numbered by GeoNames id, so indexes can add names to each other's."""
        if place.geonameid is None:
            self._last_local_id -= 1
        number = place.geonameid or self._last_local_id
        self._places.append((number, *_row_of(place)))
        spellings = [(place.name, Form.MAIN), *names]
        if place.kind not in (Kind.CITY, Kind.SITE, Kind.COUNTRY):
            spellings += [
                (short, Form.SHORT)
                for name, form in spellings
                if form <= Form.OTHER
                for short, kind in without_generic(name)
                if kind
            ]
        if abbreviable := _ABBREVIABLE.match(place.name):
            spellings.append(
                (_ABBREVIATED[abbreviable[0]] + place.name[abbreviable.end() :], Form.MAIN)
            )
        if place.prominence >= _SOUND_PROMINENCE:
            spellings.append((place.name, Form.SOUND))
        self.add_names(number, spellings)

    def add_names(self, number: int, names: Names) -> None:
        rows: dict[str, tuple[str, int, int, str]] = {}
        for name, form in names:
            key = SOUND_MARK + sound_key(name) if form is Form.SOUND else name_key(name)
            if key and (key not in rows or form < _FORMS[rows[key][2]]):
                rows[key] = (key, number, _FORMS.index(form), name)
        self._names += rows.values()
        if len(self._names) + len(self._places) > _BUFFERED_ROWS:
            self.flush()

    def flush(self) -> None:
        marks = ", ".join("?" * (len(_FIELDS) + 1))
        self._database.executemany(f"INSERT OR IGNORE INTO places VALUES ({marks})", self._places)
        self._database.executemany("INSERT INTO unsorted VALUES (?, ?, ?, ?)", self._names)
        self._places, self._names = [], []


@contextmanager
def writing_index(path: Path) -> Iterator[IndexWriter]:
    """Fill a new index in bounded memory: names are gathered on disk and sorted once."""
    scratch = path.with_name("unsorted.sqlite")
    with closing(sqlite3.connect(path)) as database, _writing(path):
        database.execute("ATTACH ? AS scratch", (str(scratch),))
        database.executescript(f"""
            PRAGMA journal_mode = OFF;
            PRAGMA synchronous = OFF;
            PRAGMA cache_size = -200000;
            PRAGMA user_version = {FORMAT_VERSION};
            CREATE TABLE places (id INTEGER PRIMARY KEY, {_COLUMNS});
            CREATE TABLE names (key, place, form, spelling, PRIMARY KEY (key, place)) WITHOUT ROWID;
            CREATE TABLE scratch.unsorted (key, place, form, spelling);
        """)
        writer = IndexWriter(database)
        yield writer
        writer.flush()
        database.executescript("""
            INSERT OR IGNORE INTO names SELECT * FROM unsorted ORDER BY key, place, form;
            CREATE INDEX cities_by_latitude ON places (lat, lon) WHERE kind = 'city';
            CREATE INDEX countries ON places (country) WHERE kind = 'country';
            CREATE INDEX provinces ON places (province_code) WHERE kind = 'province';
        """)
    scratch.unlink()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise GeotkError(f"could not write {path.name}: {error}; is the disk full?") from error


class Index:
    def __init__(self, path: Path, remedy: str) -> None:
        self.path = path
        self._remedy = remedy
        uri = f"{path.resolve().as_uri()}?immutable=1"
        try:
            self._database = sqlite3.connect(uri, uri=True, check_same_thread=False)
        except sqlite3.DatabaseError as error:
            raise self._damaged(error) from error
        [(version,)] = self._query("PRAGMA user_version")
        if version > FORMAT_VERSION:
            raise GeotkError(f"{path} was made by a newer geotk (format {version}); upgrade geotk")
        self._query("PRAGMA mmap_size = 2000000000")

    def named(self, key: str) -> list[tuple[int, int]]:
        """The numbers of the places with this name key, each with the name's form."""
        rows = self._query("SELECT place, form FROM names WHERE key = ?", key)
        return [(place, _FORMS[form]) for place, form in rows]

    def next_key(self, key: str) -> str:
        """The first key that sorts at or after this one."""
        found = self._query("SELECT key FROM names WHERE key >= ? LIMIT 1", key)
        return str(found[0][0]) if found else ""

    def places(self, condition: str, *values: object) -> list[Place]:
        rows = self._query(f"SELECT {_COLUMNS} FROM places WHERE {condition}", *values)
        places = [Place(name, Kind(kind), *rest) for name, kind, *rest in rows]
        return [replace(p, id=f"geonames:{p.geonameid or p.name}") for p in places]

    def prominent_keys(self, main: float, other: float) -> list[str]:
        """The main names of places as prominent as `main`, and all names of those over `other`."""
        rows = self._query(
            "SELECT key FROM names WHERE form = 0"
            " AND place IN (SELECT id FROM places WHERE prominence >= ?)"
            " OR form BETWEEN 1 AND 4 AND place IN (SELECT id FROM places WHERE prominence >= ?)",
            main,
            other,
        )
        return [key for (key,) in rows]

    def counts(self) -> tuple[dict[str, int], int]:
        """The number of places of each kind, and of names."""
        kinds = self._query("SELECT kind, count(*) FROM places GROUP BY kind ORDER BY 2 DESC")
        return dict(kinds), self._query("SELECT count(*) FROM names")[0][0]

    def _query(self, sql: str, *values: object) -> list[Any]:
        try:
            return self._database.execute(sql, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise self._damaged(error) from error

    def _damaged(self, error: Exception) -> GeotkError:
        return GeotkError(f"{self.path} is damaged ({error}); {self._remedy}")
