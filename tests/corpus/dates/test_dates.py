from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import pytest

import mwe_components as mwe
from mwe_components.corpus.dates.parsing import parse_date

SPELLINGS = {
    "1790": [1790, 1790.0, "1790.0", " 1790 ", "１７９０", "1790-00-00", np.int16(1790)],
    "0850": [850, "c. 850"],
    "1990": [
        "1990s",
        "1990's",
        "1990–1999",
        "1990 to 1995",
        "1990/91",
        "1,990",
        "1.99E+03",
        "1990s–2000s",
    ],
    "1850": ["1850–59", "1850-59", "1850-1859", "1850–9"],
    "1901": ["1901–05"],
    "1999": ["1999–00", "1999–02"],
    "1650": ["c. 1650", "ca.1650", "circa 1650", "[1650?]", "~1650", "c1650"],
    "1901-05": ["1901-05", "1901/5", "05/1901", "May 1901", pd.Period("1901-05")],
    "1790-01-08": ["January 8, 1790", "8 Jan. 1790", "Friday, January 8th, 1790", "08-Jan-1790"],
    "1990-01-31": [
        *["1990-01-31", "1990/1/31", "1990. 01. 31.", 19900131, 19900131.0, "19900131T101500Z"],
        *["1990-01-31T23:59:59.5-05:00", "1990-01-31 10:00", "Wed, 31 Jan 1990 23:00:00 -0800"],
        *["31.01.1990", "31/1/1990", "1/31/1990 9:05 PM", "Wed Jan 31 20:19:24 +0000 1990"],
        *[date(1990, 1, 31), datetime(1990, 1, 31, 9), np.datetime64("1990-01-31T10", "ns")],
    ],
    "1990-02-02": ["02/02/1990"],
    None: [None, "", " ", "n.d.", "N/A", "unknown", "?", float("nan"), pd.NaT, pd.NA],
}


@pytest.mark.parametrize("iso", SPELLINGS)
def test_spellings(iso):
    assert {repr(v): parse_date(v) for v in SPELLINGS[iso]} == {
        repr(v): iso for v in SPELLINGS[iso]
    }


@pytest.mark.parametrize(
    "written",
    [
        *["soon", "90", "1990.5", "1990-13", "1990-02-30", "1990-00-05", "31/31/1990", "9999"],
        *["1/31/90", "Jan 8", "8 Jan 90", "32874", "633744000", "199001", "19th century", True],
        *["1859–1850", "Jan 8 10:00", "mayor 1990", "2.000", "0001-01-01"],
    ],
)
def test_nothing_is_guessed(written):
    with pytest.raises(mwe.MweError, match=r"is not a date.*--date-format"):
        parse_date(written)


@pytest.mark.parametrize(
    ("written", "date_format", "iso"),
    [
        ("01/02/1990", "dmy", "1990-02-01"),
        ("01/02/1990", "mdy", "1990-01-02"),
        ("1/31/90", "%m/%d/%y", "1990-01-31"),
        ("199001", "%Y%m", "1990-01"),
        ("1990-01-31", "%Y%m", "1990-01-31"),
        (32904.5, "excel", "1990-01-31"),
        (633744000, "unix", "1990-01-31"),
        (-86_400_000, "unix-ms", "1969-12-31"),
    ],
)
def test_a_format_settles_it(written, date_format, iso):
    assert parse_date(written, date_format) == iso


@pytest.mark.parametrize(
    ("written", "dates"),
    [
        (["01/02/1990", "31/01/1990"], ["1990-02-01", "1990-01-31"]),
        (["01/02/1990", "01/31/1990"], ["1990-01-02", "1990-01-31"]),
        (["01.02.1990"], ["1990-02-01"]),
        (["01.02.1990", "01.31.1990"], ["1990-01-02", "1990-01-31"]),
        (["01/02/1990", "03/04/1991"], ["1990", "1991"]),
    ],
)
def test_clear_dates_show_the_order_of_the_others(jsonl, documents, written, dates):
    path = jsonl([{"date": each, "text": "a"} for each in written])
    assert [date for _, date, _ in documents(path)] == dates


def test_each_file_keeps_its_own_order(saved, documents):
    american = saved("us.csv", "date,text\n01/02/1990,a\n01/31/1990,a\n")
    british = saved("uk.csv", "date,text\n01/02/1990,a\n31/01/1990,a\n")
    assert [date for _, date, _ in documents([american, british])][::2] == [
        "1990-01-02",
        "1990-02-01",
    ]


def test_an_unknown_order_is_refused_only_where_it_matters(saved, tmp_path):
    near = saved("near.csv", "date,text\n01/02/1990,red tape\n03/04/1991,red tape\n")
    far = saved("far.csv", "date,text\n01/02/1950,red tape\n03/04/1991,red tape\n")
    message = r"\.csv, row 2: in '01/02/19.0', either number may be the month.*--date-format dmy"
    with pytest.raises(mwe.MweError, match=message):
        mwe.run(near, tmp_path / "out", targets=["red tape"])
    mwe.annotate(near, tmp_path / "store").check_dates("1y")
    store = mwe.annotate(far, tmp_path / "store")
    store.check_dates(None)
    with pytest.raises(mwe.MweError, match=message):
        store.check_dates("6m")


@pytest.mark.parametrize(
    ("written", "date_format"),
    [
        (["01/02/1990", "31/01/1990", "01/31/1990"], None),
        (["31.01.1990", "01/31/1991"], None),
        (["01/02/90", "31/01/1990"], "%m/%d/%y"),
    ],
)
def test_a_column_is_not_read_in_two_orders(jsonl, documents, written, date_format):
    with pytest.raises(mwe.MweError, match=r"line \d: .*31"):
        documents(jsonl([{"date": each, "text": "a"} for each in written]), date_format=date_format)


def test_a_pattern_settles_the_order_of_dates_with_full_years():
    assert parse_date("01/02/1990", "%m/%d/%y") == "1990-01-02"


def test_a_year_of_two_digits_is_never_in_the_future():
    today = date.today()
    later = today + timedelta(days=1 + ((today.month, today.day) == (2, 28)))
    assert parse_date(f"{today:%d.%m.%y}", "%d.%m.%y") == today.isoformat()
    assert parse_date(f"{later:%d.%m.%y}", "%d.%m.%y") == f"{later.year - 100}-{later:%m-%d}"


@pytest.mark.parametrize(
    ("lang", "written", "iso"),
    [
        ("de", "12. März 1998", "1998-03-12"),
        ("de", "Montag, 5. Okt. 1998", "1998-10-05"),
        ("de", "Dezember 1850", "1850-12"),
        ("de", "January 31, 1990", "1990-01-31"),
        ("fr", "1er août 1789", "1789-08-01"),
        ("es", "3 de enero de 1900", "1900-01-03"),
        ("ru", "12 марта 1917 г.", "1917-03-12"),
        ("hu", "1956. október 23.", "1956-10-23"),
        ("cs", "17. listopadu 1989", "1989-11-17"),
        ("hr", "17. listopada 1989.", "1989-10-17"),
    ],
)
def test_months_are_named_in_the_corpus_language(lang, written, iso):
    assert parse_date(written, lang=lang) == iso


@pytest.mark.parametrize("written", ["gestern", "12. März", "12. März 98", "Montag 1998"])
def test_a_date_in_words_needs_its_month_and_year(written):
    with pytest.raises(mwe.MweError, match="is not a date"):
        parse_date(written, lang="de")
