"""Result tables as CSV files that are safe to open in a spreadsheet."""

import codecs
import csv
import io
import re
from collections.abc import Collection, Iterable
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..corpus.files.headers import FORMULA, unguard
from ..errors import MweError
from ..parallel.workers import in_threads

_BATCH = 15_000
# Columns whose cells may all look like numbers or dates.
TEXT_COLUMNS = [
    "expression",
    "pattern",
    "id",
    "date",
    "period",
    "usage",
    "words",
    "left",
    "match",
    "right",
    "onset",
    "onset_low",
    "onset_high",
    "established",
    "first",
    "last",
    "reason",
    "verdict",
    "trend",
    "idiomatic",
    "fragments",
    "rivals",
    "form",
    "construction",
    "variants",
    "variant_of",
    "replaces",
    "measure",
    "group",
    "groups",
    "groups_reason",
]


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write UTF-8 with the byte order mark by which Excel recognises it."""
    parts = (table.iloc[start : start + _BATCH] for start in range(0, max(len(table), 1), _BATCH))
    with path.open("wb") as file:
        write_csv_parts(parts, file)


def write_csv_parts(parts: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    """Write the parts of a table, of which there is at least one, under one header."""
    first = next(parts := iter(parts))
    header = io.StringIO()  # a user's field may have any name
    csv.writer(header).writerow(re.sub(f"^{FORMULA}", r"'\1", name) for name in first.columns)
    file.write(codecs.BOM_UTF8 + header.getvalue().removesuffix("\r\n").encode() + b"\n")
    arrow = (pa.Table.from_pandas(part, preserve_index=False) for part in chain([first], parts))
    file.writelines(in_threads(_rows, arrow))


def read_csv(
    path: Path, columns: Collection[str] | None = None, fields: Collection[str] = ()
) -> pd.DataFrame:
    """Read a table that `write_csv` wrote. Dates, ids, names and these `fields` stay text."""
    types = dict.fromkeys(
        [*TEXT_COLUMNS, *fields, *(f"'{name}" for name in fields)], pa.large_string()
    )
    options = pyarrow.csv.ConvertOptions(
        column_types=types, null_values=[""], include_columns=list(columns or ())
    )
    multiline = pyarrow.csv.ParseOptions(newlines_in_values=True)
    try:
        arrow = pyarrow.csv.read_csv(path, parse_options=multiline, convert_options=options)
    except (OSError, pa.ArrowException) as error:
        cause = "there is no such file" if isinstance(error, FileNotFoundError) else error
        raise MweError(f"{path}: {' '.join(str(cause).split())}.") from error
    cells = [_replace(column, f"^'{FORMULA}", r"\1") for column in arrow.columns]
    return pa.table(cells, list(map(unguard, arrow.column_names))).to_pandas()


def _replace(column: pa.ChunkedArray, pattern: str, replacement: str) -> pa.ChunkedArray:
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        return pc.replace_substring_regex(column, pattern, replacement)
    return column


def _rows(table: pa.Table) -> pa.Buffer:
    cells = [_replace(column, f"^{FORMULA}", r"'\1") for column in table.columns]
    rows, options = pa.BufferOutputStream(), pyarrow.csv.WriteOptions(include_header=False)
    pyarrow.csv.write_csv(pa.table(cells, table.column_names), rows, options)
    return rows.getvalue()
