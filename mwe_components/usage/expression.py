"""All that is learned about one expression from its sample."""

import zlib
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints
from ..corpus.dates.periods import Periods
from ..errors import MweError
from ..matching.column import Column
from ..matching.spelling import fold
from .context.accidents import is_accidental
from .context.contexts import Contexts
from .context.models import Method
from .features import Features
from .fit.fitting import fit_best, random_starts, refine
from .fit.mixture import Mixture, Observations, floored_log
from .fit.preparation import PreparedSample
from .fit.sample import Sample
from .model import Classifier
from .shares import Shares
from .verdict.change import Change, Evidence, find_change, find_difference
from .verdict.clusters import distances
from .verdict.criteria import TYPICAL_DISTANCE
from .verdict.keywords import is_formulaic, keywords
from .verdict.portraits import Portrait, portrait
from .verdict.splitting import search_for_change, split_usages

# Context words are far from independent, so the mixture is much too sure of its labels.
_CONFIDENCE = 0.4


@dataclass(frozen=True, eq=False)
class FittedExpression:
    """One expression's usages over time.

    `change` is the test of its history, and `difference` that of its groups. `lines`
    has the `place`, `usage` and `probability` of each occurrence in the sample, and its weight as
    `evidence` if it was tested. An accidental one has no usage.
    """

    expression: str
    classifier: Classifier
    change: Change
    difference: Change
    contexts_moved: bool  # they depend on the date, whatever the effect
    graded_change: float
    lines: pd.DataFrame
    by_period: Shares
    by_group: Shares | None
    keywords: list[str]
    portraits: list[Portrait]
    formulaic: bool
    features: pd.DataFrame  # p(w|S), with a row for each pair of a bag and a value


def fit_expression(method: Method, periods: Periods, sample: Sample) -> FittedExpression:
    """Test one expression for change, and fit its usages."""
    settings, rows = method.settings, sample.rows
    expression = rows["expression"].iloc[0]
    anchors, names = pd.factorize(rows["usage"].where(rows["usage"] != ""), sort=True)
    if settings.usages is not None and settings.usages < len(names):
        raise MweError(f"The examples name {len(names)} usages of {expression!r}: raise --usages.")
    spelling = sample.contexts.commonest_spelling() if method.model.reads_spelling else ""
    contexts = sample.contexts.spelled(Column.filled(spelling, len(rows)))
    features = method(contexts)
    counted = ~is_accidental(contexts, features) | (anchors >= 0) | (not settings.skip_accidental)
    prepared = PreparedSample.of(sample, features, anchors, counted, periods, method)
    ticks, tested = periods.ticks(rows["date"].to_numpy()), prepared.tested
    evidence = Evidence(
        method.model.points(contexts[tested], features[tested]),
        prepared.weights[tested],
        prepared.documents[tested],
        ticks[tested],
        contexts.occurrences["form"].codes[tested],
        prepared.groups[tested],
    )
    # Seeding by expression keeps its result independent of what else is traced, and where.
    seed = [settings.seed, zlib.crc32(expression.encode())]
    change, difference, observed, posteriors = _test_and_fit(prepared, evidence, method, seed)

    mass = posteriors * (observed.weights * (rows["period"] < periods.count)).to_numpy()[:, None]
    oldest_first = np.argsort((ticks @ mass + ticks.max() * 1e-9) / (mass.sum(axis=0) + 1e-9))
    posteriors, usages = posteriors[:, oldest_first], _named(oldest_first.tolist(), list(names))
    mixture = Mixture.maximise(observed, posteriors[:, :, None])
    confidence = 1 if method.model.exact else _CONFIDENCE
    coefficients = _coefficients(prepared, observed, mixture, sample, confidence)
    classifier = Classifier(
        usages, prepared.names if len(usages) > 1 else [], *coefficients, spelling
    )
    probabilities = pd.DataFrame(mixture.features[:, :, 0], columns=usages)
    probabilities.index = pd.Index(prepared.names, object, tupleize_cols=False)
    words, weighted = contexts.tokens["word"].map(fold), posteriors * prepared.weights[:, None]
    estimated = sample, posteriors, counted, prepared.weights
    return FittedExpression(
        expression,
        classifier,
        replace(change, cluster=None),
        replace(difference, cluster=None),
        _contexts_moved(change, evidence, contexts[tested], method, seed),
        _graded_change(evidence),
        _lines(rows, classifier, features, counted, prepared),
        Shares.by("period", *estimated),
        Shares.by("group", *estimated) if rows["group"].iloc[0] else None,
        keywords(contexts, words, weighted),
        [
            portrait(contexts, words, features.syntax, own, weighted.sum(axis=1) - own)
            for own in weighted.T
        ],
        is_formulaic(contexts, words, weighted),
        probabilities,
    )


def _contexts_moved(
    change: Change, evidence: Evidence, contexts: Contexts, method: Method, seed: list[int]
) -> bool:
    """Tell whether contexts depend on the date, also in ways to which the test was blind."""
    settings, blind_points = method.settings, method.model.blind_points
    if not change.p_value <= settings.false_discovery_rate and len(contexts) and blind_points:
        unseen = replace(evidence, points=blind_points(contexts))
        change, _, _ = search_for_change(unseen, settings, np.random.default_rng([*seed, 2]))
    return change.p_value <= settings.false_discovery_rate


def _lines(
    rows: pd.DataFrame,
    classifier: Classifier,
    features: Features,
    counted: Bools,
    prepared: PreparedSample,
) -> pd.DataFrame:
    usages, probabilities = classifier.classify(features, rows["period"].to_numpy())
    lines = rows[["expression", "place", "weight"]].assign(
        usage=usages.to_series().where(counted, ""),
        probability=probabilities,
        evidence=pd.Series(prepared.weights).iloc[prepared.tested],
    )
    return lines[lines["place"] >= 0]


def _test_and_fit(
    prepared: PreparedSample,
    evidence: Evidence,
    method: Method,
    seed: list[int],
) -> tuple[Change, Change, Observations, Floats]:
    """Return both tests, the observations and the posteriors. EM starts from what changed."""
    observed, testing = prepared.observed, np.random.default_rng([*seed, 1])
    settings, exact = method.settings, method.model.exact
    named, by_group = observed.anchors.max() + 1, prepared.by_group

    def fit_from_random(observed: Observations, usages: int) -> Floats:
        random = np.random.default_rng(seed)
        starts = random_starts(observed, usages, settings.restarts, random, exact=exact)
        return fit_best(observed, starts, exact=exact)

    if (
        named and settings.usages != 1
    ):  # the clusters are the user's own usages, fitted without dates
        usages = settings.usages or max(named, 2)
        undated = replace(prepared.damped, pooling=0 * observed.pooling, overall=1)
        blind = fit_from_random(undated, usages)
        clusters = blind[prepared.tested].argmax(axis=1)[:, None] == np.arange(usages)
        apart = distances(evidence.points, evidence.weights, clusters).clip(TYPICAL_DISTANCE)
        change, difference = (
            test(evidence, clusters, apart, settings.min_effect, testing)
            for test in (find_change, find_difference)
        )
        if exact:
            return change, difference, observed, fit_from_random(by_group(observed), usages)
        posteriors = fit_best(by_group(prepared.damped), blind[:, :, None])
        return change, difference, prepared.damped, posteriors

    change, difference, found = split_usages(evidence, settings, testing)
    usages = settings.usages or found.max(initial=0) + 1
    if exact or usages == 1 or usages != found.max(initial=0) + 1:
        return change, difference, observed, fit_from_random(by_group(observed), usages)
    start = np.full(len(observed.weights), -1)
    start[prepared.tested] = found
    posteriors = refine(by_group(prepared.damped), start, method.model.refining_steps)
    return change, difference, prepared.damped, posteriors


def _named(anchors: list[int], names: list[str]) -> list[str]:
    """Name usages after their examples, and the others by their places or the next free numbers."""
    usages: list[str] = []
    for place, anchor in enumerate(anchors, 1):
        free = (name for name in map(str, count(place)) if name not in {*names, *usages})
        usages.append(names[anchor] if anchor < len(names) else next(free))
    return usages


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


def _graded_change(evidence: Evidence) -> float:
    """Average half the squared distance, or the cosine distance, from earlier to later points."""
    ticks, weights = evidence.ticks, evidence.weights
    cuts: Ints = np.flatnonzero(np.diff(ticks)) + 1
    if not len(cuts):
        return np.nan
    # The cut that divides the dates best, which for a corpus of two eras lies between them.
    sizes, sums = np.cumsum(weights), np.cumsum(weights * (ticks - np.average(ticks, 0, weights)))
    cut = cuts[(sums[cuts - 1] ** 2 / sizes[cuts - 1] / (sizes[-1] - sizes[cuts - 1])).argmax()]
    points = np.column_stack([evidence.points, (evidence.points**2).sum(axis=1)])
    early, late = (np.average(points[side], 0, weights[side]) for side in np.s_[:cut, cut:])
    return float((early[-1] + late[-1]) / 2 - early[:-1] @ late[:-1])
