"""Evidence besides association and substitutability: inflection, dispersion and neighbours."""

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Ints
from ..arrays.sparse import cell_rows, cells_of, row_maxima


def fixedness(own: csr_array, usual: csr_array, lemmas: Ints) -> Floats:
    """Measure how far the forms of one word of each candidate depart from its usual forms.

    `own` is candidates × forms, `usual` is lemmas × forms, and `lemmas` has each candidate's row
    in it. With the shares p and q, the result is ½ Σ (p − q)², from 0 to 1. Σp² is estimated
    without bias, so that a rare candidate does not look fixed for being rare.
    """
    rows, size = cell_rows(own), own.shape[0]
    counts, totals = own.data.astype(float), own.sum(axis=1).astype(float)
    usual_totals = np.maximum(usual.sum(axis=1), 1).astype(float)[lemmas]
    pp = np.bincount(rows, counts * (counts - 1), size) / np.maximum(totals * (totals - 1), 1)
    pq = np.bincount(rows, counts * cells_of(usual, lemmas[rows], own.indices), size)
    qq = usual.astype(float).power(2).sum(axis=1)[lemmas] / usual_totals**2
    return np.maximum(pp - 2 * pq / (totals * usual_totals) + qq, 0) / 2


def dispersion(counts: Ints, documents: Ints, sizes: Ints) -> Floats:
    """Divide each candidate's documents by the number that chance would give it, up to 1.

    Scattered at random, f occurrences reach Σ 1 − (1 − s)^f documents, where s is each document's
    share of the `sizes`.
    """
    distinct, repeats = np.unique(sizes, return_counts=True)
    misses = np.log(np.maximum(1 - distinct / sizes.sum(), np.finfo(float).tiny))
    frequencies, rows = np.unique(counts, return_inverse=True)
    reached = np.array([repeats @ (1 - np.exp(misses * count)) for count in frequencies.tolist()])
    return np.minimum(documents / reached[rows], 1)


def fragment(neighbours: csr_array, weights: Floats) -> Floats:
    """Return the largest share of each candidate's occurrences that have the same neighbour.

    `neighbours` is candidates × words, and a word's share is multiplied by its weight. The first
    occurrence beside a word is no evidence, and is not counted.
    """
    repeats = (neighbours.data - 1) * weights[neighbours.indices]
    return row_maxima(neighbours, repeats) / np.maximum(neighbours.sum(axis=1), 1)


def surprise(counts: Ints) -> Floats:
    """Weigh words by rarity: 0 for one word in 16 or more, up to 1 for one in 1,024 or fewer.

    A phrase that always follows "united" is a fragment. One that always follows "the" need not be.
    """
    bits = np.log2(counts.sum() / np.maximum(counts, 1))
    return np.interp(bits, [4, 10], [0, 1])
