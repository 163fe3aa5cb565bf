"""Moving between Arrow's strings and NumPy's arrays."""

from collections.abc import Iterable
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from . import Bools, Ints, bounds_of


def bytes_of(strings: pa.Array) -> tuple[Ints, Ints]:
    """Return the bytes of a large string array that is no slice, and each string's bounds."""
    assert strings.offset == 0
    _, offsets, data = strings.buffers()
    bounds = np.frombuffer(offsets, np.int64, len(strings) + 1)
    return np.frombuffer(data, np.uint8, bounds[-1]), bounds


def strings_of(data: Ints, bounds: Ints) -> pa.Array:
    """Invert `bytes_of`."""
    return pa.LargeStringArray.from_buffers(len(bounds) - 1, *map(pa.py_buffer, (bounds, data)))


def join_rows(values: Ints, bounds: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """Concatenate these rows of a ragged array. Also return their bounds in the result.

    Arrow copies each row whole, as a string of bytes, which is quicker than indexing each value.
    """
    ragged = strings_of(values, bounds * values.itemsize).view(pa.large_binary())
    data, bounds = bytes_of(ragged.take(rows))
    return data.view(values.dtype), bounds // values.itemsize


def flags(array: pa.Array) -> Bools:
    """Convert Arrow's booleans."""
    return array.to_numpy(zero_copy_only=False)


def among(words: pa.Array, chosen: Iterable[str]) -> Bools:
    """Tell which of these words are in a collection."""
    return flags(pc.is_in(words, pa.array(list(chosen), pa.large_string())))


def places_in(words: pa.Array, vocabulary: pa.Array) -> Ints:
    """Return each word's place in a vocabulary, or −1."""
    return pc.index_in(words, vocabulary).fill_null(-1).to_numpy()


def list_with_counts(texts: pa.Array, counts: Ints, owners: Ints, size: int) -> pa.Array:
    """Join texts and counts as "one (3); two (1)". `owners` has the row of each, in order."""
    text = partial(pa.scalar, type=pa.large_string())
    numbers = pa.array(counts).cast(pa.large_string())
    entries = pc.binary_join_element_wise(texts, text(" ("), numbers, text(")"), text(""))
    sizes = np.bincount(owners, minlength=size)
    lists = pa.LargeListArray.from_arrays(bounds_of(sizes), entries, mask=pa.array(sizes == 0))
    return pc.binary_join(lists, text("; "))


def with_rows(strings: pa.Array, rows: Bools, others: Iterable[str]) -> pa.Array:
    """Put other strings into these rows."""
    return pc.replace_with_mask(strings, rows, pa.array(others, pa.large_string()))
