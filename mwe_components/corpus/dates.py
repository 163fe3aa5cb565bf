"""Dates, as ISO strings that are only as precise as their source."""

import re
from datetime import date
from functools import lru_cache

from ..errors import MweError

_ISO = re.compile(r"([0-9]{3,4})(?:\.0+|-([0-9]{2})(?:-([0-9]{2})(?:[T ][0-9]{2}:.*)?)?)?")


def parse_date(value: object) -> str | None:
    """Return `1790`, `2020-03` or `1990-01-31`, or None for an empty value."""
    return None if value is None else _parse(str(value).strip())


@lru_cache(1 << 16)
def _parse(text: str) -> str | None:
    if not text:
        return None
    match = _ISO.fullmatch(text)
    if match is None:
        raise MweError(f"{text!r} is not a date such as 1990, 1990-01 or 1990-01-31")
    year, month, day = match.groups()
    try:
        full = date(int(year), int(month or 1), int(day or 1)).isoformat()
    except ValueError as error:
        raise MweError(f"{text!r} is not a date: {error}") from None
    return full[: 10 if day else 7 if month else 4]
