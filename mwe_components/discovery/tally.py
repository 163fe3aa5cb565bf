"""Exact counts of integer keys, in a form that adds up across shards."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays import Bools, Ints, run_starts

SUMS = ("count", "documents")


@dataclass(frozen=True, eq=False)
class Tally:
    """Distinct keys in order, and for each a value of every one of `SUMS`."""

    keys: Ints
    sums: dict[str, Ints]

    @classmethod
    def of(cls, keys: Ints, documents: Ints, weights: Ints) -> "Tally":
        """Count occurrences, given the key and the document of each, and each document's weight."""
        shift = len(weights).bit_length()
        if int(keys.max(initial=0)).bit_length() + shift > 63:
            distinct, dense = np.unique(keys, return_inverse=True)
            tally = cls.of(dense, documents, weights)
            return cls(distinct[tally.keys], tally.sums)
        packed = keys << shift | documents
        packed.sort()
        starts = run_starts(packed)
        counts, packed = np.diff(starts, append=len(packed)), packed[starts]
        counts *= weights[packed & (1 << shift) - 1]
        per_document = {"count": counts, "documents": np.ones_like(counts)}
        return cls._summed(packed >> shift, per_document)

    @classmethod
    def merge(cls, parts: Sequence["Tally"]) -> "Tally":
        """Add up tallies of different documents."""
        keys = np.concatenate([part.keys for part in parts])
        order = np.argsort(keys, kind="stable")  # which merges sorted runs
        sums = {name: np.concatenate([part.sums[name] for part in parts])[order] for name in SUMS}
        return cls._summed(keys[order], sums)

    @classmethod
    def load(cls, path: Path) -> "Tally":
        """Map a saved tally into memory."""
        keys, *sums = np.load(path, mmap_mode="r")
        return cls(keys, dict(zip(SUMS, sums, strict=True)))

    @classmethod
    def _summed(cls, keys: Ints, sums: dict[str, Ints]) -> "Tally":
        starts = run_starts(keys)
        ends = np.append(starts, len(keys))[1:] - 1
        totals = {
            name: np.diff(np.cumsum(values)[ends], prepend=0) for name, values in sums.items()
        }
        return cls(keys[starts], totals)

    def save(self, path: Path) -> None:
        """Write the tally as one `.npy` file."""
        np.save(path, np.stack([self.keys, *(self.sums[name] for name in SUMS)]))

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, rows: Ints | Bools | slice) -> "Tally":
        return Tally(self.keys[rows], {name: values[rows] for name, values in self.sums.items()})

    @property
    def counts(self) -> Ints:
        """How often each key occurs."""
        return self.sums["count"]
