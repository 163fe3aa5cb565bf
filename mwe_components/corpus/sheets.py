"""The cells of delimited text files and of workbooks, as text."""

import csv
import re
from collections.abc import Collection, Iterator
from datetime import datetime, time
from itertools import chain
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from ..errors import MweError
from .files import format_of, open_bytes, open_text

Row = tuple[int, list[str]]

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
LONGEST_CELL = 1 << 30

_SEPARATORS = ",;\t|"
_SAMPLE_CHARACTERS = 1 << 20
_SAMPLE_LINES = 50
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
            book = CalamineWorkbook.from_filelike(file)
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                rows = book.get_sheet_by_name(about.name).to_python(skip_empty_area=False)
                yield about.name, enumerate((list(map(cell_text, row)) for row in rows), 1)
    except CalamineError as error:
        raise MweError(f"{path}: cannot read the workbook: {error}.") from error


def cell_text(value: object) -> str:
    """Spell a typed cell as a person would: 1790.0 is 1790, and midnight is just the day."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)


def _delimited(path: Path, encoding: str | None, names: Collection[str]) -> Iterator[Row]:
    csv.field_size_limit(LONGEST_CELL)
    with open_text(path, encoding, newline="") as file:
        head = file.readlines(_SAMPLE_CHARACTERS)
        header = next((line for line in head[:_SAMPLE_LINES] if _has_cell(line, names)), None)
        if head and (declared := re.fullmatch(r'"?sep=(.)"?\s*', head[0])):  # a hint to Excel
            separator, head[0] = declared[1], "\n"
        elif header or format_of(path) == ".csv":
            separator = _separator(header or "".join(line[:1000] for line in head[:_SAMPLE_LINES]))
        else:
            separator = "\t"
        # Spreadsheets quote cells. Scripts that join cells with tabs leave quotation marks bare.
        bare = separator == "\t" and '"' in _QUOTED_CELL.sub("", "".join(head))
        reader = csv.reader(
            chain(head, file),
            delimiter=separator,
            quoting=csv.QUOTE_NONE if bare else csv.QUOTE_MINIMAL,
            skipinitialspace=header is None or f"{separator} " in header,
            strict=True,
        )
        number = 0
        try:
            for number, cells in enumerate(reader, 1):
                yield number, cells
        except csv.Error as error:
            raise MweError(
                f"{path}, row {number + 1}: a quoted cell does not end properly ({error}). "
                "Double each quotation mark inside a cell."
            ) from error


def _has_cell(line: str, names: Collection[str]) -> bool:
    return any(column_key(cell) in names for cell in re.split(f"[{_SEPARATORS}]", line[:10_000]))


def _separator(sample: str) -> str:
    """Recognise the separator. A single column has none, and a tab then splits nothing."""
    from clevercsv import Detector  # slow to import, and most runs read no table

    dialect = Detector().detect(sample, delimiters=list(_SEPARATORS))
    return (dialect and dialect.delimiter) or "\t"


def column_key(name: object) -> str:
    """Return the form under which column names match: `Doc ID` is `doc_id`."""
    return re.sub(r"[\s_-]+", "_", str(name).strip().strip('"').strip().lower())
