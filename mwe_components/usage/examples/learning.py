"""Fitting one expression's usages to a user's examples."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...arrays import Bools, Floats, Ints
from ...corpus.dates.periods import Periods
from ...errors import MweError
from ..context.models import Method
from ..features import Features
from ..fit.preparation import PreparedSample
from ..fit.sample import Sample
from ..induction import Fit, evidence_of, from_contexts, oldest_first
from ..model import Classifier
from ..verdict.change import find_change, find_difference
from ..verdict.clusters import distances
from ..verdict.criteria import TYPICAL_DISTANCE
from .reading import REJECTED
from .regression import regress
from .targets import Targets


@dataclass(frozen=True, eq=False)
class Learner:
    """One expression's lines, with the usages that are `found` without any example."""

    rows: pd.DataFrame
    prepared: PreparedSample
    features: Features
    points: Floats
    found: Ints
    trust: Floats
    wanted: int | None

    @classmethod
    def of(
        cls,
        sample: Sample,
        features: Features,
        counted: Bools,
        method: Method,
        periods: Periods,
        seed: list[int],
    ) -> "Learner":
        """Find usages as a run without examples would, so that they are those the user saw."""
        rows = sample.rows.replace({"usage": {REJECTED: ""}})
        prepared = PreparedSample.of(sample, features, counted, periods, method)
        found, trust = np.zeros(len(rows), int), prepared.weights
        if len(drawn := np.flatnonzero(rows["drawn"])):
            seen = (counted | (sample.rows["usage"] == REJECTED).to_numpy())[drawn]
            before = from_contexts(sample[drawn], features[drawn], seen, method, periods, seed)
            probabilities = before.classifier.probabilities(features, rows["period"].to_numpy())
            found, trust = probabilities.argmax(axis=1), trust * probabilities.max(axis=1) ** 2
        points = method.model.points(sample.contexts, features)
        return cls(rows, prepared, features, points, found, trust, method.settings.usages)

    def fit(
        self, *, dated: bool = False, corrects: bool = False, hidden: Bools | bool = False
    ) -> tuple[Classifier, Floats]:
        """Return the classifier, and each line's probabilities. `hidden` lines are left out.

        If it `corrects`, examples that have only numbers refer to the usages that were found.
        """
        hidden = np.broadcast_to(hidden, len(self.rows))
        rows = self.rows.assign(usage=self.rows["usage"].mask(hidden, ""))
        trust, given = self.trust * ~hidden, is_given(rows)
        targets = Targets.of(rows, self.found, trust, self.points, self.wanted, corrects=corrects)
        classifier = regress(targets, self.prepared, self.features, dated=dated)
        posteriors = classifier.probabilities(self.features, rows["period"].to_numpy())
        posteriors[given] = targets.shares[given]
        return classifier, posteriors


def from_examples(
    sample: Sample,
    features: Features,
    counted: Bools,
    method: Method,
    periods: Periods,
    seed: list[int],
) -> Fit:
    """Correct and name the usages that are found without the examples, and test those."""
    settings, named = method.settings, len({*sample.rows["usage"]} - {"", REJECTED})
    if named > (settings.usages or named):
        expression = sample.rows["expression"].iloc[0]
        raise MweError(f"The examples name {named} usages of {expression!r}: raise --usages.")
    learner = Learner.of(sample, features, counted, method, periods, seed)
    prepared = learner.prepared
    # The tests need labels that were fitted without dates.
    evidence = evidence_of(sample, features, prepared, method, periods)
    usages = learner.fit(corrects=True)[1][prepared.tested].argmax(axis=1)
    clusters = usages[:, None] == np.unique(usages)[: None if len({*usages}) > 1 else 0]
    apart = distances(evidence.points, evidence.weights, clusters).clip(TYPICAL_DISTANCE)
    random = np.random.default_rng([*seed, 1])
    change, difference = (
        test(evidence, clusters, apart, settings.min_effect, random)
        for test in (find_change, find_difference)
    )
    classifier, posteriors = learner.fit(dated=periods.dated, corrects=True)
    order = oldest_first(sample, prepared.observed, posteriors, periods)
    ordered = classifier.ordered(order), posteriors[:, order]
    return Fit(prepared, evidence, change, difference, *ordered)


def is_given(rows: pd.DataFrame) -> Bools:
    """Tell which lines a user labelled. A `typical` line only names its usage, and is not one."""
    return ((rows["usage"] != "") & ~rows["typical"]).to_numpy(bool)
