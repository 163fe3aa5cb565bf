"""Does M_z approach plain association as the synonym sets widen?

python benchmarks/ranking_conjecture.py DATA STORES

A word's set is itself and its k nearest neighbours among the words of its slot. Words too rare to
have a vector join only the last set, which is the whole vocabulary.
"""

import sys

import numpy as np
import pandas as pd
from ranking_lists import PAPER, average_precision, folders, print_row
from scipy.sparse import csr_array, eye_array
from scipy.stats import spearmanr

from mwe_components.arrays.sparse import cross_count
from mwe_components.discovery.thesaurus.substitutability import Sets, compare
from mwe_components.parallel.workers import Workers
from mwe_components.semantics.embedding import nearest
from mwe_components.semantics.vectors import WordVectors

WIDTHS = [3, 10, 30, 100, 300, 1000]


def widening_sets(lemmas, marginal, vectors):
    """Yield one slot's sets at each width, and lastly the whole vocabulary."""
    size, rows = len(lemmas), pd.Index(vectors.lemmas).get_indexer(lemmas.to_pylist())
    words = np.flatnonzero((rows >= 0) & (marginal > 0))
    near = np.append(words, -1)[nearest(vectors.vectors[rows[words]], max(WIDTHS))]
    for width in WIDTHS:
        chosen = near[:, :width]
        members = cross_count(np.repeat(words, chosen.shape[1]), chosen.ravel(), True, (size, size))
        members += eye_array(size, dtype=bool)
        yield Sets(members, np.diff(members.indptr), np.arange(size))
    everything = csr_array(marginal[None] > 0)
    yield Sets(everything, np.diff(everything.indptr), np.zeros(size, int))


if __name__ == "__main__":
    data, stores = folders(sys.argv[1:])
    print_row("list", "figure", *WIDTHS, "all")
    for each in PAPER:
        measured, true = each.measure(data, stores)
        pairs, table = measured.counts.pairs, measured.counts.table
        vectors = WordVectors.of(each.store(data, stores), Workers(), min_count=5)
        slots = (widening_sets(pairs.lemmas, pairs.table.sum(axis=a), vectors) for a in (1, 0))
        z = [
            compare(pairs.table, pairs.first, pairs.second, sets)[0]
            for sets in zip(*slots, strict=True)
        ]
        references = {"O − E": table.observed - table.expected, "PMI": measured.columns["pmi"]}
        for name, values in references.items():
            rho = [spearmanr(one, values, nan_policy="omit").statistic for one in z]
            print_row(each, f"ρ with {name}", *(f"{value:.2f}" for value in rho))
        print_row(each, "average precision", *(f"{average_precision(one, true):.3f}" for one in z))
