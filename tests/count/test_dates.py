from zoneinfo import ZoneInfo

import pytest

from geotk.count.dates import Calendar
from geotk.errors import RecordError


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-05",
        "2024-03-05T10:00:00Z",
        "2024-03-05 23:59:59",
        "2024-03-06T01:00:00+05:30",
        "2024-03-04T22:00:00-0500",
        "2024-03-05 10:00 UTC",
        "2024-3-5",
        "2024/03/05",
        "2024/03/05 3:15 PM",
        "20240305",
        20240305,
        "05.03.2024",
        "5. 3. 2024",
        "5 March 2024",
        "05-Mar-24",
        "March 5th, 2024 at 3:15 pm",
        "Mon, 04 Mar 2024 23:00:00 EST",
        "Mar 4, 2024 11:30 PM GMT-5",
        "Tue Mar 05 20:19:24 +0000 2024",
        "mar. 5 mars 2024",
        "5 de marzo de 2024",
        "5 марта 2024 г.",
        "2024. március 5.",
        "٥ مارس ٢٠٢٤",
        "2024年3月5日",
        "２０２４／０３／０５",
        " 2024-03-05\u00a0",
        1709640000,
        1709640000.5,
        "1709640000000",
        45356,
        "45356,75",
    ],
)
def test_a_day_is_read_however_it_is_written(written):
    assert Calendar("day").period(written) == "2024-03-05"


@pytest.mark.parametrize(
    ("written", "day"),
    [("25/03/2024", "2024-03-25"), ("3/25/2024", "2024-03-25"), ("03/03/2024", "2024-03-03")],
)
def test_numbers_with_one_reading_need_no_order(written, day):
    assert Calendar("day").period(written) == day


@pytest.mark.parametrize(
    "written", ["03/04/2024", "Tue 3-4-2024 10:00", "13/04/24", "5 listopada 2024"]
)
def test_a_date_with_two_readings_is_refused(written):
    with pytest.raises(RecordError, match="ambiguous"):
        Calendar("month").period(written)


def test_an_order_settles_it_and_is_held_to():
    assert Calendar("day", "dmy").period("03/04/2024") == "2024-04-03"
    assert Calendar("day", "mdy").period("03/04/2024") == "2024-03-04"
    assert Calendar("day", "dmy").period("2024/03/04") == "2024-03-04"
    with pytest.raises(RecordError, match="not in the order dmy"):
        Calendar("day", "dmy").period("03/25/2024")


@pytest.mark.parametrize(
    "written",
    [
        None,
        "",
        "soon",
        "5 March",
        "31/02/2024",
        "5-7 March 2024",
        2024,
        0,
        True,
        [],
        "1e999",
        "9" * 5000,
    ],
)
def test_what_is_no_date_has_no_period(written):
    assert Calendar("month").period(written) is None


@pytest.mark.parametrize("written", ["March 2024", "2024-03", "03/2024", "2024年3月"])
def test_a_month_is_enough_only_for_months(written):
    assert [Calendar(per).period(written) for per in ("month", "week")] == ["2024-03", None]


def test_a_week_runs_from_monday_across_the_new_year():
    days = ["2024-12-29", "2024-12-30", "2025-01-05"]
    assert list(map(Calendar("week").period, days)) == ["2024-12-23", "2024-12-30", "2024-12-30"]


def test_a_zone_moves_instants_but_not_local_times():
    calendar = Calendar("day", zone=ZoneInfo("Asia/Tokyo"))
    written = ["2024-03-05T20:00:00Z", 1709668800, "2024-03-05 20:00"]
    assert list(map(calendar.period, written)) == ["2024-03-06", "2024-03-06", "2024-03-05"]
