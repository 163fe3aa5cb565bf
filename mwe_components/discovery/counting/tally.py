"""Exact counts of integer keys, in a form that adds up across shards."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Bools, Ints, bounds_of, is_run_start, narrowed, run_starts
from ...parallel.workers import Workers

_ROWS_PER_MERGE = 1_000_000
_SIGNPOST = 1000


@dataclass(frozen=True, eq=False)
class Tally:
    """Distinct keys in order, and for each its `count`, its `documents` and any other sums."""

    keys: Ints
    sums: dict[str, Ints]

    @classmethod
    def of(
        cls, keys: Ints, documents: Ints, weights: Ints, flags: Mapping[str, Bools] = {}
    ) -> "Tally":
        """Count occurrences, given the key and the document of each, and each document's weight.

        Each of `flags` picks out some occurrences, which are also counted under its name.
        """
        # The bits are the key's, the document's, and one for each of up to eight flags. One sort
        # then brings all that is counted into runs.
        width = len(weights).bit_length()
        if int(keys.max(initial=0)).bit_length() + width + len(flags) > 63:
            distinct, dense = np.unique(keys, return_inverse=True)
            tally = cls.of(dense, documents, weights, flags)
            return cls(distinct[tally.keys], tally.sums)
        packed = keys << width
        packed |= documents
        for flag in flags.values():
            packed <<= 1
            packed |= flag
        packed.sort()
        places = packed >> len(flags)
        counts: Any = 1 if (weights == 1).all() else weights.take(places & (1 << width) - 1)
        low_bits, starts = packed.astype(np.uint8), run_starts(places >> width)
        values = {"count": np.broadcast_to(counts, len(keys)), "documents": is_run_start(places)}
        for bit, name in enumerate(reversed(list(flags))):
            values[name] = counts * (low_bits >> bit & 1)
        sums = {name: _run_sums(each, starts) for name, each in values.items()}
        return cls(places.take(starts) >> width, sums)

    @classmethod
    def merge(cls, parts: Sequence["Tally"]) -> "Tally":
        """Add up tallies of different documents."""
        keys = np.concatenate([part.keys for part in parts])
        order = np.argsort(keys, kind="stable")  # which merges sorted runs
        keys = keys.take(order)
        starts, sums = run_starts(keys), {}
        for name in parts[0].sums:
            values = np.concatenate([part.sums[name] for part in parts])
            sums[name] = _run_sums(values.take(order), starts)
        return cls(keys.take(starts), sums)

    def save(self, path: Path) -> "SavedTally":
        """Write the keys and then each sum, in the smallest types that hold them."""
        sums = {name: narrowed(values) for name, values in self.sums.items()}
        with path.open("wb") as file:
            file.writelines(array.data for array in (self.keys, *sums.values()))
        types = {name: values.dtype for name, values in sums.items()}
        return SavedTally(path, len(self), types, self.keys[::_SIGNPOST].copy())

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, rows: Ints | Bools | slice) -> "Tally":
        return Tally(self.keys[rows], {name: values[rows] for name, values in self.sums.items()})

    @property
    def counts(self) -> Ints:
        """How often each key occurs."""
        return self.sums["count"]


@dataclass(frozen=True, eq=False)
class SavedTally:
    """A tally on disk. Its `signposts`, every so many of its keys, show how they are spread."""

    path: Path
    size: int
    types: dict[str, np.dtype]
    signposts: Ints

    def between(self, key_range: tuple[int, int]) -> Tally:
        """Read a range of keys."""
        low, high = self.signposts.searchsorted(key_range) * _SIGNPOST
        low, high = max(low - _SIGNPOST, 0), min(high, self.size)
        arrays, start = [], 0
        with self.path.open("rb") as file:
            for kind in (self.signposts.dtype, *self.types.values()):
                file.seek(start + low * kind.itemsize)
                arrays.append(np.fromfile(file, kind, high - low))
                start += self.size * kind.itemsize
        tally = Tally(arrays[0], dict(zip(self.types, arrays[1:], strict=True)))
        return tally[slice(*tally.keys.searchsorted(key_range))]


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
    sums = {name: np.concatenate([f.sums[name] for f in frequent]) for name in parts[0].types}
    return Tally(np.concatenate([each.keys for each in frequent]), sums), table


def _add_range(
    parts: Sequence[SavedTally], min_count: int, size: int | None, key_range: tuple[int, int]
) -> tuple[Tally, csr_array]:
    tally = Tally.merge([part.between(key_range) for part in parts])
    table = csr_array((0, 0), dtype=np.int64)
    if size is not None:
        first, second = np.divmod(tally.keys, size)
        table = csr_array((tally.counts, (first.astype("i4"), second.astype("i4"))), (size, size))
    return tally[np.flatnonzero(tally.counts >= min_count)], table


def _run_sums(values: Ints | Bools, starts: Ints) -> Ints:
    totals = bounds_of(values)
    return np.diff(totals.take(starts), append=totals[-1])
