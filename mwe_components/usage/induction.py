"""Finding an expression's usages from its contexts alone."""

import zlib
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..corpus.dates.periods import Periods
from .context.models import Method
from .features import Features
from .fit.fitting import fit_best, random_starts, refine
from .fit.mixture import Mixture, Observations, floored_log
from .fit.preparation import PreparedSample
from .fit.sample import Sample
from .model import Classifier
from .verdict.change import Change, Evidence
from .verdict.splitting import split_usages

# Context words are not independent, so the mixture is overconfident. This scales its log odds.
_CONFIDENCE = 0.4


class Fit(NamedTuple):
    """Usages, oldest first, and the tests of their change and of their groups."""

    prepared: PreparedSample
    evidence: Evidence
    change: Change
    difference: Change
    classifier: Classifier
    posteriors: Floats


def seed_for(expression: str, method: Method) -> list[int]:
    """Seed by expression, so that its result is independent of what else is traced, and where."""
    return [method.settings.seed, zlib.crc32(expression.encode())]


def from_contexts(
    sample: Sample,
    features: Features,
    counted: Bools,
    method: Method,
    periods: Periods,
    seed: list[int],
) -> Fit:
    """Find usages without any examples. EM starts from the clusters that the tests split off."""
    settings, exact = method.settings, method.model.exact
    prepared = PreparedSample.of(sample, features, counted, periods, method)
    evidence = evidence_of(sample, features, prepared, method, periods)
    change, difference, found = split_usages(evidence, settings, np.random.default_rng([*seed, 1]))
    usages = settings.usages or found.max(initial=0) + 1
    if exact or usages == 1 or usages != found.max(initial=0) + 1:
        observed, random = prepared.observed, np.random.default_rng(seed)
        starts = random_starts(observed, usages, settings.restarts, random, exact=exact)
        posteriors = fit_best(prepared.by_group(observed), starts, exact=exact)
    else:
        observed, start = prepared.damped, np.full(len(counted), -1)
        start[prepared.tested] = found
        posteriors = refine(prepared.by_group(observed), start, method.model.refining_steps)
    posteriors = posteriors[:, oldest_first(sample, observed, posteriors, periods)]
    mixture = Mixture.maximise(observed, posteriors[:, :, None])
    coefficients = _coefficients(prepared, observed, mixture, sample, 1 if exact else _CONFIDENCE)
    names = [str(number) for number in range(1, usages + 1)]
    classifier = Classifier(names, prepared.names if usages > 1 else [], *coefficients)
    return Fit(prepared, evidence, change, difference, classifier, posteriors)


def evidence_of(
    sample: Sample, features: Features, prepared: PreparedSample, method: Method, periods: Periods
) -> Evidence:
    """Gather the independent occurrences for the tests of change and of groups."""
    tested, contexts = prepared.tested, sample.contexts
    return Evidence(
        method.model.points(contexts[tested], features[tested]),
        prepared.weights[tested],
        prepared.documents[tested],
        periods.ticks(sample.rows["date"].to_numpy())[tested],
        contexts.occurrences["form"].codes[tested],
        prepared.groups[tested],
    )


def oldest_first(
    sample: Sample, observed: Observations, posteriors: Floats, periods: Periods
) -> Ints:
    """Order the usages by their mean dates."""
    ticks = periods.ticks(sample.rows["date"].to_numpy())
    mass = posteriors * (observed.weights * (observed.periods < periods.count))[:, None]
    return np.argsort((ticks @ mass + ticks.max() * 1e-9) / (mass.sum(axis=0) + 1e-9))


def _coefficients(
    prepared: PreparedSample,
    observed: Observations,
    mixture: Mixture,
    sample: Sample,
    confidence: float,
) -> tuple[Floats, Floats, Floats]:
    """Write the mixture as a classifier's priors, weights and slopes."""
    weights, slopes, offsets = (each[..., 0] for each in mixture.coefficients(observed.exponents))
    shares = mixture.shares[:, :, 0].copy()
    # Undated text gets the shares of the whole corpus, in which periods have their true sizes.
    counts = sample.totals["count"].groupby("period").sum()
    shares[-1] = np.average(shares[counts.index], axis=0, weights=counts)
    slopes = prepared.axes @ slopes
    priors = floored_log(shares) + offsets - prepared.centre @ slopes
    useful = slice(None if shares.shape[1] > 1 else 0)
    return confidence * priors, confidence * weights[useful], confidence * slopes
