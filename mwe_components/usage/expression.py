"""Fitting and testing one expression, from its sample."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints
from ..corpus.dates.periods import Periods
from ..matching.spelling import fold
from .context.accidents import is_accidental
from .context.contexts import Contexts
from .context.models import Method
from .examples.learning import from_examples, is_given
from .examples.reading import REJECTED
from .features import Features
from .fit.mixture import Mixture
from .fit.preparation import PreparedSample
from .fit.sample import Sample
from .induction import from_contexts, seed_for
from .model import Classifier
from .shares import Shares
from .verdict.change import Change, Evidence
from .verdict.keywords import is_formulaic, keywords
from .verdict.portraits import Portrait, portrait
from .verdict.splitting import search_for_change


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
    idiomatic: pd.DataFrame | None  # each tested line's `date`, `document`, `usage` and `chance`
    features: pd.DataFrame  # p(w|S), with a row for each pair of a bag and a value


def fit_expression(method: Method, periods: Periods, sample: Sample) -> FittedExpression:
    """Test one expression for change, and fit its usages."""
    settings, rows = method.settings, sample.rows
    expression, labels = rows["expression"].iloc[0], rows["usage"].to_numpy(object)
    sample, spelling = sample.spelled(method)
    contexts, features = sample.contexts, method(sample.contexts)
    counted = ~is_accidental(contexts, features) | (labels != "") | (not settings.skip_accidental)
    counted &= labels != REJECTED
    seed = seed_for(expression, method)
    fitting = from_examples if {*labels} - {"", REJECTED} else from_contexts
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
        _idiomatic(rows, features, classifier, posteriors, prepared.tested),
        probabilities,
    )


def _contexts_moved(
    change: Change, evidence: Evidence, contexts: Contexts, method: Method, seed: list[int]
) -> bool:
    """Tell whether contexts depend on the date, by the test or by the method's topic points."""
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
    given = is_given(rows)
    lines = rows[["expression", "place", "weight"]].assign(
        usage=usages.to_series().mask(given, rows["usage"].astype("str")).where(counted, ""),
        probability=np.where(given, 1, probabilities),
        evidence=pd.Series(prepared.weights).iloc[prepared.tested],
    )
    return lines[lines["place"] >= 0]


def _idiomatic(
    rows: pd.DataFrame, features: Features, classifier: Classifier, posteriors: Floats, tested: Ints
) -> pd.DataFrame | None:
    if features.idiomatic is None:
        return None
    usages = np.array(classifier.usages, object)[posteriors.argmax(axis=1)]
    return rows[["date", "document"]].assign(usage=usages, chance=features.idiomatic).iloc[tested]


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
