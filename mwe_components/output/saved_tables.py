"""Reading results back, which a spreadsheet may have changed in the meantime."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from ..arrays.arrow import bytes_of
from ..corpus.files.ownership import checksum, checksum_of
from ..errors import MweError
from .csv_files import TEXT_COLUMNS, read_csv

logger = logging.getLogger(__name__)

_OF_LINES = ("occurrences", "examples")


def describe_tables(tables: Mapping[str, pd.DataFrame], fields: Sequence[str]) -> dict[str, Any]:
    """Give each text column a checksum that does not depend on how its file is formatted."""
    wanted = {name: [*TEXT_COLUMNS, *(fields if name in _OF_LINES else ())] for name in tables}
    return {"columns": {name: _checksums(table, wanted[name]) for name, table in tables.items()}}


def read_saved(folder: Path, name: str, record: Mapping[str, Any]) -> pd.DataFrame:
    """Read a table. It may have gained columns, but its rows, dates and words must be as saved.

    Only the candidates, which have no dates, may be pruned.
    """
    path = folder / f"{name}.csv"
    fields = record.get("field_columns", ()) if name in _OF_LINES else ()
    if not path.is_file() or checksum(path) == record["checksums"].get(path.name):
        return read_csv(path, fields=fields)
    advice = "Restore it, or run the job again. Of the results, edit only the names in usages.csv."
    try:
        table = read_csv(path, fields=fields)
    except MweError as error:
        raise MweError(f"{path} was edited, and can no longer be read. {advice}") from error
    if name == "candidates" and "expression" in table:
        logger.warning(f"{path} was edited. The {len(table):,} rows that it has now are used.")
        return table
    saved = record.get("columns", {}).get(name, {"expression": None})
    found = _checksums(table, saved)
    if changed := [column for column in saved if found.get(column, "") != saved[column]]:
        what = "its rows" if "expression" in changed else f"its column {changed[0]}"
        raise MweError(f"{path} was edited, perhaps by a spreadsheet, in {what}. {advice}")
    return table


def _checksums(table: pd.DataFrame, columns: Iterable[str]) -> dict[str, str]:
    return {name: _checksum(table[name]) for name in columns if name in table}


def _checksum(column: pd.Series) -> str:
    cells = pa.chunked_array(pa.array(column.astype("string").fillna(""), pa.large_string()))
    return checksum_of(bytes_of(chunk)[0].tobytes() for chunk in cells.chunks)
