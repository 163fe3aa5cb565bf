"""How well a pair resists the replacement of its words by synonyms (Oravecz, Nagy and Varasdi).

Ω, a candidate's set of phrases, pairs each word of its first word's set with each of its second's.
It is never listed. Only the phrases in it that occur are found, by a sparse join, and the others
enter the sums in closed form.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Ints, ranges, rank_in_run
from ..sparse import cells_of, rows_of

_SCRATCH_CELLS = 1 << 23


@dataclass(frozen=True, eq=False)
class Sets:
    """Word w is in its own set, `members[of[w]]`. `sizes` also counts words that never occur."""

    members: csr_array
    sizes: Ints
    of: Ints


@dataclass(frozen=True, eq=False)
class Rivals:
    """Phrases `[first, second]` that compete with `candidates`: by candidate, commonest first."""

    candidates: Ints
    first: Ints
    second: Ints
    counts: Ints


def m_z(table: csr_array, first: Ints, second: Ints, sets: tuple[Sets, Sets]) -> Floats:
    """d / σ(d) over Ω, for the cells `[first, second]` of a table of counts.

    d = p − p̂, where p is a phrase's share of Ω's counts and p̂ the product of its words' shares of
    their sets. Both sum to 1, so μ = 0, and |Ω|·σ² = Σp² − 2·Σp·p̂ + Σp̂².
    """
    words, marginals = (first, second), (table.sum(axis=1) * 1.0, table.sum(axis=0) * 1.0)
    spaces, space_of = _spaces(first, second, sets)
    counts = table.data.astype(float)
    products = marginals[0][rows_of(table)] * marginals[1][table.indices]
    terms = np.column_stack([counts, counts * counts, counts * products])
    sums = np.zeros((spaces.shape[1], 3))
    for block, cells, holders in _attested(table, spaces, sets):
        sums[block] = holders.T @ terms.take(cells, axis=0)
    total, squares, cross = sums[space_of].T

    size, mass, expected, expected_squares = np.ones((4, len(first)))
    for word, marginal, slot in zip(words, marginals, sets, strict=True):
        own = slot.of[word]
        in_set = (slot.members @ marginal)[own]
        size *= slot.sizes[own]
        mass *= in_set
        expected *= marginal[word] / in_set
        expected_squares *= (slot.members @ marginal**2)[own] / in_set**2
    spread = squares / total**2 - 2 * cross / (total * mass) + expected_squares
    spread[spread < 1e-14] = np.nan  # σ is 0, but for rounding
    return (cells_of(table, first, second) / total - expected) / np.sqrt(spread / size)


def m_s(counts: Ints, rivals: Rivals) -> Floats:
    """(f − r) / max(f, r), where r is the count of the commonest rival."""
    best = np.zeros_like(counts)
    np.maximum.at(best, rivals.candidates, rivals.counts)
    return (counts - best) / np.maximum(counts, best)


def find_rivals(
    table: csr_array, first: Ints, second: Ints, sets: tuple[Sets, Sets], limit: int
) -> Rivals:
    """Find each candidate's commonest other phrases in Ω. Ties go to the earlier cell."""
    spaces, space_of = _spaces(first, second, sets)
    found = [np.empty((2, 0), np.int64)]
    for block, cells, holders in _attested(table, spaces, sets):
        order = np.lexsort((cells, -table.data[cells]))
        by_space = holders[order].tocsc()  # which keeps that order within each space
        owners = rows_of(by_space.T)
        kept = np.flatnonzero(rank_in_run(owners) <= limit)  # one may be the candidate itself
        found.append(np.stack([owners[kept] + block.start, cells[order[by_space.indices[kept]]]]))
    owners, cells = np.hstack(found)
    bounds = np.searchsorted(owners, np.arange(spaces.shape[1] + 1))
    best = csr_array((cells, cells, bounds), (spaces.shape[1], table.nnz))[space_of]
    candidates, rows, columns = rows_of(best), rows_of(table)[best.data], table.indices[best.data]
    others = np.flatnonzero((rows != first[candidates]) | (columns != second[candidates]))
    others = others[rank_in_run(candidates[others]) < limit]
    return Rivals(candidates[others], rows[others], columns[others], table.data[best.data[others]])


def _spaces(first: Ints, second: Ints, sets: tuple[Sets, Sets]) -> tuple[Ints, Ints]:
    """Return the distinct Ω in order, as two rows of set numbers, and each candidate's."""
    width = sets[1].members.shape[0]
    keys = sets[0].of[first].astype(np.int64) * width + sets[1].of[second]
    distinct, space_of = np.unique(keys, return_inverse=True)
    return np.stack(np.divmod(distinct, width)), space_of


def _attested(
    table: csr_array, spaces: Ints, sets: tuple[Sets, Sets]
) -> Iterator[tuple[slice, Ints, csr_array]]:
    """Yield blocks of spaces, some stored cells of the table, and which spaces hold each of those.

    A space asks for (its first set, a second word), and a cell offers (a set of its first word,
    its second word). They meet in a dense scratch array, for a few first sets at a time.
    """
    width = table.shape[1]
    step = max(_SCRATCH_CELLS // width, 1)
    scratch = np.full(step * width, -1, np.int32)
    firsts, first_of = np.unique(spaces[0], return_inverse=True)
    for low in range(0, len(firsts), step):
        block = slice(*first_of.searchsorted([low, low + step]))
        asking = sets[1].members[spaces[1, block]]
        askers = rows_of(asking)
        asked = (first_of[block] - low)[askers] * width + asking.indices
        scratch[asked] = np.arange(len(asked), dtype=np.int32)
        ones = np.ones(len(asked))
        requests = csr_array((ones, (scratch[asked], askers)), (len(asked), asking.shape[0]))

        members = sets[0].members[firsts[low : low + step]]
        starts = table.indptr[members.indices]
        lengths = table.indptr[members.indices + 1] - starts
        cells = ranges(starts, lengths)
        met = scratch.take(np.repeat(rows_of(members) * width, lengths) + table.indices.take(cells))
        hits = np.flatnonzero(met >= 0)
        scratch[asked] = -1
        yield block, cells[hits], requests[met[hits]]
