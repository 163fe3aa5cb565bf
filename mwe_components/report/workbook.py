"""All tables as one Excel workbook.

XlsxWriter lays out the sheets. Their rows are made a column at a time and spliced in, because
ten million cells, one call each, would take longer than the whole analysis.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from ..parallel.workers import in_threads

MOST_ROWS = 1_048_575  # Excel's limit, less the header
_LONGEST_CELL = 32_767 // 2  # Excel counts some characters twice
_BATCH = 5_000
_WIDTHS = {"expression": 28, "id": 22, "left": 70, "match": 22, "right": 70, "words": 70}
_WIDTHS |= {"rivals": 50, "fragments": 40, "form": 28, "variants": 40, "replaces": 28, "note": 140}
_ESCAPES = [
    ("&", "&amp;"),
    ("<", "&lt;"),
    (">", "&gt;"),
    (r"\r", "&#13;"),
    (r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]", "\ufffd"),  # XML cannot hold these
    # Excel would decode _x0041_, whose last underscore may open another such escape.
    (r"_(x[0-9A-Fa-f]{4})", r"_x005F_\1"),
]
_END = b"</sheetData>"


def row_limit_notes(tables: Mapping[str, pd.DataFrame]) -> list[str]:
    """Say which tables do not fit in a sheet."""
    return [
        f"The sheet {name} has the first {MOST_ROWS:,} of {len(table):,} rows, which is Excel's "
        f"limit. {name}.csv has them all."
        for name, table in tables.items()
        if len(table) > MOST_ROWS
    ]


def write_workbook(tables: Mapping[str, pd.DataFrame], path: Path) -> None:
    """Write a sheet for each table, after a sheet of notes if any table had to be cut."""
    notes = row_limit_notes(tables)
    sheets = {"notes": pd.DataFrame({"note": notes})} if notes else {}
    sheets |= {name: table.head(MOST_ROWS) for name, table in tables.items()}
    parts = {f"xl/worksheets/sheet{n}.xml": table for n, table in enumerate(sheets.values(), 1)}
    with (
        ZipFile(_layout(sheets)) as layout,
        ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as book,
    ):
        for name in layout.namelist():
            content = layout.read(name)
            with book.open(name, "w") as part:
                part.writelines(_filled(content, parts[name]) if name in parts else [content])


def _layout(sheets: Mapping[str, pd.DataFrame]) -> BytesIO:
    """Make a workbook with only the headers."""
    file = BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True, "bg_color": "#EEF2F5", "bottom": 1})
        for name, table in sheets.items():
            sheet = book.add_worksheet(name)
            for place, column in enumerate(table.columns):
                sheet.write_string(0, place, column, bold)
                sheet.set_column(place, place, _WIDTHS.get(column, max(len(column) + 4, 12)))
            sheet.freeze_panes(1, 1)
            sheet.autofilter(0, 0, len(table), len(table.columns) - 1)
    return file


def _filled(sheet: bytes, table: pd.DataFrame) -> Iterator[bytes]:
    head, tail = sheet.split(_END)
    before, _, rest = head.partition(b'<dimension ref="')
    corner = xl_rowcol_to_cell(len(table), len(table.columns) - 1)
    yield before + f'<dimension ref="A1:{corner}'.encode() + rest[rest.index(b'"') :]
    yield from in_threads(partial(_rows, table), range(0, len(table), _BATCH))
    yield _END + tail


def _rows(table: pd.DataFrame, start: int) -> bytes:
    batch = pa.Table.from_pandas(table.iloc[start : start + _BATCH], preserve_index=False)
    numbers = pa.array(range(start + 2, start + 2 + len(batch))).cast(pa.string())
    rows = _joined(['<row r="', numbers, '">', *map(_cells, batch.columns), "</row>"])
    return b"".join(rows.cast(pa.binary()).to_pylist())


def _cells(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Write each value as a number, a truth value or literal text, and so never as a formula."""
    if pa.types.is_boolean(column.type):
        parts = ['<c t="b"><v>', column.cast(pa.int8()).cast(pa.string()), "</v></c>"]
    elif pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        finite = pc.if_else(pc.is_finite(column), column, None)
        parts = ["<c><v>", finite.cast(pa.string()), "</v></c>"]
    else:
        text = pc.utf8_slice_codeunits(column.cast(pa.string()), 0, _LONGEST_CELL)
        for pattern, replacement in _ESCAPES:
            text = pc.replace_substring_regex(text, pattern, replacement)
        text = pc.if_else(pc.equal(text, ""), None, text)
        parts = ['<c t="inlineStr"><is><t xml:space="preserve">', text, "</t></is></c>"]
    return _joined(parts).fill_null("<c/>")


def _joined(parts: Sequence[str | pa.ChunkedArray]) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(*parts, "")
