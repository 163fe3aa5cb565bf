"""Views between Arrow's strings and NumPy's arrays."""

import numpy as np
import pyarrow as pa

from .arrays import Ints


def bytes_of(strings: pa.Array) -> tuple[Ints, Ints]:
    """Return the bytes of a large string array that is no slice, and each string's bounds."""
    _, offsets, data = strings.buffers()
    bounds = np.frombuffer(offsets, np.int64, len(strings) + 1)
    return np.frombuffer(data, np.uint8, bounds[-1]), bounds


def strings_of(data: Ints, bounds: Ints) -> pa.Array:
    """Invert `bytes_of`."""
    return pa.LargeStringArray.from_buffers(len(bounds) - 1, *map(pa.py_buffer, (bounds, data)))


def join_rows(values: Ints, bounds: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """Put these rows of a ragged array end to end. Also return their bounds there."""
    ragged = strings_of(values, bounds * values.itemsize).view(pa.large_binary())
    data, bounds = bytes_of(ragged.take(rows))
    return data.view(values.dtype), bounds // values.itemsize
