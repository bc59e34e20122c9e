"""Dates, times and numbers as people write them."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daywork.files.values import read_date, read_number, read_time, read_weekday

days = st.dates(date(2001, 1, 1), date(2060, 12, 31))


@given(
    days,
    st.sampled_from(
        [
            *("%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%Y-%m-%dT09:30:00Z", "%Y-%m-%d 00:00:00"),
            *(
                "%d.%m.%Y",
                "%d.%m.%y",
                "%d %B %Y",
                "%b %d, %Y",
                "%d-%b-%y",
                "%a %d %b %Y",
                "%a %Y-%m-%d",
            ),
        ]
    ),
)
def test_an_unambiguous_spelling_gives_the_date(day, spelling):
    assert read_date(day.strftime(spelling), None) == day


@given(days, st.sampled_from([("%d/%m/%Y", "dmy"), ("%m/%d/%Y", "mdy"), ("%a %d-%m-%Y", "dmy")]))
def test_a_date_in_digits_is_read_rightly_or_refused_and_never_guessed(day, style):
    text, order = day.strftime(style[0]), style[1]
    assert read_date(text, order) == day
    if day.day <= 12 and day.day != day.month:
        with pytest.raises(ValueError, match="day/month or month/day"):
            read_date(text, None)
    else:
        assert read_date(text, None) == day


@pytest.mark.parametrize(
    "text",
    [
        "Friday",
        "March 3",
        "3/4",
        "2027",
        "31/02/2027",
        "soon",
        "2027-13-01",
        "03 04 2027",
        "²",
        "27-03-04",
        "2027-03-04 (was 25/02/2027)",
        "2027-03-01 - 2027-03-05",
        "3-5 March 2027",
    ],
)
def test_what_is_not_one_whole_date_is_refused(text):
    with pytest.raises(ValueError, match=r"date|year|month"):
        read_date(text, None)


def test_a_spreadsheets_day_number_is_a_date():
    assert read_date("46447", None) == date(2027, 3, 1)


@given(st.times(), st.sampled_from(["%H:%M", "%H:%M:00", "%I:%M %p", "%I.%M%p", "%H%M", "%Hh%M"]))
def test_every_spelling_of_a_time_gives_its_minutes(time, spelling):
    assert read_time(time.strftime(spelling)) == time.hour * 60 + time.minute


def test_short_times():
    texts = ["9", "9am", "9 P.M.", "12am", "12pm", "noon", "24:00", "0.375"]
    assert [read_time(text) / 60 for text in texts] == [9, 9, 21, 0, 12, 12, 24, 9]


@pytest.mark.parametrize("text", ["25:00", "9:75", "13pm", "9.5", "morning"])
def test_what_is_no_time_is_refused(text):
    with pytest.raises(ValueError, match="not a time"):
        read_time(text)


def test_numbers_and_their_units():
    for text in "37,5", "37.5 h", "3.75E+01", "37.5 hrs", "37:30", "37:30:00":
        assert read_number(text, "hours") == 37.5
    for text in "3 days", "1,500", "nan", "37:75":
        with pytest.raises(ValueError, match=text):
            read_number(text, "hours")


def test_weekdays():
    assert [read_weekday(t) for t in ("Mon", "TUES", "Thurs.", "sundays", "S", "March")] == [
        *(0, 1, 3, 6),
        *(None, None),
    ]
