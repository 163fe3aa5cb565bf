"""Training a labeller from examples alone, with no dates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ...corpus.dates.periods import Periods
from ...errors import MweError
from ...matching.notation import plain_name
from ..context.models import Method
from ..fit.sample import Sample
from ..induction import seed_for
from ..model import Classifier, UsageModel
from .learning import Learner
from .reading import REJECTED

_FOLDS = 10
_WORD = re.compile(r"\w+")


@dataclass(frozen=True, eq=False)
class Trained:
    """One expression's classifier, and its row of the table of scores."""

    classifier: Classifier
    scores: dict[str, object]


def as_written(labels: pd.DataFrame) -> pd.DataFrame:
    """Name each expression as its first example does."""
    return labels.assign(expression=labels.groupby("expression")["name"].transform("first"))


def are_inflected(labels: pd.DataFrame) -> bool:
    """Tell whether a marked example has other forms of its expression's words."""
    for row in labels[labels["low"] >= 0].itertuples():
        marked, named = (
            _WORD.findall(plain_name(t)) for t in (row.text[row.low : row.high], row.name)
        )
        if len(marked) == len(named) and marked != named:
            return True
    return False


def lone_usages(labels: pd.DataFrame) -> list[str]:
    """Describe each expression whose examples have only one usage, with its first row."""
    labels = labels[labels["usage"] != REJECTED]
    lone = labels[labels.groupby("expression")["usage"].transform("nunique") == 1]
    return [
        f"{row.where}: all examples of {row.name!r} are {row.usage!r}. Add some of another usage."
        for row in lone.drop_duplicates("expression").itertuples()
    ]


def train_expression(method: Method, sample: Sample, *, validated: bool = True) -> Trained:
    """Fit one expression. If `validated`, label each example by a fit that has not seen it."""
    sample = sample[np.flatnonzero(sample.rows["usage"] != REJECTED)]
    # Tags and relations are left out, so that the model works in any pipeline.
    sample, spelling = replace(sample, contexts=sample.contexts.unannotated()).spelled(method)
    labels, expression = sample.rows["usage"].to_numpy(object), sample.rows["expression"].iloc[0]
    counted, seed, given = np.ones(len(labels), bool), seed_for(expression, method), labels != ""
    learner = Learner.of(sample, method(sample.contexts), counted, method, Periods.timeless(), seed)
    classifier = replace(learner.fit()[0], spelling=spelling)
    scores = {"expression": expression, "usages": ", ".join(classifier.usages)}
    scores |= {"examples": int(given.sum()), "unlabelled": int((~given).sum())}
    if validated:
        right = pd.Series(_held_out_labels(learner) == labels)[given]
        balanced = right.groupby(labels[given]).mean().mean()
        scores |= {"accuracy": right.mean(), "balanced_accuracy": balanced}
    return Trained(classifier, scores)


def model_of(method: Method, trained: Sequence[Trained]) -> UsageModel:
    """Join the expressions' classifiers."""
    if not trained:
        raise MweError("No example has a usage.")
    classifiers = {str(each.scores["expression"]): each.classifier for each in trained}
    return UsageModel(method, Periods.timeless(), [], classifiers)


def _held_out_labels(learner: Learner) -> np.ndarray:
    """Divide each usage's documents evenly into folds, and label each fold from the others."""
    rows = learner.rows
    examples = rows[rows["usage"] != ""].drop_duplicates("document")
    turns = examples.groupby("usage").cumcount() % _FOLDS
    folds = rows["document"].map(turns.set_axis(examples["document"])).to_numpy()
    labels = np.full(len(rows), "", object)
    for fold in range(turns.max() + 1):
        hidden = folds == fold
        if (rows["usage"][~hidden] != "").any():
            classifier, probabilities = learner.fit(hidden=hidden)
            labels[hidden] = np.array(classifier.usages)[probabilities[hidden].argmax(axis=1)]
    return labels
