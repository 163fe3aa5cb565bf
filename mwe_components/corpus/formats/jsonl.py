"""Reading JSON Lines, or a JSON file with one such object or an array of them."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...errors import MweError
from ...settings import CorpusSettings
from ..files import limits
from ..files.opening import lines_of, open_text
from .rows import Entry, flattened

_decode = json.JSONDecoder().raw_decode  # for short lines, twice as quick as `json.loads`


def read_json(path: Path, settings: CorpusSettings) -> Iterator[Entry]:
    """Yield the object on each line that is not blank, or each item of an array."""
    with open_text(path, settings.encoding) as file:
        started = False
        for number, line in enumerate(lines_of(file, path), 1):
            if line.isspace():
                continue
            if not started and (line.lstrip()[0] == "[" or line.strip() == "{"):
                rest = file.read(limits.RECORD_CHARACTERS)
                if file.read(1):
                    raise limits.too_large(f"{path}: the array", limits.RECORD_CHARACTERS)
                value = _load(line + rest, path, number)
                for item, row in enumerate(value if isinstance(value, list) else [value], 1):
                    yield _entry(row, path, f"{number}, item {item}")
                return
            started = True
            yield _entry(_load(line, path, number), path, number)


def _load(text: str, path: Path, line: int) -> Any:
    try:
        value, end = _decode(text, len(text) - len(text.lstrip()))
        if text[end:].strip():
            raise json.JSONDecodeError("Extra data", text, end)
        return value
    except json.JSONDecodeError as error:
        line += text.rstrip().count("\n", 0, error.pos)
        cause = f"{error.msg}: column {error.colno}"
    except (ValueError, RecursionError):
        cause = "a number is too long, or nesting too deep"
    raise MweError(f"{path}, line {line}: not valid JSON ({cause}). Give each object one line.")


def _entry(row: object, path: Path, place: int | str) -> Entry:
    if not isinstance(row, dict):
        raise MweError(
            f'{path}, line {place}: expected an object such as {{"date": "1990", "text": "..."}}.'
        )
    return place, flattened(row), None
