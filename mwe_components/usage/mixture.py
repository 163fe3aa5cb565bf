"""The temporal mixture of Emms and Jayapal: p(Y, S, W) = p(Y) p(S|Y) Π p(w|S)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..arrays import Floats, Ints

_MAX_STEPS = 300
_TOLERANCE = 1e-6  # of the objective's gain in one step, per occurrence
_TINY = np.finfo(float).tiny


@dataclass(frozen=True, eq=False)
class Mixture:
    """`shares` is p(S|Y), (periods, usages). `words` is p(w|S), (vocabulary, usages)."""

    shares: Floats
    words: Floats

    def expect(self, counts: sparse.csr_array, periods: Ints) -> tuple[Floats, Floats]:
        """The E step: return p(S|Y, W), (occurrences, usages), and log p(W|Y), (occurrences,)."""
        joint = _log(self.shares)[periods] + counts @ _log(self.words)
        peak = joint.max(axis=1, keepdims=True)
        scaled = np.exp(joint - peak)
        total = scaled.sum(axis=1, keepdims=True)
        return scaled / total, (peak + np.log(total))[:, 0]

    @classmethod
    def maximise(
        cls, counts: sparse.csr_array, periods: Ints, count: int, mass: Floats, smoothing: float
    ) -> "Mixture":
        """The M step. `mass` is the posteriors times each occurrence's weight.

        A period without occurrences gets the overall shares.
        """
        by_period = np.column_stack([np.bincount(periods, usage, count) for usage in mass.T])
        by_period[by_period.sum(axis=1) == 0] = mass.sum(axis=0)
        by_word = counts.T @ mass + smoothing
        return cls(
            by_period / by_period.sum(axis=1, keepdims=True),
            by_word / np.maximum(by_word.sum(axis=0), _TINY),
        )


def climb(
    counts: sparse.csr_array,
    periods: Ints,
    count: int,
    weights: Floats,
    posteriors: Floats,
    smoothing: float,
) -> tuple[Mixture, list[float]]:
    """Run EM from these posteriors, and return the objective after each step.

    The objective is the log likelihood, plus the log of the Dirichlet prior that smoothing implies.
    """
    trace: list[float] = []
    while len(trace) < _MAX_STEPS:
        mixture = Mixture.maximise(counts, periods, count, posteriors * weights[:, None], smoothing)
        posteriors, likelihoods = mixture.expect(counts, periods)
        trace.append(weights @ likelihoods + smoothing * _log(mixture.words).sum())
        if len(trace) > 1 and trace[-1] - trace[-2] < _TOLERANCE * weights.sum():
            break
    return mixture, trace


def fit(
    counts: sparse.csr_array,
    periods: Ints,
    count: int,
    weights: Floats,
    *,
    usages: int,
    smoothing: float,
    restarts: int,
    random: np.random.Generator,
) -> Mixture:
    """Return the best of several climbs from random starts, with its usages oldest first."""
    starts = (random.dirichlet(np.full(usages, 10.0), len(periods)) for _ in range(restarts))
    climbs = (climb(counts, periods, count, weights, start, smoothing) for start in starts)
    best, _ = max(climbs, key=lambda climbed: climbed[1][-1])
    mass = best.shares[periods] * weights[:, None]
    order = np.argsort(periods @ mass / np.maximum(mass.sum(axis=0), _TINY))
    return Mixture(best.shares[:, order], best.words[:, order])


def _log(probabilities: Floats) -> Floats:
    """Take logs, with a floor so that a context that no usage explains still has posteriors."""
    return np.log(np.maximum(probabilities, _TINY))
