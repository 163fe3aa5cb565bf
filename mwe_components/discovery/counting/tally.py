"""Exact counts of integer keys, in a form that adds up across shards."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Ints, bounds_of, narrowed, run_starts
from ...parallel.workers import Workers

_ROWS_PER_MERGE = 1_000_000
_SIGNPOST = 1000


@dataclass(frozen=True, eq=False)
class Tally:
    """Distinct keys in order, and how often each occurs."""

    keys: Ints
    counts: Ints

    @classmethod
    def of(cls, keys: Ints, weights: Ints | None = None) -> "Tally":
        """Count keys, each of which counts once unless it has a weight."""
        if weights is None:
            keys = np.sort(keys)
            starts = run_starts(keys)
            return cls(keys.take(starts), np.diff(starts, append=len(keys)))
        order = np.argsort(keys, kind="stable")  # which is quick on runs that are already sorted
        keys, totals = keys.take(order), bounds_of(weights.take(order))
        starts = run_starts(keys)
        return cls(keys.take(starts), np.diff(totals.take(starts), append=totals[-1]))

    def save(self, path: Path) -> "SavedTally":
        """Write the keys and then the counts, in the smallest type that holds them."""
        counts = narrowed(self.counts)
        with path.open("wb") as file:
            file.writelines([self.keys.data, counts.data])
        return SavedTally(path, len(self), counts.dtype, self.keys[::_SIGNPOST].copy())

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, rows: Ints | slice) -> "Tally":
        return Tally(self.keys[rows], self.counts[rows])


@dataclass(frozen=True, eq=False)
class SavedTally:
    """A tally on disk. `signposts` has every thousandth key, as an index into the file."""

    path: Path
    size: int
    count_type: np.dtype
    signposts: Ints

    def between(self, key_range: tuple[int, int]) -> Tally:
        """Read a range of keys."""
        low, high = self.signposts.searchsorted(key_range) * _SIGNPOST
        low, high = max(low - _SIGNPOST, 0), min(high, self.size)
        arrays, start = [], 0
        with self.path.open("rb") as file:
            for kind in (self.signposts.dtype, self.count_type):
                file.seek(start + low * kind.itemsize)
                arrays.append(np.fromfile(file, kind, high - low))
                start += self.size * kind.itemsize
        return Tally(*arrays)[slice(*arrays[0].searchsorted(key_range))]


def add_up(
    parts: Sequence[SavedTally], min_count: int, workers: Workers, size: int | None = None
) -> tuple[Tally, csr_array]:
    """Add up tallies one range of keys at a time, and return those that reach `min_count`.

    If the keys are pairs of numbers below `size`, the table of all their counts is filled too.
    """
    signposts = np.sort(np.concatenate([part.signposts for part in parts]))
    step = max(_ROWS_PER_MERGE // _SIGNPOST, 1)
    cuts = [0, *signposts[step::step].tolist(), np.iinfo(np.int64).max]
    merged = workers.map(partial(_add_range, parts, min_count, size), list(pairwise(cuts)))
    frequent, tables = zip(*merged, strict=True)
    # The ranges follow each other, so their cells do too.
    data, columns, starts = zip(*((t.data, t.indices, t.indptr) for t in tables), strict=True)
    table = csr_array((np.concatenate(data), np.concatenate(columns), sum(starts)), tables[0].shape)
    return Tally(*_joined(frequent)), table


def _add_range(
    parts: Sequence[SavedTally], min_count: int, size: int | None, key_range: tuple[int, int]
) -> tuple[Tally, csr_array]:
    tally = Tally.of(*_joined([part.between(key_range) for part in parts]))
    table = csr_array((0, 0), dtype=np.int64)
    if size is not None:
        first, second = np.divmod(tally.keys, size)
        table = csr_array((tally.counts, (first.astype("i4"), second.astype("i4"))), (size, size))
    return tally[np.flatnonzero(tally.counts >= min_count)], table


def _joined(tallies: Sequence[Tally]) -> tuple[Ints, Ints]:
    keys = np.concatenate([each.keys for each in tallies])
    return keys, np.concatenate([each.counts for each in tallies], dtype=np.int64, casting="unsafe")
