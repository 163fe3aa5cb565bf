"""Exact counts of integer keys, in a form that adds up across shards."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Bools, Ints, run_starts
from ..workers import Workers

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
        shift = len(weights).bit_length()
        if int(keys.max(initial=0)).bit_length() + shift > 63:
            distinct, dense = np.unique(keys, return_inverse=True)
            tally = cls.of(dense, documents, weights, flags)
            return cls(distinct[tally.keys], tally.sums)
        packed = keys << shift | documents
        packed.sort()
        starts = run_starts(packed)
        counts, packed = np.diff(starts, append=len(packed)), packed[starts]
        counts *= weights[packed & (1 << shift) - 1]
        per_document = {"count": counts, "documents": np.ones_like(counts)}
        tally = cls._summed(packed >> shift, per_document)
        for name, flag in flags.items():
            flagged = np.flatnonzero(flag)
            tally.sums[name] = np.zeros_like(tally.counts)
            rows = tally.keys.searchsorted(keys[flagged])
            np.add.at(tally.sums[name], rows, weights[documents[flagged]])
        return tally

    @classmethod
    def merge(cls, parts: Sequence["Tally"]) -> "Tally":
        """Add up tallies of different documents."""
        keys = np.concatenate([part.keys for part in parts])
        order = np.argsort(keys, kind="stable")  # which merges sorted runs
        sums = {
            name: np.concatenate([part.sums[name] for part in parts])[order]
            for name in parts[0].sums
        }
        return cls._summed(keys[order], sums)

    @classmethod
    def _summed(cls, keys: Ints, sums: dict[str, Ints]) -> "Tally":
        starts = run_starts(keys)
        ends = np.append(starts, len(keys))[1:] - 1
        totals = {
            name: np.diff(np.cumsum(values)[ends], prepend=0) for name, values in sums.items()
        }
        return cls(keys[starts], totals)

    def save(self, path: Path) -> "SavedTally":
        """Write the tally as one `.npy` file."""
        np.save(path, np.stack([self.keys, *self.sums.values()]))
        return SavedTally(path, tuple(self.sums), self.keys[::_SIGNPOST].copy())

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
    names: tuple[str, ...]
    signposts: Ints

    def between(self, key_range: tuple[int, int]) -> Tally:
        """Read a range of keys. It is copied, so that only one file is mapped at a time."""
        whole = np.load(self.path, mmap_mode="r")
        keys, *sums = np.array(whole[:, slice(*whole[0].searchsorted(key_range))])
        return Tally(keys, dict(zip(self.names, sums, strict=True)))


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
    sums = {name: np.concatenate([f.sums[name] for f in frequent]) for name in parts[0].names}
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
