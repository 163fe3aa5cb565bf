"""The temporal mixture of Emms and Jayapal: p(Y, S, W) = p(Y) p(S|Y) Π p(w|S).

It is generalised to several bags of features and to Gaussian vectors. With one bag, no smoothing
and no pooling of periods, the E and M steps are exactly the paper's.

Restarts run side by side, so posteriors have the shape (occurrences, usages, restarts).
"""

from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
from scipy import sparse

from ...arrays import Floats, Ints
from ...arrays.sparse import summing

_TINY = np.finfo(float).tiny
_VECTOR_WEIGHT = 0.7  # the exponent on the Gaussian, since the bags say much the same
_VECTOR_PRIOR = 2.0  # pseudo-occurrences at the overall mean


@dataclass(frozen=True, eq=False)
class Observations:
    """One expression's occurrences, as EM reads them.

    Feature v belongs to the multinomial `bags[v]`, with an exponent and a pseudo-count. Period t
    takes its shares from every period u in proportion to `pooling[t, u] + overall`.
    """

    counts: sparse.csr_array  # (occurrences, features)
    bags: Ints
    exponents: Floats
    smoothing: Floats
    vectors: Floats  # (occurrences, dimensions), centred; there may be no dimensions
    periods: Ints
    pooling: sparse.csr_array
    weights: Floats
    overall: float = 0

    @cached_property
    def by_feature(self) -> sparse.csr_array:
        """Sums over occurrences for each feature."""
        return self.counts.T.tocsr()

    @cached_property
    def by_period(self) -> sparse.csr_array:
        """Sums over occurrences for each period."""
        return summing(self.periods, self.pooling.shape[0])

    @cached_property
    def by_bag(self) -> sparse.csr_array:
        """Sums over features for each bag."""
        return summing(self.bags, self.bags.max(initial=-1) + 1)

    @cached_property
    def norms(self) -> Floats:
        """Each vector's squared length."""
        return (self.vectors**2).sum(axis=1)


@dataclass(frozen=True, eq=False)
class Mixture:
    """The parameters. Each array ends in the axes (usages, restarts), except `variance`."""

    shares: Floats  # p(S|Y)
    features: Floats  # p(w|S)
    means: Floats
    variance: Floats  # (restarts,), the same for every usage and dimension

    @classmethod
    def maximise(cls, observed: Observations, posteriors: Floats) -> "Mixture":
        """The M step. A period with no data in or near it gets the overall shares."""
        mass = posteriors * observed.weights[:, None, None]
        totals = mass.sum(axis=0)
        shares = _times(observed.pooling, _times(observed.by_period, mass))
        shares += observed.overall * totals
        shares[~shares.any(axis=(1, 2))] = totals
        features = _times(observed.by_feature, mass) + observed.smoothing[:, None, None]
        features /= np.maximum(_times(observed.by_bag, features), _TINY)[observed.bags]
        means = _times(observed.vectors.T, mass) / (totals + _VECTOR_PRIOR)
        scatter = observed.weights @ observed.norms - (means**2 * (totals + _VECTOR_PRIOR)).sum(
            axis=(0, 1)
        )
        variance = np.maximum(scatter / (observed.weights.sum() * max(len(means), 1)), 1e-3)
        return cls(shares / shares.sum(axis=1, keepdims=True), features, means, variance)

    def coefficients(self, exponents: Floats) -> tuple[Floats, Floats, Floats]:
        """Write log p(context|S) as counts · A + vector · B + c, up to a term that usages share."""
        slopes = _VECTOR_WEIGHT * self.means / self.variance
        offsets = -(slopes * self.means).sum(axis=0) / 2
        return exponents[:, None, None] * floored_log(self.features), slopes, offsets

    def expect(self, observed: Observations) -> tuple[Floats, Floats]:
        """The E step: return p(S|Y, W), and each restart's objective.

        That is the log likelihood, plus the log of the priors that smoothing implies.
        """
        logs, slopes, offsets = self.coefficients(observed.exponents)
        joint = _times(observed.counts, logs) + floored_log(self.shares)[observed.periods]
        objective = np.tensordot(observed.smoothing, logs, 1).sum(axis=0)
        if len(slopes):
            joint += _times(observed.vectors, slopes) + offsets
            spread = observed.weights @ observed.norms / self.variance
            spread += observed.weights.sum() * len(slopes) * np.log(self.variance)
            objective += _VECTOR_PRIOR * offsets.sum(axis=0) - _VECTOR_WEIGHT * spread / 2
        posteriors, likelihoods = normalise(joint)
        return posteriors, objective + observed.weights @ likelihoods


def run_em(
    observed: Observations, posteriors: Floats, steps: int, tolerance: float
) -> tuple[Floats, Floats]:
    """Run EM until no restart gains `tolerance` per occurrence.

    Return the posteriors, and the objective after each step, (steps, restarts).
    """
    trace = []
    for step in range(steps):
        posteriors, objective = Mixture.maximise(observed, posteriors).expect(observed)
        trace.append(objective)
        if step and np.abs(objective - trace[-2]).max() < tolerance * observed.weights.sum():
            break
    return posteriors, np.array(trace)


def normalise(joint: Floats) -> tuple[Floats, Floats]:
    """Turn log joint probabilities, with usages on axis 1, into posteriors and log marginals."""
    peak = reduce(np.maximum, np.moveaxis(joint, 1, 0))
    scaled = np.exp(joint - peak[:, None])
    total = reduce(np.add, np.moveaxis(scaled, 1, 0))
    return scaled / total[:, None], peak + np.log(total)


def floored_log(probabilities: Floats) -> Floats:
    """Take logs, with a floor so that a context that no usage explains still has posteriors."""
    return np.log(np.maximum(probabilities, _TINY))


def _times(matrix: Floats | sparse.csr_array, array: Floats) -> Floats:
    """Multiply along the first axis of a three-dimensional array."""
    product = matrix @ array.reshape(len(array), array.shape[1] * array.shape[2])
    return product.reshape(len(product), *array.shape[1:])
