"""How far two weighted sets of contexts are apart, without the bias that noise would add."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from ...arrays import Floats

_MOST_COMPARED = 3000


def distance(points: Floats | sparse.csr_array, one: Floats, other: Floats) -> float:
    """Estimate half the squared distance between the two sets' means."""
    norms = (points * points).sum(axis=1)
    return _unbiased(lambda a, b: (points.T @ a) @ (points.T @ b), norms, one, other)


def discrepancy(vectors: Floats, one: Floats, other: Floats) -> float:
    """Estimate the difference in both mean and covariance: the MMD under a quadratic kernel.

    A new cluster changes the covariance even where it hardly moves the mean.
    """
    rows = slice(None, None, len(vectors) // _MOST_COMPARED + 1)
    centred = vectors[rows] - vectors.mean(axis=0)
    products = centred @ centred.T
    kernel = (products + products.std()) ** 2
    squared = _unbiased(lambda a, b: a @ kernel @ b, kernel.diagonal(), one[rows], other[rows])
    return float(np.sqrt(max(squared, 0)))


def _unbiased(
    total: Callable[[Floats, Floats], Any], diagonal: Floats, one: Floats, other: Floats
) -> float:
    """Compare mean similarities within and across the sets, never pairing a point with itself."""

    def mean(a: Floats, b: Floats) -> Any:
        return (total(a, b) - (a * b) @ diagonal) / max(a.sum() * b.sum() - a @ b, 1e-9)

    return float(mean(one, one) + mean(other, other) - 2 * mean(one, other)) / 2
