"""A user's lasting corrections: names that are pinned to a place, or ignored."""

from typing import NamedTuple

from geotk.errors import RecordError
from geotk.gazetteer.imported.own_places import own_place
from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.place import Place
from geotk.records import Record, number_of, point_of
from geotk.text.inflection import base_forms
from geotk.text.language_codes import language_code
from geotk.text.spelling import name_key

_YES = frozenset({"true", "yes", "y", "x", "1", "1.0", "ignore"})
_NO = frozenset({"false", "no", "n", "0", "0.0", ""})


class Correction(NamedTuple):
    text: str
    lang: str | None  # None for every language.
    place: Place | None  # None if the name is to be ignored.


class Corrections:
    def __init__(self) -> None:
        self._by_name: dict[tuple[str, str | None], Correction] = {}
        self._beginnings: set[str] = set()

    def add(self, correction: Correction) -> None:
        key = name_key(correction.text)
        if self._by_name.setdefault((key, correction.lang), correction).place != correction.place:
            raise RecordError(f"{correction.text!r} is corrected twice, in different ways")
        self._beginnings.update(key[:end] for end in range(1, len(key) + 1))

    def __bool__(self) -> bool:
        return bool(self._by_name)

    def begins_name(self, key: str) -> bool:
        return key in self._beginnings

    def exactly(self, key: str, lang: str) -> Correction | None:
        """A row for the language comes before one for every language."""
        return self._by_name.get((key, lang)) or self._by_name.get((key, None))

    def get(self, name: str, lang: str) -> Correction | None:
        """The correction of a name, in whatever case and with or without a case ending."""
        key = name_key(name)
        found = (self.exactly(form, lang) for form in (key, *base_forms(key, lang)))
        return next(filter(None, found), None)


def correction_of(gazetteer: Gazetteer, row: Record) -> Correction:
    text, lang, identifier, ignore = (
        str(row.get(column) or "").strip() for column in ("text", "lang", "id", "ignore")
    )
    if not name_key(text):
        raise RecordError('a correction needs a name under "text"')
    if lang and not language_code(lang):
        raise RecordError(f"{text!r}: {lang!r} is not a language code")
    if ignore.lower() not in _YES | _NO:
        raise RecordError(f'{text!r}: "ignore" must be yes or no, not {ignore!r}')
    has_point = number_of(row, "lat") is not None or number_of(row, "lon") is not None
    if bool(identifier) + has_point + (ignore.lower() in _YES) != 1:
        raise RecordError(f"{text!r} needs just one of id, lat and lon, or ignore")
    place = None
    if identifier:
        place = gazetteer.by_id(f"geonames:{identifier}" if identifier.isdecimal() else identifier)
        if place is None:
            raise RecordError(
                f"{text!r}: no place has the id {identifier!r}; `geotk gazetteer search` shows ids"
            )
    elif has_point:
        if point_of(row) is None:
            raise RecordError(f"{text!r} needs both lat and lon")
        place = own_place(gazetteer, {"name": text} | row).place
    return Correction(text, language_code(lang), place)
