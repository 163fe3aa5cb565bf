"""How well a pair resists the replacement of its words by synonyms (Oravecz, Nagy and Varasdi).

Ω, a candidate's set of phrases, pairs each word of its first word's set with each of its second's.
It is never listed. Only the phrases in it that occur are found, by a sparse join, and the others
enter the sums in closed form.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Floats, Ints, ranges, rank_in_run
from ...arrays.sparse import cell_rows, cells_of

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


def compare(
    table: csr_array, first: Ints, second: Ints, sets: tuple[Sets, Sets], limit: int = 0
) -> tuple[Floats, Rivals]:
    """Return m_z for the cells `[first, second]` of a table of counts, and their top rivals."""
    marginals = table.sum(axis=1) * 1.0, table.sum(axis=0) * 1.0
    spaces, space_of = _spaces(first, second, sets)
    rows, sums = cell_rows(table), np.zeros((spaces.shape[1], 3))
    commonest: list[Ints] = [np.empty((2, 0), np.int64)]
    for block, cells, holders in _attested(table, spaces, sets):
        counts = table.data.take(cells).astype(float)
        products = marginals[0][rows.take(cells)] * marginals[1][table.indices.take(cells)]
        sums[block] = holders.T @ np.column_stack([counts, counts * counts, counts * products])
        if limit:  # one more, which may be the candidate itself
            owners, chosen = _commonest(cells, counts, holders, limit + 1)
            commonest.append(np.stack([owners + block.start, chosen]))

    owners, cells = np.hstack(commonest)
    bounds = np.searchsorted(owners, np.arange(spaces.shape[1] + 1))
    sizes = np.diff(bounds)[space_of]
    candidates, cells = (
        np.repeat(np.arange(len(first)), sizes),
        cells[ranges(bounds[space_of], sizes)],
    )
    others = (rows[cells] != first[candidates]) | (table.indices[cells] != second[candidates])
    kept = np.flatnonzero(others)[rank_in_run(candidates[others]) < limit]
    cells = cells[kept]
    rivals = Rivals(candidates[kept], rows[cells], table.indices[cells], table.data[cells])
    own = cells_of(table, first, second)
    return _m_z(own, sums[space_of], (first, second), marginals, sets), rivals


def m_s(counts: Ints, rivals: Rivals) -> Floats:
    """(f − r) / max(f, r), where r is the count of the commonest rival."""
    best = np.zeros_like(counts)
    np.maximum.at(best, rivals.candidates, rivals.counts)
    return (counts - best) / np.maximum(counts, best)


def _m_z(
    counts: Ints,
    sums: Floats,
    words: tuple[Ints, Ints],
    marginals: tuple[Floats, Floats],
    sets: tuple[Sets, Sets],
) -> Floats:
    """d / σ(d) over Ω. `sums` has the Σf, Σf² and Σf·f1·f2 of each candidate's Ω.

    d = p − p̂, where p is a phrase's share of Ω's counts and p̂ the product of its words' shares of
    their sets. Both sum to 1, so μ = 0, and |Ω|·σ² = Σp² − 2·Σp·p̂ + Σp̂².
    """
    total, squares, cross = sums.T
    size, mass, expected, expected_squares = np.ones((4, len(counts)))
    for word, marginal, slot in zip(words, marginals, sets, strict=True):
        own = slot.of[word]
        in_set = (slot.members @ marginal)[own]
        size *= slot.sizes[own]
        mass *= in_set
        expected *= marginal[word] / in_set
        expected_squares *= (slot.members @ marginal**2)[own] / in_set**2
    spread = squares / total**2 - 2 * cross / (total * mass) + expected_squares
    spread[spread < 1e-14] = np.nan  # σ is 0, but for rounding
    return (counts / total - expected) / np.sqrt(spread / size)


def _commonest(cells: Ints, counts: Floats, holders: csr_array, limit: int) -> tuple[Ints, Ints]:
    """Pair each space with its commonest cells. Ties go to the earlier cell."""
    order = np.lexsort((cells, -counts))
    by_space = holders[order].tocsc()  # which keeps that order within each space
    owners = cell_rows(by_space.T)
    kept = np.flatnonzero(rank_in_run(owners) < limit)
    return owners[kept], cells[order[by_space.indices[kept]]]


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
        askers = cell_rows(asking)
        asked = (first_of[block] - low)[askers] * width + asking.indices
        scratch[asked] = np.arange(len(asked), dtype=np.int32)
        ones = np.ones(len(asked))
        requests = csr_array((ones, (scratch[asked], askers)), (len(asked), asking.shape[0]))

        members = sets[0].members[firsts[low : low + step]]
        starts = table.indptr[members.indices]
        lengths = table.indptr[members.indices + 1] - starts
        cells = ranges(starts, lengths)
        met = scratch.take(
            np.repeat(cell_rows(members) * width, lengths) + table.indices.take(cells)
        )
        hits = np.flatnonzero(met >= 0)
        scratch[asked] = -1
        yield block, cells[hits], requests[met[hits]]
