"""Grouping headwords by the synonyms that they share."""

import numpy as np
from scipy.sparse import csr_array, triu

from ...arrays import Ints, run_starts


def complete_link(sets: csr_array) -> Ints:
    """Cluster rows of ones by Jaccard similarity, until no two clusters have any left.

    Return each row's cluster, named by its first row. Of equally similar pairs of clusters, the
    one with the earlier names merges first. A merge never brings a cluster closer to a third, so
    all pairs that are each other's best can merge at once, with the same result.
    """
    count, lengths = sets.shape[0], np.diff(sets.indptr)
    shared = triu(sets @ sets.T, 1, "csr").tocoo()
    low, high = shared.row.astype(np.int64), shared.col.astype(np.int64)
    similarity = shared.data / (lengths[low] + lengths[high] - shared.data)
    clusters = np.arange(count)
    while len(low):
        highest, nearest = np.zeros(count), np.full(count, count)
        for end in (low, high):
            np.maximum.at(highest, end, similarity)
        for end, other in ((low, high), (high, low)):
            np.minimum.at(nearest, end, np.where(similarity == highest[end], other, count))
        mutual = np.flatnonzero((nearest[low] == high) & (nearest[high] == low))
        renamed, parts = np.arange(count), np.ones(count, np.int64)
        renamed[high[mutual]], parts[low[mutual]] = low[mutual], 2
        clusters, low, high = renamed[clusters], renamed[low], renamed[high]

        # A link survives only if every part of one cluster was linked to every part of the other.
        keys = np.minimum(low, high) * count + np.maximum(low, high)
        order = np.argsort(keys, kind="stable")
        starts = run_starts(keys[order])
        low, high = np.divmod(keys[order[starts]], count)
        complete = np.diff(starts, append=len(keys)) == parts[low] * parts[high]
        similarity = np.minimum.reduceat(similarity[order], starts)[complete]
        low, high = low[complete], high[complete]
    return clusters
