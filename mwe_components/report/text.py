"""Making a corpus's text fit for a figure, a terminal, a file name or the page."""

import json
import re
import unicodedata
from collections.abc import Iterable
from itertools import accumulate
from typing import Any

# Controls, direction overrides, and what XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_DEVICES = {"con", "prn", "aux", "nul", *(f"{p}{n}" for p in ("com", "lpt") for n in range(10))}


def printable(text: str) -> str:
    """Put text on one line, with a mark in place of each control character."""
    return _UNPRINTABLE.sub("\ufffd", re.sub(r"\s+", " ", text))


def shortened(text: str, most: int) -> str:
    """Cut text to this many characters, and show that it was cut."""
    return text if len(text) <= most else text[: most - 1] + "…"


def counted(number: int, noun: str) -> str:
    """Write a number with its noun."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def file_stems(expressions: Iterable[str]) -> list[str]:
    """Give each expression a name of its own that is safe on every file system."""
    stems, taken = [], set(_DEVICES)
    for expression in expressions:
        letters = unicodedata.normalize("NFKC", expression).lower()
        kept = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in letters)
        stem = base = "-".join(kept[:50].split()) or "expression"
        number = 1
        while stem.casefold() in taken:
            number += 1
            stem = f"{base}-{number}"
        taken.add(stem.casefold())
        stems.append(stem)
    return stems


def to_json(value: Any) -> str:
    """Write compact JSON that cannot end the script element around it."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return text.replace("<", "\\u003c")


def json_size(value: Any) -> int:
    """Count the bytes that a value takes on the page."""
    return len(to_json(value).encode(errors="replace"))


def count_fitting(items: Iterable[Any], room: int) -> int:
    """Count the first items that fit in `room` bytes."""
    return sum(size <= room for size in accumulate(map(json_size, items)))
