"""Reading the rows of spreadsheets, Parquet files and DataFrames."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, product
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from ...errors import MweError
from ...settings import CorpusSettings
from ..files.cells import column_key
from ..files.headers import TITLE_ROWS, find_tables
from ..files.opening import open_bytes, open_text
from .rows import CONCORDANCE, USAGE_GRAPH, Cells, Entry, flattened

_BATCH_ROWS = 1000
_HEADER_CHARACTERS = 10_000


def read_spreadsheet(path: Path, settings: CorpusSettings) -> Iterator[Entry]:
    """Yield the rows of a corpus or a concordance in a CSV or TSV file or a workbook."""
    advice = " Name the text's column with --text-field, or give a table of dates as --metadata."
    layouts = _layouts(settings)
    return table_entries(
        path, layouts, advice, settings.encoding, settings.header_row, settings.sheet
    )


def is_table(path: Path, settings: CorpusSettings) -> bool:
    """Tell whether a `.txt` file has a corpus's header, as when Excel saves a sheet as text."""
    with open_text(path, settings.encoding) as file:
        lines = file.read(_HEADER_CHARACTERS).split("\n")[:TITLE_ROWS]
    rows = [set(map(column_key, line.split("\t"))) for line in lines if "\t" in line]
    rows.append(set(map(column_key, re.split("[,;]", lines[0]))))
    # A word on a line of prose that is indented with a tab is no header.
    headers = [row for row in rows if len(row - {""}) > 1]
    return any({*map(column_key, each)} <= row for row in headers for each in _layouts(settings))


def _layouts(settings: CorpusSettings) -> list[Sequence[str]]:
    return [[settings.text_field], *product(*CONCORDANCE), USAGE_GRAPH]


def table_entries(
    path: Path,
    layouts: Sequence[Collection[str]],
    advice: str,
    encoding: str | None,
    header_row: int | None = None,
    sheet: str | None = None,
) -> Iterator[Entry]:
    """Yield the rows of the one sheet that has such a header, or of those that are named."""
    tables = list(find_tables(path, layouts, encoding, header_row, advice))
    sheets = ", ".join(repr(table.sheet) for table in tables)
    if tables[0].sheet and sheet not in (None, "all"):
        tables = [table for table in tables if table.sheet.lower() == str(sheet).lower()]
    if len(tables) != 1 and sheet != "all":
        raise MweError(f"{path}: choose from the sheets {sheets} with --sheet NAME or --sheet all.")
    for table in tables:
        header = _distinct(table.header)
        for number, cells in table.rows:
            place = f"{number} of sheet {table.sheet!r}" if len(tables) > 1 else number
            yield place, Cells(zip(header, cells, strict=True)), None


def _distinct(header: Sequence[str]) -> list[str]:
    """Number the repeats of a heading."""
    counts = (header[: place + 1].count(name) for place, name in enumerate(header))
    return [
        f"{name} ({n})" if name and n > 1 else name for name, n in zip(header, counts, strict=True)
    ]


def read_parquet(path: Path, settings: CorpusSettings) -> Iterator[Entry]:
    """Yield the rows of a Parquet file."""
    from pyarrow.parquet import ParquetFile  # slow to import

    try:
        with open_bytes(path) as file:
            # Spark's timestamps, read as nanoseconds, would wrap around before 1677.
            parquet = ParquetFile(file, coerce_int96_timestamp_unit="us")
            yield from _arrow_entries(parquet.iter_batches(_BATCH_ROWS))
    except (pa.ArrowException, OverflowError) as error:
        raise MweError(
            f"{path}: cannot read it as Parquet: {' '.join(str(error).split())}"
        ) from error


def is_frame(source: object) -> bool:
    """Tell whether this is a table from pandas, or from Polars or another library with Arrow."""
    return isinstance(source, pd.DataFrame) or (
        hasattr(source, "__arrow_c_stream__") and hasattr(source, "columns")
    )


def read_frame(frame: Any) -> Iterator[Entry]:
    """Yield the rows of a DataFrame. An index with a name counts as a column."""
    if not isinstance(frame, pd.DataFrame):
        yield from _arrow_entries(pa.table(frame).to_batches(_BATCH_ROWS))
        return
    if levels := [name for name in frame.index.names if name and name not in frame.columns]:
        frame = frame.reset_index(levels)
    if frame.columns.has_duplicates:
        twice = frame.columns[frame.columns.duplicated()][0]
        raise MweError(f"The DataFrame has two columns named {twice!r}.")
    names = list(map(str, frame.columns))
    for start in range(0, len(frame), 10 * _BATCH_ROWS):
        batch = frame.iloc[start : start + 10 * _BATCH_ROWS].astype(object)
        rows = batch.to_numpy(object, copy=True, na_value=None).tolist()
        for number, cells in enumerate(rows, start + 1):
            yield number, flattened(dict(zip(names, cells, strict=True))), None


def _arrow_entries(batches: Iterable[pa.RecordBatch]) -> Iterator[Entry]:
    rows = chain.from_iterable(batch.to_pylist() for batch in batches)
    return ((number, flattened(row), None) for number, row in enumerate(rows, 1))
