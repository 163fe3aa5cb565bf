"""Result tables as CSV files that are safe to open in a spreadsheet."""

import codecs
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

# What a spreadsheet would take for a formula, also behind apostrophes, so that reading can undo it.
_FORMULA = r"^('*[=+\-@\t\r])"
_BOM = codecs.BOM_UTF8


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write UTF-8 with the byte order mark by which Excel recognises it."""
    arrow = pa.Table.from_pandas(table, preserve_index=False)
    cells = pa.table([_cells(column) for column in arrow.columns], arrow.column_names)
    with path.open("wb") as file:
        file.write(_BOM + ",".join(table.columns).encode() + b"\n")
        pyarrow.csv.write_csv(cells, file, pyarrow.csv.WriteOptions(include_header=False))


def _cells(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        return pc.replace_substring_regex(column, _FORMULA, r"'\1")
    return column
