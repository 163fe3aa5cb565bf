"""Building and reading sparse tables of counts."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csc_array, csr_array

from . import Ints


def cross_count(rows: Ints, columns: Ints, weights: ArrayLike, shape: tuple[int, int]) -> csr_array:
    """Add up the weights by row and column. An entry in a negative row or column is left out."""
    entries = [rows, columns, np.broadcast_to(weights, len(rows))]
    if min(rows.min(initial=0), columns.min(initial=0)) < 0:
        kept = np.flatnonzero((rows >= 0) & (columns >= 0))
        entries = [each[kept] for each in entries]
    cells = entries[0].astype(np.int32, copy=False), entries[1].astype(np.int32, copy=False)
    return csr_array((entries[2], cells), shape)


def cells_of(table: csr_array, rows: Ints, columns: Ints) -> NDArray[Any]:
    """Return `table[rows, columns]` as a dense array, also when there are none."""
    if not len(rows):
        return np.empty(0, table.dtype)
    # SciPy scans whole rows for a few cells, and searches them only for a tenth of the table.
    keys = cell_rows(table).astype(np.int64) * table.shape[1] + table.indices
    wanted = rows.astype(np.int64) * table.shape[1] + columns
    places = keys.searchsorted(wanted).clip(max=len(keys) - 1)
    return np.where(keys[places] == wanted, table.data[places], 0)


def cell_rows(table: csr_array) -> Ints:
    """Return the row of each stored cell."""
    return np.repeat(np.arange(table.shape[0], dtype=np.int32), np.diff(table.indptr))


def row_maxima(table: csr_array, values: NDArray[Any]) -> NDArray[Any]:
    """Return each row's largest value, and at least 0, given a value for each stored cell."""
    maxima = np.zeros(table.shape[0], values.dtype)
    np.maximum.at(maxima, cell_rows(table), values)
    return maxima


def summing(groups: Ints, count: int) -> csc_array:
    """Return a matrix that, multiplied by a table, sums the table's rows by their group."""
    columns = np.ones(len(groups)), groups, np.arange(len(groups) + 1)
    return csc_array(columns, (count, len(groups)))
