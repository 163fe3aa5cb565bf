"""All that is learned about one expression from its sample."""

import zlib
from dataclasses import dataclass, replace
from typing import NamedTuple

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
from .examples.reading import REJECTED
from .examples.regression import regress
from .examples.targets import Targets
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


class _Fit(NamedTuple):
    """Usages, oldest first, and the tests of their change and of their groups."""

    prepared: PreparedSample
    evidence: Evidence
    change: Change
    difference: Change
    classifier: Classifier
    posteriors: Floats


def fit_expression(method: Method, periods: Periods, sample: Sample) -> FittedExpression:
    """Test one expression for change, and fit its usages."""
    settings, rows = method.settings, sample.rows
    expression, labels = rows["expression"].iloc[0], rows["usage"].to_numpy(object)
    spelling = sample.contexts.commonest_spelling() if method.model.reads_spelling else ""
    sample = replace(sample, contexts=sample.contexts.spelled(Column.filled(spelling, len(rows))))
    contexts, features = sample.contexts, method(sample.contexts)
    counted = ~is_accidental(contexts, features) | (labels != "") | (not settings.skip_accidental)
    counted &= labels != REJECTED
    # Seeding by expression keeps its result independent of what else is traced, and where.
    seed = [settings.seed, zlib.crc32(expression.encode())]
    fitting = _from_examples if {*labels} - {"", REJECTED} else _from_contexts
    prepared, evidence, change, difference, classifier, posteriors = fitting(
        sample, features, counted, method, periods, seed
    )
    classifier = replace(classifier, spelling=spelling)

    mixture = Mixture.maximise(prepared.observed, posteriors[:, :, None])
    probabilities = pd.DataFrame(mixture.features[:, :, 0], columns=classifier.usages)
    probabilities.index = pd.Index(prepared.names, object, tupleize_cols=False)
    words, weighted = contexts.tokens["word"].map(fold), posteriors * prepared.weights[:, None]
    estimated = sample, posteriors, counted, prepared.weights
    return FittedExpression(
        expression,
        classifier,
        replace(change, cluster=None),
        replace(difference, cluster=None),
        _contexts_moved(change, evidence, contexts[prepared.tested], method, seed),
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


def _evidence(
    sample: Sample, features: Features, prepared: PreparedSample, method: Method, periods: Periods
) -> Evidence:
    tested, contexts = prepared.tested, sample.contexts
    return Evidence(
        method.model.points(contexts[tested], features[tested]),
        prepared.weights[tested],
        prepared.documents[tested],
        periods.ticks(sample.rows["date"].to_numpy())[tested],
        contexts.occurrences["form"].codes[tested],
        prepared.groups[tested],
    )


def _from_contexts(
    sample: Sample,
    features: Features,
    counted: Bools,
    method: Method,
    periods: Periods,
    seed: list[int],
) -> _Fit:
    """Find usages without any examples. EM starts from the clusters that the tests split off."""
    settings, exact = method.settings, method.model.exact
    prepared = PreparedSample.of(sample, features, counted, periods, method)
    evidence = _evidence(sample, features, prepared, method, periods)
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
    posteriors = posteriors[:, _oldest_first(sample, observed, posteriors, periods)]
    mixture = Mixture.maximise(observed, posteriors[:, :, None])
    coefficients = _coefficients(prepared, observed, mixture, sample, 1 if exact else _CONFIDENCE)
    names = [str(number) for number in range(1, usages + 1)]
    classifier = Classifier(names, prepared.names if usages > 1 else [], *coefficients)
    return _Fit(prepared, evidence, change, difference, classifier, posteriors)


def _from_examples(
    sample: Sample,
    features: Features,
    counted: Bools,
    method: Method,
    periods: Periods,
    seed: list[int],
) -> _Fit:
    """Correct and name the usages that are found without the examples, and test those."""
    settings, rows = method.settings, sample.rows.replace({"usage": {REJECTED: ""}})
    when, named = rows["period"].to_numpy(), rows["usage"].nunique() - (rows["usage"] == "").any()
    if named > (settings.usages or named):
        expression = rows["expression"].iloc[0]
        raise MweError(f"The examples name {named} usages of {expression!r}: raise --usages.")
    prepared = PreparedSample.of(sample, features, counted, periods, method)
    # Those of the lines that were drawn anyway give the usages that the user saw.
    found, sureness = np.zeros(len(rows), int), np.ones(len(rows))
    if len(drawn := np.flatnonzero(rows["drawn"])):
        were_counted = (counted | (sample.rows["usage"] == REJECTED).to_numpy())[drawn]
        before = _from_contexts(sample[drawn], features[drawn], were_counted, method, periods, seed)
        probabilities = before.classifier.probabilities(features, when)
        found, sureness = probabilities.argmax(axis=1), probabilities.max(axis=1) ** 2
    points = method.model.points(sample.contexts, features)
    targets = Targets.of(rows, found, prepared.weights * sureness, points, settings.usages)

    def fitted(*, dated: bool) -> tuple[Classifier, Floats]:
        classifier = regress(targets, prepared, features, dated=dated)
        posteriors, given = classifier.probabilities(features, when), _is_given(rows)
        posteriors[given] = targets.shares[given]
        return classifier, posteriors

    # The tests get labels that know nothing of dates.
    evidence = _evidence(sample, features, prepared, method, periods)
    usages = fitted(dated=False)[1][prepared.tested].argmax(axis=1)
    clusters = usages[:, None] == np.unique(usages)[: None if len({*usages}) > 1 else 0]
    apart = distances(evidence.points, evidence.weights, clusters).clip(TYPICAL_DISTANCE)
    random = np.random.default_rng([*seed, 1])
    change, difference = (
        test(evidence, clusters, apart, settings.min_effect, random)
        for test in (find_change, find_difference)
    )
    classifier, posteriors = fitted(dated=periods.dated)
    order = _oldest_first(sample, prepared.observed, posteriors, periods)
    return _Fit(
        prepared, evidence, change, difference, classifier.ordered(order), posteriors[:, order]
    )


def _is_given(rows: pd.DataFrame) -> Bools:
    """Tell which lines a user labelled. A typical line only lends its usage a name."""
    return ((rows["usage"] != "") & ~rows["typical"]).to_numpy(bool)


def _oldest_first(
    sample: Sample, observed: Observations, posteriors: Floats, periods: Periods
) -> Ints:
    ticks = periods.ticks(sample.rows["date"].to_numpy())
    mass = posteriors * (observed.weights * (observed.periods < periods.count))[:, None]
    return np.argsort((ticks @ mass + ticks.max() * 1e-9) / (mass.sum(axis=0) + 1e-9))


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
    given = _is_given(rows)
    lines = rows[["expression", "place", "weight"]].assign(
        usage=usages.to_series().mask(given, rows["usage"].astype("str")).where(counted, ""),
        probability=np.where(given, 1, probabilities),
        evidence=pd.Series(prepared.weights).iloc[prepared.tested],
    )
    return lines[lines["place"] >= 0]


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
