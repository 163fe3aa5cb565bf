"""All that is learned about one expression."""

import zlib
from dataclasses import dataclass
from itertools import count

import numpy as np
import pandas as pd
from scipy import sparse

from ..arrays import Floats
from ..arrays.sparse import summing
from ..corpus.dates.periods import Periods
from ..errors import MweError
from ..matching.lexicon import fold
from .context.contexts import Contexts
from .context.lexical import frame
from .context.methods import Method
from .features import Features
from .fit.fitting import Fit, Fitter
from .fit.mixture import floored_log
from .fit.preparation import PreparedSample
from .fit.sample import Sample
from .model import Classifier
from .verdict.distances import discrepancy, distance
from .verdict.emergence import Change
from .verdict.keywords import is_formulaic, keywords

_DOUBT = 10
# Context words are far from independent, so the mixture is much too sure of its labels.
_CONFIDENCE = 0.4


@dataclass(frozen=True, eq=False)
class FittedExpression:
    """One expression's usages over time.

    `totals` has the count and the documents of each attested period. `shares` and `sizes` have a
    row for each of those: p(S|Y), and the number of independent observations behind it.
    """

    expression: str
    classifier: Classifier
    change: Change
    degree: float
    totals: pd.DataFrame
    shares: Floats
    sizes: Floats
    keywords: list[str]
    formulaic: bool
    features: pd.DataFrame  # p(w|S), with a row for each pair of a bag and a value


def fit_expression(method: Method, periods: Periods, sample: Sample) -> FittedExpression:
    """Fit and judge one expression."""
    settings, rows = method.settings, sample.rows
    expression = rows["expression"].iloc[0]
    anchors, names = pd.factorize(rows["usage"].where(rows["usage"] != ""), sort=True)
    if settings.usages is not None and settings.usages < len(names):
        raise MweError(f"The examples name {len(names)} usages of {expression!r}: raise --usages.")
    features = method(sample.contexts)
    prepared = PreparedSample.of(sample, features, anchors, periods, settings)
    dated = slice(int((rows["period"] < periods.count).sum()))
    fitter = Fitter(
        prepared,
        periods.ticks(rows["date"].to_numpy()[dated]),
        _frames(sample.contexts)[dated],
        settings,
        # Seeding by expression keeps its result independent of what else is traced, and where.
        np.random.default_rng([settings.seed, zlib.crc32(expression.encode())]),
    )
    fit, change = fitter.choose(settings.usages or (max(len(names), 2) if len(names) else None))

    usages = _named(fit.order.tolist(), list(names))
    by_period = summing(rows["period"].to_numpy(), periods.count + 1)[sample.totals.index]
    mass = by_period @ (fit.posteriors * rows["weight"].to_numpy()[:, None])
    probabilities = pd.DataFrame(fit.mixture.features[:, :, 0], columns=usages)
    probabilities.index = pd.Index(prepared.names, object, tupleize_cols=False)
    words = sample.contexts.tokens["word"].map(fold)
    evidence = fit.posteriors * prepared.weights[:, None]
    return FittedExpression(
        expression,
        _classifier(prepared, fit, usages, sample, 1 if fitter.exact else _CONFIDENCE),
        change,
        _degree(fit, change, features),
        sample.totals,
        mass / mass.sum(axis=1, keepdims=True),
        by_period @ prepared.weights,
        keywords(sample.contexts, words, evidence),
        is_formulaic(sample.contexts, words, evidence),
        probabilities,
    )


def _named(anchors: list[int], names: list[str]) -> list[str]:
    """Name usages after their examples, and the others by their places or the next free numbers."""
    usages: list[str] = []
    for place, anchor in enumerate(anchors, 1):
        free = (name for name in map(str, count(place)) if name not in {*names, *usages})
        usages.append(names[anchor] if anchor < len(names) else next(free))
    return usages


def _frames(contexts: Contexts) -> sparse.csr_array:
    """Code each occurrence's frame as two indicators."""
    sides = [summing(side.codes, len(side.values)).T for side in frame(contexts)]
    return sparse.hstack(sides, "csr")


def _classifier(
    prepared: PreparedSample, fit: Fit, usages: list[str], sample: Sample, confidence: float
) -> Classifier:
    weights, slopes, offsets = (
        each[..., 0] for each in fit.mixture.coefficients(fit.observed.exponents)
    )
    shares = fit.mixture.shares[:, :, 0].copy()
    # Undated text gets the shares of the whole corpus, in which periods have their true sizes.
    counts = sample.totals["count"]
    shares[-1] = np.average(shares[counts.index], axis=0, weights=counts)
    slopes = prepared.axes @ slopes
    priors = floored_log(shares) + offsets - prepared.centre @ slopes
    useful = slice(None if len(usages) > 1 else 0)
    scaled = (confidence * each for each in (priors, weights[useful], slopes))
    return Classifier(usages, prepared.names[useful], *scaled)


def _degree(fit: Fit, change: Change, features: Features) -> float:
    """Measure how far contexts moved: across the change, or else from the first half to the second.

    That is the distance between their frames or vectors, shrunk where either side has few.
    """
    evidence = fit.evidence
    ticks, weights = evidence.ticks, evidence.weights
    if not evidence.cuts.any():
        return np.nan
    sizes = evidence.before(np.ones(len(ticks)))
    middle = np.where(evidence.cuts, np.abs(sizes - sizes[-1] / 2), np.inf).argmin()
    cut = ticks[evidence.starts[middle]] if change.usage is None else change.cut or 0
    early = weights * (ticks < cut)
    late = weights - early
    if features.vectors is None:
        moved = distance(evidence.frames, early, late)
    else:
        moved = discrepancy(features.vectors[: len(ticks)], early, late)
    size = early.sum() * late.sum() / weights.sum()
    return max(moved, 0) * size / (size + _DOUBT)
