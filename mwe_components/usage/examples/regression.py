"""Fitting a classifier to a user's examples, by ridge regression on the context and the period.

Each example counts fully. The other lines keep the usage that they had, but together count as only
a few examples. So a correction moves the lines that are like it.
"""

import numpy as np

from ...arrays import Floats, Ints
from ..features import Features
from ..fit.preparation import PreparedSample
from ..model import Classifier
from .targets import Targets

_PENALTY = 0.4
# The variance that is expected of each kind of evidence. Bags and vectors have 1 between them.
_BAGS, _TIME, _CONSTANT = 0.4, 0.2, 0.3
_DECAY = 4.0  # periods at distance d have the similarity exp(−d / this)
_TYPICAL_ODDS = 3.0  # the log odds of the median line's label
_MOST_LINES = 2000


def regress(
    targets: Targets, prepared: PreparedSample, features: Features, *, dated: bool = True
) -> Classifier:
    """Solve (K + λ / weights) α = targets, and write K α as a classifier.

    K is the product of two lines' centred features, plus the likeness of their periods if `dated`.
    """
    observed, weights = prepared.damped, targets.weights
    rows = np.argsort(-weights, kind="stable")[: min(np.count_nonzero(weights), _MOST_LINES)]
    vectors = np.empty((len(weights), 0)) if (inputs := features.inputs) is None else inputs
    bags = observed.counts[rows].toarray() * observed.exponents
    share = _BAGS if vectors.shape[1] else 1
    bags, bag_centre, bag_scale = _standardised(bags, share)
    vectors, centre, scale = _standardised(vectors[rows], 1 - share)

    when, undated = observed.periods[rows], observed.pooling.shape[0] - 1
    timed = _TIME * _likeness(np.arange(undated), when) * (when < undated) * dated
    timed = np.vstack([timed, np.zeros(len(rows))])
    kernel = bags @ bags.T + vectors @ vectors.T + timed[when] + _CONSTANT
    ridge = np.diag(_PENALTY / weights[rows])
    alphas = np.linalg.solve(kernel + ridge, targets.shares[rows] - 1 / len(targets.names))
    alphas *= _TYPICAL_ODDS / _median_margin(kernel @ alphas)

    by_feature, slopes = bag_scale * bags.T @ alphas, scale * vectors.T @ alphas
    priors = timed @ alphas
    # Undated text gets the average of the lines' periods.
    priors[undated] = priors[observed.periods].mean(axis=0)
    priors += _CONSTANT * alphas.sum(axis=0) - bag_centre @ by_feature - centre @ slopes
    by_feature *= observed.exponents[:, None]
    return Classifier(targets.names, prepared.names, priors, by_feature, slopes)


def _standardised(points: Floats, variance: float) -> tuple[Floats, Floats, float]:
    """Centre points and scale them to a total variance. Also return the centre and the scale."""
    centre = points.mean(axis=0)
    scale = float(np.sqrt(variance * len(points) / max(((points - centre) ** 2).sum(), 1e-9)))
    return (points - centre) * scale, centre, scale


def _likeness(periods: Ints, others: Ints) -> Floats:
    return np.exp(-np.abs(np.subtract.outer(periods, others)) / _DECAY).astype(np.float32)


def _median_margin(scores: Floats) -> float:
    best = np.sort(scores, axis=1)[:, -2:]
    return max(float(np.median(best[:, -1] - best[:, 0])), 0.1)
