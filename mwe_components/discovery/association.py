"""Association measures on 2 × 2 contingency tables."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Ints
from ..arrays.sparse import cells_of


@dataclass(frozen=True, eq=False)
class Contingency:
    """One table per candidate: its count O, its parts' counts f1 and f2, and the total N."""

    observed: Ints
    first: Ints
    second: Ints
    total: Ints

    @classmethod
    def of_cells(cls, table: csr_array, rows: Ints, columns: Ints) -> "Contingency":
        """Tabulate some cells of a table of pairs against its marginals."""
        first, second = table.sum(axis=1), table.sum(axis=0)
        total = np.full(len(rows), first.sum())
        return cls(cells_of(table, rows, columns), first[rows], second[columns], total)

    @cached_property
    def expected(self) -> Floats:
        """E = f1 · f2 / N, the count if the parts were independent."""
        return self.first / self.total * self.second


def pmi(table: Contingency) -> Floats:
    """log2(O / E)."""
    return np.log2(table.observed / table.expected)


def npmi(table: Contingency) -> Floats:
    """PMI / −log2(O / N), from −1 to 1. A pair that is the whole table gets 0, like its PMI."""
    surprisal = np.log2(table.total / table.observed)
    return np.divide(pmi(table), surprisal, out=np.zeros_like(surprisal), where=surprisal > 0)


def t_score(table: Contingency) -> Floats:
    """(O − E) / √O."""
    return (table.observed - table.expected) / np.sqrt(table.observed)


def log_likelihood(table: Contingency) -> Floats:
    """G² = 2 Σ O·ln(O / E) over the four cells, negative where O < E."""
    excess = table.observed - table.expected
    not_first = table.total - table.first
    cells = [
        (table.observed, excess),
        (table.first - table.observed, -excess),
        (table.second - table.observed, -excess),
        (not_first - (table.second - table.observed), excess),
    ]
    # ln(O / E) as −log1p((E − O) / O) stays exact in the huge cell, where O is nearly E.
    half = sum(
        -count * np.log1p(np.divide(-gap, count, out=np.zeros_like(gap), where=count > 0))
        for count, gap in cells
    )
    return np.copysign(2 * half, excess)


def log_dice(table: Contingency) -> Floats:
    """14 + log2(2·O / (f1 + f2))."""
    return 14 + np.log2(2 * table.observed / (table.first + table.second))


def m_b(table: Contingency, min_t_score: float) -> Floats:
    """The baseline of Oravecz, Nagy and Varasdi: PMI where the t-test passes, else missing."""
    return np.where(t_score(table) >= min_t_score, pmi(table), np.nan)


MEASURES = {measure.__name__: measure for measure in (pmi, npmi, t_score, log_likelihood, log_dice)}
