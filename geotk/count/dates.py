"""Dates as people and programs write them. One that can be read in two ways is refused."""

import re
import unicodedata
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from typing import Literal

from geotk.errors import RecordError
from geotk.text.language_codes import TWO_LETTER_CODES
from geotk.text.spelling import name_key

Period = Literal["day", "week", "month"]
DateOrder = Literal["dmy", "mdy", "ymd"]

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d+)?")
_UNDIVIDED = re.compile(r"\d{8}")  # 20240305
_SPREADSHEET_DAYS, _SPREADSHEET_ZERO = range(10_000, 100_000), date(1899, 12, 30)
_UNIX_SECONDS = (1e8, 1e11)  # From 1973 on. Greater numbers are thousandths, and so on.
_CLOCK = re.compile(
    r"(?<![\d+])(?P<hour>\d\d?)[:h](?P<minute>\d\d)(?::\d\d(?:[.,]\d+)?)?"
    r"\s*(?:(?P<half>[ap])\.?m\b\.?)?\s*(?P<zone>(?:z|utc?|gmt|[ecmp][sd]t)\b)?"
    r"\s*(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?\b)?",
    re.I,
)
_ZONE_HOURS = {  # The names that feeds and mail may use (RFC 822).
    **{"z": 0, "ut": 0, "utc": 0, "gmt": 0, "edt": -4, "est": -5, "cdt": -5},
    **{"cst": -6, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8},
}
_DOTTED = re.compile(r"\d\d?\. ?\d\d?\. ?\d")  # Every locale that writes this puts the day first.
_BETWEEN_WORDS = re.compile(r"[\d\s,./()-]+")
_LEAST_MONTH_LETTERS = 3
_LAST_CENTURY_FROM = 69  # Of two-digit years, as in POSIX.


@dataclass(frozen=True)
class Calendar:
    per: Period
    order: DateOrder | None = None
    zone: tzinfo = UTC  # Where days begin, for times that say in which zone they are.

    def period(self, written: object) -> str | None:
        """The day, the week's Monday or the month, in ISO form; None if there is no such date."""
        if type(written) not in (str, int, float):
            return None
        try:
            day = self._day(unicodedata.normalize("NFKC", str(written)).strip())
        except ValueError, OverflowError:
            return None
        if self.per == "week":
            day -= timedelta(day.weekday())
        return day.isoformat()[: 7 if self.per == "month" else 10]

    def _day(self, text: str) -> date:
        if _NUMBER.fullmatch(text) and not _UNDIVIDED.fullmatch(text):
            return self._counted(text)
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            moment = self._as_people_write(text)
        return (moment.astimezone(self.zone) if moment.tzinfo else moment).date()

    def _counted(self, text: str) -> date:
        """A spreadsheet's count of days, or Unix time."""
        number = float(text.replace(",", "."))
        if int(number) in _SPREADSHEET_DAYS:
            return _SPREADSHEET_ZERO + timedelta(int(number))
        least, most = _UNIX_SECONDS
        while number >= most:
            number /= 1000
        if number < least:
            raise ValueError(text)
        return datetime.fromtimestamp(number, self.zone).date()

    def _as_people_write(self, text: str) -> datetime:
        clock = _CLOCK.search(text)
        rest = text.replace(clock[0], " ") if clock else text
        days = _readings(rest.strip(), self.order, self.per == "month")
        if len(days) > 1:
            choices = " or ".join(sorted(map(date.isoformat, days)))
            raise RecordError(
                f'the date "{text}" is ambiguous ({choices}); '
                "give --date-order dmy, mdy or ymd, or write it as year-month-day"
            )
        if not days:
            raise ValueError(text)
        return datetime.combine(days[0], _time(clock) if clock else time())


def _time(clock: re.Match[str]) -> time:
    if not (clock["zone"] or clock["sign"]):
        return time()  # With no zone, the day is as written whatever the hour.
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"].lower() == "p")
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        offset *= -1 if clock["sign"] == "-" else 1
    else:
        offset = timedelta(hours=_ZONE_HOURS[clock["zone"].lower()])
    return time(hour, int(clock["minute"]), tzinfo=timezone(offset))


@lru_cache(maxsize=10_000)
def _readings(text: str, order: DateOrder | None, month_is_enough: bool) -> list[date]:
    """Every date that a text with no time of day can stand for."""
    numbers = re.findall(r"\d+", text)
    if len(numbers) == 3:
        if _months_named(text.partition(numbers[0])[2]):
            return []  # A range: 5-7 March 2024.
        if len(numbers[0]) == 4:
            return _dates(numbers, ["ymd"])
        if order:
            return _dates(numbers, [order]) or _contradiction(text, numbers, order)
        day_first = _dates(numbers, ["dmy"]) if _DOTTED.search(text) else []
        return day_first or _dates(numbers, ["dmy", "mdy", "ymd"])
    has_year = any(len(number) == 4 for number in numbers)
    months = list(map(str, _months_named(text))) if len(numbers) in (1, 2) else []
    if len(numbers) == 2 and months:
        orders = ["myd"] if len(numbers[0]) == 4 or order == "ymd" else ["mdy"]
        return [day for month in months for day in _dates([month, *numbers], orders)]
    if not (month_is_enough and has_year):
        return []
    if months:
        return [day for month in months for day in _dates(["1", month, *numbers], ["dmy"])]
    year_first = len(numbers[0]) == 4
    return _dates(["1", *numbers], ["dym" if year_first else "dmy"]) if len(numbers) == 2 else []


def _contradiction(text: str, numbers: list[str], order: DateOrder) -> list[date]:
    if _dates(numbers, ["dmy", "mdy"]):
        raise RecordError(f'the date "{text}" is not in the order {order} that --date-order gives')
    return []


def _dates(numbers: list[str], orders: list[str]) -> list[date]:
    found = set()
    for order in orders:
        year, month, day = (numbers[order.index(letter)] for letter in "ymd")
        if len(year) == 2:
            year = str(int(year) + (1900 if int(year) >= _LAST_CENTURY_FROM else 2000))
        if len(year) == 4:
            with suppress(ValueError):
                found.add(date(int(year), int(month), int(day)))
    return sorted(found)


def _months_named(text: str) -> set[int]:
    """By the last word that names a month, since a weekday comes first: "mar. 5 avril"."""
    for word in reversed(_BETWEEN_WORDS.split(text)):
        if len(key := name_key(word)) >= _LEAST_MONTH_LETTERS and (
            months := _months(("en", "en_GB")).get(key)
            or _months(tuple(sorted(TWO_LETTER_CODES))).get(key)
        ):
            return months
    return set()


@cache
def _months(languages: tuple[str, ...]) -> dict[str, set[int]]:
    """CLDR's names of months. Listopad is November in Polish, and October in Croatian."""
    from babel import localedata

    months = defaultdict(set)
    for language in filter(localedata.exists, languages):
        for widths in localedata.load(language, False).get("months", {}).values():
            for width in ("wide", "abbreviated"):
                names = widths.get(width)
                for number, name in names.items() if isinstance(names, dict) else ():
                    months[name_key(name.rpartition(" ")[2])].add(number)
    return months
