"""The cells of delimited text files and of workbooks, as text."""

import csv
import re
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime, time
from itertools import chain
from math import isnan
from pathlib import Path
from typing import IO, Any

from lxml import etree
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from ...errors import MweError
from . import limits
from .opening import format_of, lines_of, open_bytes, open_text

Row = tuple[int, list[str]]
Merged = dict[str, list[tuple[tuple[int, int], tuple[int, int]]]]

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")

_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_SEPARATORS = ",;\t|"
_HEAD_CHARACTERS = 4_000_000
_SAMPLE_LINES = 50
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.\s])\d{3}(?:\1\d{3})*")
_FENCE = re.compile(r"```+ *\S* *")
_QUOTED_CELL = re.compile(r'(?<![^\t\r\n])"[^"]*+(?:""[^"]*+)*+(?:" *(?![^\t\r\n])|\Z)')


def read_sheets(
    path: Path, encoding: str | None = None, names: Collection[str] = ()
) -> Iterator[tuple[str, Iterator[Row]]]:
    """Yield the name and numbered rows of each visible sheet. A text file is one nameless sheet.

    `names` are columns that a header would have. That line shows the separator best.
    """
    if format_of(path) not in WORKBOOKS:
        yield "", _delimited(path, encoding, names)
        return
    try:
        with open_bytes(path) as file:
            _check_size(path, file)
            book = CalamineWorkbook.from_filelike(file)
            merged = _merged_in_ods(file) if format_of(path) == ".ods" else None
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                rows = _cells(book, about.name, merged)
                yield about.name, enumerate((list(map(cell_text, row)) for row in rows), 1)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise MweError(f"{path}: cannot read the workbook: {error}.") from error


def cell_text(value: object) -> str:
    """Spell a typed cell as a person would: 1790.0 is 1790, and midnight is just the day."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else "" if isnan(value) else str(value)
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)


def whole_number(value: object) -> int | None:
    """Read a count as a spreadsheet may show it: 1234.0, 1.234E+03, 1,234 or 1 234."""
    text = str(value).strip()
    if _GROUPED.fullmatch(text):
        if re.fullmatch(r"\d+\.000", text):  # one, or a thousand
            return None
        text = re.sub(r"\D", "", text)
    try:
        number = float(text)
    except ValueError:
        return None
    return int(number) if 0 <= number < 2**53 and number.is_integer() else None


def _check_size(path: Path, file: IO[bytes]) -> None:
    if zipfile.is_zipfile(file):
        unpacked = sum(member.file_size for member in zipfile.ZipFile(file).infolist())
        if unpacked > limits.UNPACKED_BYTES:
            raise limits.too_large(f"{path}, decompressed,", limits.UNPACKED_BYTES, "bytes")
    file.seek(0)


def _cells(book: CalamineWorkbook, name: str, merged: Merged | None) -> list[list[Any]]:
    """Read a sheet. A cell that is merged down several rows, as a year may be, is in each."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=merged is None)
    rows = sheet.to_python(skip_empty_area=False)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges if merged is None else merged[name]:
        for row in rows[top + 1 : bottom + 1]:
            row[column : column + 1] = rows[top][column : column + 1]
    return rows


def _merged_in_ods(file: IO[bytes]) -> Merged:
    """List each sheet's merged cells by their corners, which calamine does not do for ODS."""
    merged: Merged = defaultdict(list)
    content = zipfile.ZipFile(file).read("content.xml")
    if b"number-rows-spanned" not in content:
        return merged

    def count(element: Any, name: str) -> int:
        return int(element.get(f"{_ODS}number-{name}", 1))

    for table in etree.fromstring(content, etree.XMLParser(huge_tree=True)).iter(f"{_ODS}table"):
        top = 0
        for row in table.iter(f"{_ODS}table-row"):
            left = 0
            for cell in row:
                if (height := count(cell, "rows-spanned")) > 1:
                    merged[table.get(f"{_ODS}name")].append(((top, left), (top + height - 1, left)))
                left += count(cell, "columns-repeated")
            top += count(row, "rows-repeated")
    return merged


def _delimited(path: Path, encoding: str | None, names: Collection[str]) -> Iterator[Row]:
    csv.field_size_limit(limits.DOCUMENT_CHARACTERS)
    with open_text(path, encoding, newline="") as file:
        lines = lines_of(file, path)
        head = _head(lines)
        header = next((line for line in head[:_SAMPLE_LINES] if _has_cell(line, names)), None)
        if head and (declared := re.fullmatch(r'"?sep=(.)"?\s*', head[0])):  # a hint to Excel
            separator, head[0] = declared[1], "\n"
        elif header or format_of(path) == ".csv":
            sample = header or "".join(line[:1000] for line in head[:_SAMPLE_LINES])
            separator = _separator(sample, names)
        else:
            separator = "\t"
        bare = _has_bare_quotes(head, header, separator)
        reader = csv.reader(
            chain(head, lines),
            delimiter=separator,
            quoting=csv.QUOTE_NONE if bare else csv.QUOTE_MINIMAL,
            skipinitialspace=header is None or f"{separator} " in header,
            strict=True,
        )
        number = 0
        try:
            for number, cells in enumerate(reader, 1):
                # What is copied from a chat or a README may come with its code fence.
                yield number, [] if len(cells) == 1 and _FENCE.fullmatch(cells[0]) else cells
        except csv.Error as error:
            if "limit" in str(error):
                what = f"{path}, row {number + 1}: a cell"
                raise limits.too_large(what, limits.DOCUMENT_CHARACTERS) from error
            raise MweError(
                f"{path}, row {number + 1}: a quoted cell does not end properly ({error}). "
                "Double each quotation mark inside a cell."
            ) from error


def _has_bare_quotes(head: list[str], header: str | None, separator: str) -> bool:
    """Tell whether quotation marks are plain text, as in a script's or a concordancer's export.

    A spreadsheet quotes whole cells. Those may hold line breaks, but then their first and last
    lines do not both have the header's number of cells.
    """
    if separator != "\t":
        return False
    if '"' in _QUOTED_CELL.sub("", "".join(head)):
        return True
    unclosed = [line for line in head if any(cell.count('"') % 2 for cell in line.split("\t"))]
    tabs = (header or "").count("\t")
    return tabs > 0 and {line.count("\t") for line in unclosed} == {tabs}


def _head(lines: Iterator[str]) -> list[str]:
    head, size = [], 0
    while size < _HEAD_CHARACTERS and (line := next(lines, "")):
        head.append(line)
        size += len(line)
    return head


def _has_cell(line: str, names: Collection[str], separators: str = _SEPARATORS) -> bool:
    return any(column_key(cell) in names for cell in re.split(f"[{separators}]", line[:10_000]))


def _separator(sample: str, names: Collection[str]) -> str:
    """Recognise the separator. A single column has none, and a tab then splits nothing."""
    fitting = [s for s in _SEPARATORS if s in sample and _has_cell(sample, names, s)]
    if len(fitting) == 1:  # only this one sets off a column that is wanted
        return fitting[0]
    from clevercsv import Detector  # slow to import, and most runs read no table

    dialect = Detector().detect(sample.replace("\0", ""), delimiters=list(_SEPARATORS))
    return (dialect and dialect.delimiter) or "\t"


def column_key(name: object) -> str:
    """Return the form under which column names match: `Doc ID` is `doc_id`."""
    return re.sub(r"[\s_-]+", "_", str(name).strip().strip('"').strip().lower())
