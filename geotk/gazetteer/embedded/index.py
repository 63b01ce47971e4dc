"""The embedded table laid out for look-ups: tries and arrays, which are mapped and never parsed."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import fields
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from marisa_trie import Trie
from numpy.typing import NDArray

from geotk.gazetteer.embedded.table import Table
from geotk.gazetteer.names import SOUND_PROMINENCE, Listing, Listings
from geotk.gazetteer.place import AREA_CODES, Form, Kind, Place, Spacing, area_level
from geotk.text.sounds import ANY_SCRIPT, Sound, pronunciations, sounds_of
from geotk.text.spelling import script_of

FORMAT_VERSION = 3  # Goes up with any change to the layout, or to how a name sounds.
_ALL_SOUNDS_PROMINENCE = 5.8  # Below it, only an English name is matched by its sound.
_LONG_NAME, _LONG_NAME_PROMINENCE = 8, 3.7  # So many letters seldom agree by chance.
_KINDS = {kind.value: kind for kind in Kind}
_KIND_NUMBERS = {kind.value: number for number, kind in enumerate(Kind)}

type Array = NDArray[Any]


def build_index(table: Table, folder: Path) -> None:
    places = table["places"]
    geonameids = [number for number in places["geonameid"] if number]
    places["id"][: len(geonameids)] = [f"geonames:{number}" for number in geonameids]
    rows = zip(*(places[field.name] for field in fields(Place)), strict=True)
    _Rows.write(folder / "places", rows)
    _Rows.write(folder / "listings", table["listings"])
    _write_keys(table, folder)
    _save(folder / "geonameid", geonameids)
    _save(folder / "kind", [_KIND_NUMBERS[kind] for kind in places["kind"]])
    for column in ("lat", "lon", "population", "prominence"):
        np.save(folder / column, np.array(places[column], np.float64))
    np.save(folder / "codes", _codes(places))
    numbers = {key: n for n, key in enumerate(places["id"]) if n >= len(geonameids)}
    for number, kind in enumerate(places["kind"]):
        if kind in AREA_CODES and (code := places[AREA_CODES[kind]][number]):
            numbers[code] = number
    trie = Trie(numbers)
    trie.save(str(folder / "numbers.trie"))
    _save(folder / "numbers", [numbers[trie.restore_key(n)] for n in range(len(trie))])
    (folder / "languages.json").write_bytes(orjson.dumps(table["languages"]))


def _write_keys(table: Table, folder: Path) -> None:
    keys, counts, listings = table["keys"], table["key_counts"], np.array(table["key_listings"])
    owners = np.repeat(np.arange(len(counts)), counts)
    forms = np.array([ways[0][0] for ways in table["listings"]])[listings]
    _save(folder / "keys_by_place", _Keys.write(folder / "names", keys, owners, listings))
    _save(folder / "key_counts", counts)
    np.save(folder / "is_main", forms == Form.MAIN)
    is_english = np.array([any("en" in way[2] for way in ways) for ways in table["listings"]])
    is_usual = (forms == Form.MAIN) | is_english[listings]
    least = np.where(is_usual, SOUND_PROMINENCE, _ALL_SOUNDS_PROMINENCE)
    least[is_usual & (np.fromiter(map(len, keys), np.int32) >= _LONG_NAME)] = _LONG_NAME_PROMINENCE
    is_heard = (np.array(table["places"]["prominence"])[owners] >= least) & (forms < Form.CODE)
    rows, scripts, spoken = [], [], []
    for row in np.flatnonzero(is_heard).tolist():
        script = script_of(keys[row][0])
        if script != "CJK" and (script != ANY_SCRIPT or is_usual[row]):
            for key in sorted(pronunciations(keys[row])):
                rows.append(row)
                scripts.append(script)
                spoken.append(key)
    sounds = list(map(_sound_entry, scripts, sounds_of(spoken), strict=True))
    _Keys.write(folder / "sounds", sounds, owners[rows], listings[rows])


def _sound_entry(script: str, sound: Sound) -> str:
    return f"{script} {sound.key} {sound.letters}"


def _codes(places: dict[str, list[Any]]) -> Array:
    columns = [[code or "" for code in places[name]] for name in AREA_CODES.values()]
    return np.rec.fromarrays([np.array(column, "S") for column in columns], names=list(AREA_CODES))


def _save(path: Path, numbers: Sequence[int] | Array) -> None:
    np.save(path, np.asarray(numbers, np.int32))


def _mapped(path: Path) -> Array:
    return np.asarray(np.load(f"{path}.npy", mmap_mode="r"))


def _trie(path: Path) -> Trie:
    return Trie().mmap(f"{path}.trie")


class _Rows:
    """JSON values, each read by its position."""

    def __init__(self, path: Path) -> None:
        self._text = _mapped(path).data
        self._starts = _mapped(path.with_suffix(".starts")).data

    def __getitem__(self, position: int) -> Any:
        return orjson.loads(self._text[self._starts[position] : self._starts[position + 1]])

    @staticmethod
    def write(path: Path, values: Iterable[Any]) -> None:
        text, starts = bytearray(), [0]
        for value in values:
            text += orjson.dumps(value)
            starts.append(len(text))
        np.save(path, np.frombuffer(text, np.uint8))
        _save(path.with_suffix(".starts"), starts)


class _Keys:
    """For each key, the numbers of its places and of their listings."""

    def __init__(self, path: Path) -> None:
        self.trie = _trie(path)
        self.starts, self.places, self.listings = (
            _mapped(path.with_suffix(suffix)).data for suffix in (".starts", ".places", ".listings")
        )

    def __getitem__(self, key: str) -> Iterable[tuple[int, int]]:
        if (number := self.trie.get(key)) is None:
            return ()
        rows = slice(self.starts[number], self.starts[number + 1])
        return zip(self.places[rows], self.listings[rows], strict=True)

    @staticmethod
    def write(path: Path, keys: list[str], places: Array, listings: Array) -> Array:
        """Returns the number that each key got."""
        trie = Trie(keys, num_tries=1)  # Half as large again as the default, and faster.
        trie.save(f"{path}.trie")
        numbers = np.fromiter(map(trie.key_id, keys), np.int32)
        order = np.argsort(numbers, kind="stable")
        starts = np.cumulative_sum(np.bincount(numbers), include_initial=True)
        _save(path.with_suffix(".starts"), starts)
        _save(path.with_suffix(".places"), places[order])
        _save(path.with_suffix(".listings"), listings[order])
        return numbers


class EmbeddedIndex:
    """Places are numbered by their position in the table, those with a GeoNames id first."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._places, self._listings = _Rows(path / "places"), _Rows(path / "listings")
        self._names, self._sounds = _Keys(path / "names"), _Keys(path / "sounds")
        self._codes, self._numbers = _trie(path / "numbers"), _mapped(path / "numbers").data
        self._geonameids = _mapped(path / "geonameid").data
        self._kinds, self._keys_by_place, self._key_counts, self._is_main = (
            _mapped(path / name) for name in ("kind", "keys_by_place", "key_counts", "is_main")
        )
        self.lat, self.lon, self.population, self.prominence, self.codes = (
            _mapped(path / name) for name in ("lat", "lon", "population", "prominence", "codes")
        )
        self.languages: dict[str, list[str]] = orjson.loads((path / "languages.json").read_bytes())
        self.place = lru_cache(maxsize=100_000)(self._place)
        self._prominent = cache(self._find_prominent)
        self._listings_at = cache(self._read_listings)

    def _place(self, number: int) -> Place:
        name, kind, *rest = self._places[number]
        return Place(name, _KINDS[kind], *rest)

    def _read_listings(self, position: int) -> Listings:
        return tuple(
            Listing(Form(form), Spacing(spacing), tuple(languages))
            for form, spacing, languages in self._listings[position]
        )

    def listed(self, key: str) -> list[tuple[Place, Listings]]:
        return [(self.place(number), self._listings_at(at)) for number, at in self._names[key]]

    def begins_name(self, key: str) -> bool:
        return next(self._names.trie.iterkeys(key), None) is not None

    def sounding(self, script: str, key: str) -> list[str]:
        prefix = _sound_entry(script, Sound(key, ""))
        return [found[len(prefix) :] for found in self._sounds.trie.keys(prefix)]

    def heard_as(self, script: str, sound: Sound) -> list[Place]:
        return [self.place(number) for number, _ in self._sounds[_sound_entry(script, sound)]]

    def by_geonameid(self, geonameid: int) -> Place | None:
        number = bisect_left(self._geonameids, geonameid)
        is_listed = number < len(self._geonameids) and self._geonameids[number] == geonameid
        return self.place(number) if is_listed else None

    def by_code(self, code: str) -> Place | None:
        """The place with an area's code, or with an id from a source other than GeoNames."""
        found = self._codes.get(code)
        return None if found is None else self.place(self._numbers[found])

    def numbers_of(self, kinds: Iterable[Kind]) -> Array:
        return np.flatnonzero(np.isin(self._kinds, [_KIND_NUMBERS[kind] for kind in kinds]))

    @cached_property
    def _key_starts(self) -> Array:
        return np.cumulative_sum(self._key_counts, include_initial=True)

    def keys(self, least: float, within: str | None) -> list[str]:
        is_wanted = self.prominence >= least
        if within:
            is_wanted &= self.codes[area_level(within)] == within.encode()
        starts, numbers = self._key_starts.data, self._keys_by_place.data
        places = np.flatnonzero(is_wanted).tolist()
        found = {key for at in places for key in numbers[starts[at] : starts[at + 1]]}
        return list(map(self._names.trie.restore_key, found))

    def _find_prominent(self, main: float, other: float) -> Array:
        prominence = np.repeat(self.prominence, self._key_counts)
        is_prominent = np.zeros(len(self._names.trie), np.bool_)
        is_wanted = (prominence >= other) | (self._is_main & (prominence >= main))
        is_prominent[self._keys_by_place[is_wanted]] = True
        return is_prominent

    def prominent_among(self, keys: Iterable[str], main: float, other: float) -> list[str]:
        """Those that are the main name of a place as prominent as `main`, or any name of one as
        prominent as `other`."""
        number_of, is_prominent = self._names.trie.get, self._prominent(main, other).data
        return [key for key in keys if (at := number_of(key)) is not None and is_prominent[at]]

    def places(self, _: str, geonameid: int = 0) -> list[Place]:
        if not geonameid:
            return list(map(self.place, self.numbers_of([Kind.COUNTRY, Kind.PROVINCE]).tolist()))
        return list(filter(None, [self.by_geonameid(geonameid)]))

    def counts(self) -> tuple[dict[str, int], int]:
        """The number of places of each kind, and of names."""
        kinds = Counter(dict(zip(_KINDS, np.bincount(self._kinds).tolist(), strict=False)))
        return dict(kinds.most_common()), len(self._names.places)

    def size(self) -> int:
        return sum(path.stat().st_size for path in self.path.iterdir())
