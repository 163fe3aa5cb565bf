"""Clusters of similar occurrences, any of which may be a usage. They are found without dates."""

import numpy as np

from ...arrays import Bools, Floats
from ...semantics.embedding import principal_axes

# These set how thorough the search is. The test allows for however many clusters it yields.
_CLUSTER_COUNTS, _RESTARTS, _STEPS, _DIMENSIONS = (2, 3, 4, 6), 6, 10, 32
_FEWEST = 8  # documents in a cluster, and outside it


def candidate_clusters(points: Floats, weights: Floats, random: np.random.Generator) -> Bools:
    """Return the clusters of several runs of k-means, as (occurrences, clusters)."""
    centred = points - np.average(points, axis=0, weights=weights)
    reduced = (centred @ principal_axes(centred, _DIMENSIONS)).astype(np.float32)
    clusters = np.hstack([_k_means(reduced, weights, count, random) for count in _CLUSTER_COUNTS])
    return clusters[:, np.minimum(weights @ clusters, weights @ ~clusters) >= _FEWEST]


def distances(points: Floats, weights: Floats, clusters: Bools) -> Floats:
    """Estimate the squared distance between the mean of each cluster and that of the rest.

    The estimate is unbiased: pairing a point with itself would make small clusters look distant.
    """
    own_products = weights**2 * (points**2).sum(axis=1)
    sums, sizes, within = [], [], 0.0
    for side in (clusters, ~clusters):
        sums.append((side.T * weights) @ points)
        sizes.append(weights @ side)
        pairs = np.maximum(sizes[-1] ** 2 - weights**2 @ side, 1e-9)
        within += ((sums[-1] ** 2).sum(axis=1) - own_products @ side) / pairs
    across = (sums[0] * sums[1]).sum(axis=1) / np.maximum(sizes[0] * sizes[1], 1e-9)
    return np.maximum(within - 2 * across, 0)


def _k_means(points: Floats, weights: Floats, count: int, random: np.random.Generator) -> Bools:
    """Run all restarts side by side, and return every cluster of each."""
    size = len(points)
    centres = points[random.choice(size, _RESTARTS * count, p=weights / weights.sum())]
    for _ in range(_STEPS):
        closeness = points @ centres.T - (centres**2).sum(axis=1) / 2
        nearest = closeness.reshape(size, _RESTARTS, count).argmax(axis=2)
        members = (nearest[:, :, None] == np.arange(count)).reshape(size, -1)
        mass = (members.T * weights).astype(np.float32)
        centres = mass @ points / mass.sum(axis=1, keepdims=True).clip(1e-9)
    return members
