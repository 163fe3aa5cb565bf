"""Dates, as ISO strings that are only as precise as their source."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Any

import dateutil.parser

from ...errors import MweError
from ..files.cells import whole_number

_YEARS = range(100, 2101)  # others, such as 0001 and 9999, stand in for a missing date
_LONGEST = 80
_UNDATED = re.compile(r"|[-–—?]+|n[./]? ?[ad]\.?|s\.d\.|#n/a|na[nt]|<na>|none|null|unknown|undated")
_TIME = re.compile(r"(?<=[0-9.])(?:T|,? +)[0-9]{1,2}:[0-9]{2}[-+:.,/ \w\[\]]*(?<! [0-9]{4})$")
_ROUGHLY = re.compile(r"^\[?(?:(?:circa|about|approx|ca|c)\.? ?|~ ?)?| ?\??\]?$")
_YEAR = re.compile(r"([0-9]{3,4})(?:(?<=0)['’]?s)?")
_RANGE = re.compile(r"([0-9]{3,4})s? ?([-–—/]|to) ?([0-9]{1,4})s?")
_YEAR_FIRST = re.compile(r"([0-9]{3,4})([-–/.]) ?([0-9]{1,2})(?:\2 ?([0-9]{1,2}))?\.?")
_COMPACT = re.compile(r"([0-9]{4})([0-9]{2})([0-9]{2})(?:t?[0-9]{6}(?:z|[-+][0-9]{4})?)?")
_YEAR_LAST = re.compile(r"(?:([0-9]{1,2})[-–/.] ?)?([0-9]{1,2})[-–/.] ?([0-9]{4})")
_DAY_AND_MONTH = re.compile(r"\W*(\d\d?)[-–/.] ?(\d\d?)[-–/.] ?\d\d")
_COUNTED = {
    "excel": (datetime(1899, 12, 30), timedelta(days=1)),
    "unix": (datetime(1970, 1, 1), timedelta(seconds=1)),
    "unix-ms": (datetime(1970, 1, 1), timedelta(milliseconds=1)),
}


class AmbiguousDateError(MweError):
    """A date such as 01/02/1990, of which only the year is certain."""


def parse_date(
    value: object, date_format: str | None = None, lang: str | None = None
) -> str | None:
    """Return `1790`, `2020-03` or `1990-01-31`, or None for a value that says there is no date.

    A decade or a range of years gives its first year, and a timestamp its day as written.
    `date_format` settles the values that fit it. Others must be clear in themselves. Months
    may be named in English or in `lang`.
    """
    if value is None:
        return None
    text = str(value)
    if ":" in text and "%" not in (date_format or ""):
        text = _TIME.sub("", text[: _LONGEST + 1])  # so that the cache holds days, not instants
    return _parse(text, date_format, lang)


def order_shown(value: object) -> str | None:
    """Return `dmy` or `mdy` for a date that can be read in that order only."""
    match = _DAY_AND_MONTH.match(value) if type(value) is str and not value[:3].isdigit() else None
    if match is None or (int(match[1]) > 12) == (int(match[2]) > 12):
        return None
    return "dmy" if int(match[1]) > 12 else "mdy"


@lru_cache(1 << 16)
def _parse(written: str, date_format: str | None, lang: str | None) -> str | None:
    written = " ".join(written.split())
    text = unicodedata.normalize("NFKC", written[:_LONGEST]).lower()
    if _UNDATED.fullmatch(text):
        return None
    try:
        found = None
        if len(written) <= _LONGEST:
            text = _ROUGHLY.sub("", text)
            found = _formatted(written, date_format) or _numeric(text, _order_of(date_format))
            found = found or _in_language(written, lang) or _in_english(text)
        if found and int(found[:4]) in _YEARS:
            return found
    except AmbiguousDateError:
        raise
    except (ValueError, ArithmeticError, re.error):
        pass
    formats = "excel, unix or unix-ms" if text.replace(".", "").isdecimal() else "%m/%d/%y or so"
    raise MweError(
        f"{written!r:.60} is not a date such as 1990, 1990-01-31 or 31 January 1990"
        + (f", nor one in the format {date_format}" if date_format else "")
        + f". Say how to read it with --date-format {formats}, or use --date-field none"
    )


def _iso(year: str | int, month: str | int | None = None, day: str | int | None = None) -> str:
    """Check and spell a date. Catalogues write an unknown month or day as 00."""
    month, day = int(month or 0), int(day or 0)
    full = date(int(year), month if day else month or 1, day or 1).isoformat()
    return full[: 10 if day else 7 if month else 4]


def _formatted(text: str, date_format: str | None) -> str | None:
    with suppress(ValueError):
        if date_format in _COUNTED:
            origin, step = _COUNTED[date_format]
            return (origin + float(text) * step).date().isoformat()
        if date_format and "%" in date_format:
            length = 10 if re.search("%[dj]", date_format) else 4
            length = max(length, 7 if re.search("%[mbB]", date_format) else 4)
            day = datetime.strptime(text, date_format).date()
            if "%y" in date_format and day > date.today():
                day = day.replace(year=day.year - 100)
            return day.isoformat()[:length]
    return None


def _order_of(date_format: str | None) -> str | None:
    """Return `dmy` or `mdy` if a format says that, so that dates which do not fit it follow it."""
    if date_format and re.match(r"%[dm].{0,2}%[dm]", date_format):
        return "dmy" if date_format.startswith("%d") else "mdy"
    return date_format


def _numeric(text: str, order: str | None) -> str | None:
    if not text.isdecimal() and (number := whole_number(text)):
        text = str(number)
    if match := _YEAR.fullmatch(text):
        return _iso(match[1])
    if (match := _RANGE.fullmatch(text)) and _is_range(*match.groups()):
        return _iso(match[1])
    if (match := _YEAR_FIRST.fullmatch(text)) and not re.fullmatch(r"\d+\.\d+", text):  # a fraction
        return _iso(match[1], match[3], match[4])
    if match := _COMPACT.fullmatch(text):
        return _iso(*match.groups())
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = match.groups()
        if first is None:
            return _iso(year, second)
        if order not in ("dmy", "mdy"):
            order = "mdy" if int(second) > 12 else "dmy"
            if int(first) != int(second) and int(first) <= 12 and order == "dmy":
                _iso(year, second, first)
                raise AmbiguousDateError(
                    f"in {text!r}, either number may be the month. "
                    "Settle it with --date-format dmy or --date-format mdy"
                )
        return _iso(year, first, second) if order == "mdy" else _iso(year, second, first)
    return None


def _is_range(first: str, joint: str, last: str) -> bool:
    """Tell `1850-59` and `1901–05` from the month `1901-05` and the mistake `1990-13`."""
    if joint in "-/" and len(last) <= 2 and int(last) <= 12:
        return False
    years = int(first[: -len(last)] + last) - int(first)
    return years >= 0 or (len(last) == 2 and years + 100 <= 10)


def _in_language(text: str, lang: str | None) -> str | None:
    """Read a date that names its month in another language. Its year must be written in full."""
    if lang in (None, "en") or not re.search(r"[^\W\d]", text):
        return None
    from dateparser.date import DateDataParser  # slow to import

    rules: Any = {"PARSERS": ["absolute-time"], "REQUIRE_PARTS": ["month", "year"]}
    with suppress(ValueError):  # the library does not know the language
        found = DateDataParser([lang], settings=rules).get_date_data(text)
        if (day := found.date_obj) and re.search(rf"(?<![0-9]){day.year}(?![0-9])", text):
            return _iso(day.year, day.month, day.day if found.period == "day" else None)
    return None


def _in_english(text: str) -> str | None:
    """Parse a date with two different defaults. The fields that then differ were absent."""
    if not re.search("jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", text):
        return None
    one, other = (
        dateutil.parser.parse(text.upper(), default=default, ignoretz=True)
        for default in (datetime(4, 1, 1), datetime(8, 3, 20))
    )
    if one.month != other.month or not re.search(rf"(?<![0-9]){one.year:03}(?![0-9])", text):
        return None
    return _iso(one.year, one.month, one.day if one.day == other.day else None)
