"""The starting points of EM, and when it stops."""

import numpy as np

from ...arrays import Floats, Ints
from .mixture import Observations, run_em

_LATE_STARTS = (0.1, 0.3, 0.55, 0.8)
# The most steps, and the gain per occurrence at which EM stops.
_EXACT, _TRIAL, _FINAL = (300, 1e-6), (12, 1e-3), (60, 1e-4)


def fit_best(observed: Observations, starts: Floats, *, exact: bool = False) -> Floats:
    """Run every start a short way, and the best to the end. Return (occurrences, usages)."""
    posteriors, trace = run_em(observed, starts, *(_EXACT if exact else _TRIAL))
    best = posteriors[:, :, [trace[-1].argmax()]]
    return run_em(observed, best, *(_EXACT if exact else _FINAL))[0][:, :, 0]


def refine(observed: Observations, usages: Ints, steps: int) -> Floats:
    """Run EM from a usage for each occurrence. Those with −1 are left out at first."""
    start = (usages[:, None] == np.arange(usages.max() + 1))[:, :, None].astype(float)
    return run_em(observed, start, steps, _FINAL[1])[0][:, :, 0]


def random_starts(
    observed: Observations, usages: int, restarts: int, random: np.random.Generator, *, exact: bool
) -> Floats:
    """Draw random posteriors. Unless `exact`, bias some by date or by the vectors' main axes."""
    size, restarts = len(observed.weights), restarts if usages > 1 else 1
    starts = random.gamma(10 if exact else 3, size=(size, usages, restarts))
    starts /= starts.sum(axis=1, keepdims=True)
    if not exact:
        dated = min(restarts // 2, len(_LATE_STARTS))
        late = np.linspace(0, 1, size)[:, None] > _LATE_STARTS[:dated]
        starts[:, 0, :dated] += 2 * ~late
        starts[:, -1, :dated] += late
        axes = observed.vectors[:, : restarts - dated]
        starts[:, 0, dated : dated + axes.shape[1]] += 3 * (axes > 0)
    return starts / starts.sum(axis=1, keepdims=True)
