"""An imported gazetteer: one SQLite file of places and their names."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import fields, replace
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import Any

from geotk.errors import GeotkError
from geotk.gazetteer.names import SOUND_PROMINENCE, Listing, Listings, Name, all_names, spacing_of
from geotk.gazetteer.place import AREA_CODES, Form, Kind, Place, Spacing, area_level
from geotk.text.sounds import sounds_of
from geotk.text.spelling import name_key, script_of

FORMAT_VERSION = 2
_SOUND_MARK = "~"  # Begins the key of a name that may be matched by its sound.
_BUFFERED_ROWS = 20_000
_FIELDS = [field.name for field in fields(Place)]
_row_of = attrgetter(*_FIELDS)

# Format 1 has the fields up to geonameid, these forms, and no languages.
_FIELDS_1 = _FIELDS[: _FIELDS.index("geonameid") + 1]
_FORMS_1 = (Form.MAIN, Form.OTHER, Form.SHORT, Form.CODE, Form.DEMONYM, Form.SOUND)


def own_id(gazetteer_name: str, place: Place) -> str:
    """For a place with no code of its own: it stays the same when rows are added or reordered."""
    return f"{gazetteer_name}:{name_key(place.name)}@{place.lat:.3f},{place.lon:.3f}"


class IndexWriter:
    def __init__(self, database: sqlite3.Connection, path: Path) -> None:
        self.name = path.stem
        self.scratch = path.parent  # What is put here goes when the import ends, or is killed.
        self.places = self.alternate_names = 0
        self.skipped: Counter[str] = Counter()  # Rows that were no place, by the reason.
        self._database = database
        self._last_own_number = 0
        self._places: list[tuple[Any, ...]] = []
        self._names: list[tuple[str, int, int, str, str]] = []

    def add(self, place: Place, others: Iterable[Name]) -> None:
        """Places are numbered by GeoNames id, so gazetteers can add names to each other's."""
        if place.geonameid is None:
            self._last_own_number -= 1
        number = place.geonameid or self._last_own_number
        place = place if place.id else replace(place, id=own_id(self.name, place))
        self._places.append((number, *_row_of(place)))
        self.places += 1
        names = all_names(place, others)
        if place.prominence >= SOUND_PROMINENCE:
            names.append(Name(place.name, Form.SOUND))
        self.add_names(number, names)

    def add_names(self, number: int, names: Iterable[Name]) -> None:
        for text, form, lang in names:
            if key := _SOUND_MARK * (form is Form.SOUND) + name_key(text):
                self._names.append((key, number, int(form), lang, text))
        if len(self._names) + len(self._places) > _BUFFERED_ROWS:
            self.flush()

    def summary(self) -> str:
        skipped = (f"; skipped {count:,} with {reason}" for reason, count in self.skipped.items())
        counts = f"{self.places:,} places, {self.alternate_names:,} alternate names"
        return f"{self.name}: {counts}{''.join(skipped)}"

    def flush(self) -> None:
        marks = ", ".join("?" * (len(_FIELDS) + 1))
        self._database.executemany(f"INSERT OR IGNORE INTO places VALUES ({marks})", self._places)
        self._database.executemany("INSERT INTO unsorted VALUES (?, ?, ?, ?, ?)", self._names)
        self._places, self._names = [], []


@contextmanager
def writing_index(path: Path, origin: str) -> Iterator[IndexWriter]:
    """Fill a new index in bounded memory: names are gathered on disk and sorted once."""
    scratch = path.with_name(f".{path.name}.unsorted")
    with closing(sqlite3.connect(path)) as database, _writing(path):
        database.execute("ATTACH ? AS scratch", (str(scratch),))
        database.executescript(f"""
            PRAGMA journal_mode = OFF;
            PRAGMA synchronous = OFF;
            PRAGMA cache_size = -200000;
            PRAGMA user_version = {FORMAT_VERSION};
            CREATE TABLE places (number INTEGER PRIMARY KEY, {", ".join(_FIELDS)});
            CREATE TABLE names (
                key, place, form, lang, spelling, PRIMARY KEY (key, place, form, lang)
            ) WITHOUT ROWID;
            CREATE TABLE scratch.unsorted (key, place, form, lang, spelling);
        """)
        database.execute("CREATE TABLE about AS SELECT ? AS origin", (origin,))
        writer = IndexWriter(database, path)
        yield writer
        writer.flush()
        database.executescript("""
            INSERT OR IGNORE INTO names SELECT * FROM unsorted ORDER BY key, place, form, lang;
            CREATE INDEX cities_by_latitude ON places (lat, lon) WHERE kind = 'city';
            CREATE INDEX own_places ON places (id) WHERE geonameid IS NULL;
            CREATE INDEX counties ON places (county_code) WHERE kind = 'county';
        """)
    scratch.unlink()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise GeotkError(f"could not write {path.name}: {error}; is the disk full?") from error


class ImportedIndex:
    def __init__(self, path: Path) -> None:
        self.path = path
        uri = f"{path.resolve().as_uri()}?immutable=1"
        try:
            self._database = sqlite3.connect(uri, uri=True, check_same_thread=False)
        except sqlite3.DatabaseError as error:
            raise self._damaged(error) from error
        [(version,)] = self._query("PRAGMA user_version")
        if version > FORMAT_VERSION:
            raise GeotkError(f"{path} was made by a newer geotk (format {version}); upgrade geotk")
        self.is_format_1 = version == 1
        self._query("PRAGMA mmap_size = 2000000000")

    def origin(self) -> str | None:
        """The file or download that it was made from."""
        return None if self.is_format_1 else str(self._query("SELECT origin FROM about")[0][0])

    def close(self) -> None:
        self._database.close()

    def listed(self, key: str) -> dict[int, Listings]:
        """The numbers of the places with this name key, and how it names each."""
        lang, forms = ("''", _FORMS_1) if self.is_format_1 else ("lang", list(Form))
        rows = self._query(f"SELECT place, form, {lang}, spelling FROM names WHERE key = ?", key)
        found: dict[int, Listings] = defaultdict(tuple)
        for number, form, lang, spelling in rows:
            # Of two spellings with one key only the first is stored, so other names may have any.
            spacing = spacing_of(spelling) if forms[form] is Form.MAIN else Spacing.EITHER
            found[number] += (Listing(forms[form], spacing, (lang,) if lang else ()),)
        return found

    @cached_property
    def sounds(self) -> dict[tuple[str, str], dict[str, list[int]]]:
        """The numbers of its well-known places, by a name's script, sound key and letters."""
        sql = "SELECT place, spelling FROM names WHERE key >= ? AND key < char(unicode(?) + 1)"
        rows = self._query(sql, _SOUND_MARK, _SOUND_MARK)
        found: dict[tuple[str, str], dict[str, list[int]]] = {}
        heard = sounds_of([name_key(spelling) for _, spelling in rows])
        for (number, spelling), (key, letters) in zip(rows, heard, strict=True):
            found.setdefault((script_of(spelling[0]), key), {}).setdefault(letters, []).append(
                number
            )
        return found

    def begins_name(self, key: str) -> bool:
        found = self._query("SELECT key FROM names WHERE key >= ? LIMIT 1", key)
        return bool(found and found[0][0].startswith(key))

    def keys(self, least: float, within: str | None) -> list[str]:
        inside = f"{AREA_CODES[area_level(within)]} = ?" if within else "? IS NULL"
        places = f"SELECT rowid FROM places WHERE prominence >= ? AND {inside}"
        rows = self._query(
            f"SELECT key FROM names WHERE place IN ({places})", least, within or None
        )
        return [key for (key,) in rows if not key.startswith(_SOUND_MARK)]

    def place(self, number: int) -> Place | None:
        return next(iter(self._places("rowid = ?", number)), None)

    def own_place(self, place_id: str) -> Place | None:
        if self.is_format_1:
            return next((p for p in self._places("rowid < 0") if p.id == place_id), None)
        return next(iter(self._places("geonameid IS NULL AND id = ?", place_id)), None)

    def county(self, code: str) -> Place | None:
        if self.is_format_1:  # It has no index to find one by.
            return None
        condition = "kind = 'county' AND county_code = ? AND name = county"
        return next(iter(self._places(condition, code)), None)

    def cities_near(self, lat: float, lon: float, up: float, across: float) -> list[Place]:
        """Those within so many degrees of latitude and of longitude."""
        condition = "kind = 'city' AND lat BETWEEN ? AND ? AND abs(lon - ?) NOT BETWEEN ? AND ?"
        return self._places(condition, lat - up, lat + up, lon, across, 360 - across)

    def counts(self) -> tuple[dict[str, int], int]:
        """The number of places of each kind, and of names."""
        kinds = self._query("SELECT kind, count(*) FROM places GROUP BY kind ORDER BY 2 DESC")
        return dict(kinds), self._query("SELECT count(*) FROM names")[0][0]

    def size(self) -> int:
        return self.path.stat().st_size

    def _places(self, condition: str, *values: object) -> list[Place]:
        columns = ", ".join(_FIELDS_1 if self.is_format_1 else _FIELDS)
        rows = self._query(f"SELECT {columns} FROM places WHERE {condition}", *values)
        places = [Place(name, Kind(kind), *rest) for name, kind, *rest in rows]
        return list(map(self._with_id, places)) if self.is_format_1 else places

    def _with_id(self, place: Place) -> Place:
        known = place.geonameid and f"geonames:{place.geonameid}"
        return replace(place, id=known or own_id(self.path.stem, place))

    def _query(self, sql: str, *values: object) -> list[Any]:
        try:
            return self._database.execute(sql, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise self._damaged(error) from error

    def _damaged(self, error: Exception) -> GeotkError:
        return GeotkError(
            f"{self.path} is damaged ({error}); "
            f"run `geotk gazetteer remove {self.path.stem}` and import it again"
        )
