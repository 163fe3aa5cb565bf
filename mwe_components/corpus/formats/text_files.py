"""Reading plain text files, which are named and dated by their paths."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePath

from ...errors import MweError
from ...settings import CorpusSettings
from ..dates.parsing import AmbiguousDateError, parse_date
from ..files import limits
from ..files.cells import column_key
from ..files.opening import lines_of, open_text, uncompressed
from .rows import Entry, InputFile

# Reads a file, given the fields that its path supplies.
NamedReader = Callable[[Path, Mapping[str, str], CorpusSettings], Iterator[Entry]]

# The longest reading of each run of digits comes first. In 1990_01, 01 may be a serial number.
_NUMBER = re.compile(
    r"(?:\d{4}([-_./])\d\d\1\d\d|\d\d?([-_.])\d\d?\2\d{4}|\d{4}[-–]\d{4}"
    r"|\d{4}[-/](?:0[1-9]|1[0-2])|\d{3}0s|\d+)(?!\d)",
    re.ASCII,
)
_FIRST_YEAR = "1000"


def text_inputs(
    readers: Mapping[Path, NamedReader], roots: Sequence[str], settings: CorpusSettings
) -> Iterator[InputFile]:
    """Give each file an `id`, its `subfolder` if it has one, and a date.

    That is the `date`, or the one in its `name` or its `folder` if that is the date field.

    The id is the path, without its suffix, from the folder that holds all the roots.
    """
    if not (paths := list(readers)):
        return
    root = Path(os.path.commonpath(roots))
    names = [uncompressed(Path(os.path.relpath(path, root))).with_suffix("") for path in paths]
    if settings.metadata:
        found: list[list[str]] = [[] for _ in names]
        folders = found
    else:
        found = _dates_in([name.name for name in names])
        # The root dates its files only if it is nothing but a date, unlike "export-2024".
        above = [root.name] * _is_date(root.name)
        folders = _dates_in([PurePath(*above, name.parent).as_posix() for name in names])
    for path, name, own, outer in zip(paths, names, found, folders, strict=True):
        if not settings.date_field:
            _check_agreement(path, own, outer[-1:])
        by_name, by_folder = own[0] if own else "", outer[-1] if outer else ""
        date = by_folder if by_folder.startswith(by_name) else by_name  # the more precise
        dates = {"date": date, "name": by_name, "folder": by_folder}
        key = column_key(settings.date_field or "date")
        row = {"id": name.as_posix(), **({key: dates[key]} if key in dates else {})}
        row |= {"subfolder": name.parent.as_posix()} if name.parent.name else {}
        yield InputFile(str(path), "line", partial(readers[path], path, row, settings))


def read_text(path: Path, row: Mapping[str, str], settings: CorpusSettings) -> Iterator[Entry]:
    """Yield a file's text, or each of its lines."""
    with open_text(path, settings.encoding) as file:
        if not settings.by_line:
            text = file.read(limits.DOCUMENT_CHARACTERS + 1)
            if len(text) > limits.DOCUMENT_CHARACTERS:
                error = limits.too_large(str(path), limits.DOCUMENT_CHARACTERS)
                raise MweError(f"{error} To take each line as a document, use --by-line.")
            yield 0, row, text
            return
        for number, line in enumerate(lines_of(file, path, limits.DOCUMENT_CHARACTERS), 1):
            if not line.isspace():
                yield number, {**row, "id": f"{row['id']}:{number}"}, line.removesuffix("\n")


def _dates_in(names: Sequence[str]) -> list[list[str]]:
    """List the dates in each name, leaving out serial numbers.

    1850 in `doc1850` is a serial number if some name has no date in its place, as `doc850` has.
    """
    numbers = [[m[0].replace("_", "-") for m in _NUMBER.finditer(name)] for name in names]
    numbers = [[part for each in row for part in _unjoined(each)] for row in numbers]
    serial = {
        (len(row), place)
        for row in numbers
        for place, number in enumerate(row)
        if len(number) > 2 and not _is_date(number)
    }
    return [
        [
            number
            for place, number in enumerate(row)
            if _is_date(number) and not (number.isdecimal() and (len(row), place) in serial)
        ]
        for row in numbers
    ]


def _unjoined(number: str) -> list[str]:
    """Split digits that look like one date, but are not a valid one."""
    return [number] if _is_date(number) else re.split("[-–./]", number)


def _year(written: str) -> str:
    """Return the year of a date, or nothing if it is none."""
    with suppress(MweError):
        try:
            return (parse_date(written) or "")[:4]
        except AmbiguousDateError:
            return _year(written[-4:])
    return ""


def _is_date(written: str) -> bool:
    return _year(written) >= _FIRST_YEAR


def _check_agreement(path: Path, own: Sequence[str], outer: Sequence[str]) -> None:
    """Refuse a path with two dates, unless one is a folder for a decade or a range of years."""
    exact = [date for date in outer if not re.fullmatch(r"\d+s|\d{4}[-–]\d{4}", date)]
    if len({_year(date) for date in (*own, *exact)}) > 1:
        raise MweError(
            f"{path}: the date may be {' or '.join([*own, *exact])}. Choose with --date-field "
            "name (its first date) or --date-field folder, or list the dates in --metadata."
        )
