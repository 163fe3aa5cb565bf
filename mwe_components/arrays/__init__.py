"""Array types, and operations on runs and ragged rows."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Bools = NDArray[np.bool_]
Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]


def bounds_of(lengths: ArrayLike) -> Ints:
    """Return the n + 1 offsets that delimit n consecutive rows of these lengths."""
    bounds = np.zeros(np.size(lengths) + 1, np.int64)
    bounds[1:] = lengths
    return np.cumsum(bounds, out=bounds)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Concatenate `arange(start, start + length)` for each row."""
    bounds = bounds_of(lengths)
    joined = np.repeat(starts - bounds[:-1], lengths)
    joined += np.arange(len(joined))
    return joined


def run_starts(values: Ints) -> Ints:
    """Return the index at which each run of equal values begins."""
    return np.flatnonzero(is_run_start(values))


def is_run_start(values: Ints) -> Bools:
    """Tell which values differ from the one before."""
    changed = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=changed[1:])
    return changed


def rank_in_run(values: Ints) -> Ints:
    """Number the members of each run of equal values from 0."""
    starts = run_starts(values)
    return np.arange(len(values)) - np.repeat(starts, np.diff(starts, append=len(values)))


def narrowed(values: Ints) -> Ints:
    """Return whole numbers in the smallest type that holds them, for storing."""
    low, high = int(values.min(initial=0)), int(values.max(initial=0))
    return values.astype(np.min_scalar_type(min(low, -high - 1) if low else high), copy=False)
