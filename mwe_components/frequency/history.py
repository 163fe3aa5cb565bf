"""Counts by expression and period, in a form that adds up across shards."""

from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, narrowed, run_starts
from ..corpus.dates.periods import Periods

NEVER = np.iinfo(np.int16).max


class DocumentCounts(NamedTuple):
    """Expression `rows[i]` occurs `counts[i]` times in `documents[i]`. The rows are in order."""

    rows: Ints
    documents: Ints
    counts: Ints

    @classmethod
    def of(cls, rows: Ints, documents: Ints, weights: Ints) -> "DocumentCounts":
        """Count occurrences, given the row and the document of each, and the documents' weights."""
        width = len(weights).bit_length()
        fits = int(rows.max(initial=0)).bit_length() + width < 32
        packed: Ints = rows.astype(np.int32 if fits else np.int64)
        packed <<= width
        packed |= documents
        packed.sort()
        starts = run_starts(packed)
        counts, packed = np.diff(starts, append=len(packed)), packed.take(starts)
        documents = packed & (1 << width) - 1
        return cls(packed >> width, documents, counts * weights.take(documents))


class Cells(NamedTuple):
    """One shard's part of a `History`. A place is period × expressions + expression."""

    places: Ints
    counts: Ints
    squares: Floats
    documents: Ints
    firsts: Ints

    @classmethod
    def of(cls, found: DocumentCounts, size: int, ticks: Ints, periods: Periods) -> "Cells":
        """Sum by period. Documents with a negative tick, and negative rows, are left out."""
        ticks = ticks.take(found.documents)
        kept = np.flatnonzero((ticks >= 0) & (found.rows >= 0))
        when = (ticks.take(kept) // periods.length).astype(np.uint8)
        order = np.argsort(when, kind="stable")  # which keeps the rows in order
        kept = kept.take(order)
        places = when.take(order) * np.int64(size) + found.rows.take(kept)
        starts, counts = run_starts(places), found.counts.take(kept)
        return cls(
            narrowed(places.take(starts)),
            narrowed(np.add.reduceat(counts, starts)),
            np.add.reduceat(counts.astype(np.float32) ** 2, starts).round(),
            narrowed(np.diff(starts, append=len(places))),
            np.minimum.reduceat(ticks.take(kept), starts),
        )


@dataclass(frozen=True, eq=False)
class History:
    """Arrays of shape (periods, expressions).

    `counts` and `squares` sum each document's count and its square. `firsts` has the tick of the
    first occurrence in the period, or `NEVER`.
    """

    counts: Floats
    squares: Floats
    documents: Floats
    firsts: Ints

    @classmethod
    def empty(cls, periods: int, size: int) -> "History":
        """Start with no occurrences."""
        counts, squares, documents = np.zeros((3, periods, size), np.float32)
        return cls(counts, squares, documents, np.full((periods, size), NEVER, np.int16))

    def add(self, cells: Cells) -> None:
        """Add a shard's occurrences."""
        places = cells.places.astype(np.intp)
        for name in ("counts", "squares", "documents"):
            np.add.at(getattr(self, name).ravel(), places, getattr(cells, name).astype(np.float32))
        np.minimum.at(self.firsts.ravel(), places, cells.firsts)

    def __len__(self) -> int:
        return self.counts.shape[1]

    def __getitem__(self, expressions: Ints) -> "History":
        return History(*(getattr(self, each.name).take(expressions, 1) for each in fields(self)))
