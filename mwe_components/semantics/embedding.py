"""Word vectors from co-occurrence counts, by positive PMI and a truncated SVD."""

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Ints
from ..arrays.sparse import cell_rows

_CONTEXT_SMOOTHING = 0.75  # keeps rare contexts from getting the highest PMI
_ROWS_PER_PRODUCT = 500
_CLUSTERING_ROUNDS = 30


def ppmi(counts: csr_array) -> csr_array:
    """max(0, log p(c | w) / p(c)) for words × contexts, with p(c) smoothed."""
    contexts = counts.sum(axis=0) ** _CONTEXT_SMOOTHING
    expected = counts.sum(axis=1)[cell_rows(counts)] * contexts[counts.indices] / contexts.sum()
    weights = counts.astype(float)
    weights.data = np.log(np.maximum(counts.data / expected, 1))
    weights.eliminate_zeros()
    return weights


def embed(counts: csr_array, dimensions: int) -> Floats:
    """Return the rows of U·√Σ at unit length. A word without contexts gets zeros."""
    from scipy.sparse.linalg import svds  # slow to import

    weights = ppmi(counts)
    if not weights.nnz:
        return np.zeros((counts.shape[0], 1), np.float32)
    if min(weights.shape) <= dimensions:
        left, values, _ = np.linalg.svd(weights.toarray(), full_matrices=False)
    else:
        left, values, _ = svds(weights, dimensions, v0=np.ones(min(weights.shape)))
    vectors = left * np.sqrt(values) * (np.diff(weights.indptr) > 0)[:, None]
    return unit(vectors).astype(np.float32)


def unit(vectors: Floats) -> Floats:
    """Scale each row to length 1. A row of zeros stays as it is."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def nearest(vectors: Floats, count: int) -> Ints:
    """Return each unit vector's closest others, closest first, or −1 where no more are similar."""
    count = max(min(count, len(vectors) - 1), 0)
    found = np.full((len(vectors), count), -1)
    for low in range(0, len(vectors) if count else 0, _ROWS_PER_PRODUCT):
        distances = -vectors[low : low + _ROWS_PER_PRODUCT] @ vectors.T
        np.fill_diagonal(distances[:, low:], np.inf)
        rows = np.arange(len(distances))[:, None]
        best = np.argpartition(distances, count - 1)[:, :count]
        best = best[rows, np.argsort(distances[rows, best])]
        found[low : low + len(best)] = np.where(distances[rows, best] < -1e-4, best, -1)
    return found


def clusters(vectors: Floats, count: int) -> Ints:
    """Group unit vectors by spherical k-means, starting from rows that lie far apart."""
    centres = vectors[:1]
    while len(centres) < count:
        centres = np.vstack([centres, vectors[(vectors @ centres.T).max(axis=1).argmin()]])
    for _ in range(_CLUSTERING_ROUNDS):
        found = (vectors @ centres.T).argmax(axis=1)
        centres = unit(np.eye(count)[found].T @ vectors)
    return found


def principal_axes(centred: Floats, most: int) -> Floats:
    """Return the directions of most variance as columns of length 1."""
    wide = len(centred) < centred.shape[1]
    variances, axes = np.linalg.eigh(centred @ centred.T if wide else centred.T @ centred)
    top = np.flatnonzero(variances > max(1e-9 * variances.max(initial=0), 1e-12))[::-1][:most]
    axes = centred.T @ axes[:, top] / np.sqrt(variances[top]) if wide else axes[:, top]
    return axes * np.sign(axes[np.abs(axes).argmax(axis=0), range(len(top))]) if len(top) else axes
