"""The interface of a context model: the features that it returns, and its settings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from ..arrays import Floats, Ints
from ..arrays.sparse import cross_count
from ..matching.column import Column
from ..settings import TraceSettings
from .context.contexts import Contexts

ROLES = ("verb", "noun", "modifier", "other")

_COMPARED_FEATURES = 200
_IDIOM_WEIGHT = 0.5  # beside a vector of length 1. Saved models rely on it


@dataclass(frozen=True, eq=False)
class Bag:
    """Draws from one multinomial: occurrence `rows[i]` has the feature `values[i]`.

    `weight` is the exponent on its likelihood, which allows for bags that overlap. A `topical` bag
    says what the text is about, and counts for less where a usage changed.
    """

    rows: Ints
    values: Column
    weight: float = 1.0
    smoothing: float = 0.5
    topical: bool = False


class Syntax(NamedTuple):
    """For each occurrence, two probabilities and its place in `ROLES`.

    It is `whole` if its words form one phrase, and a `unit` if a dictionary would list it.
    """

    whole: Floats
    unit: Floats
    role: Ints

    @classmethod
    def of(cls, scores: Floats) -> "Syntax":
        """Read rows of two log odds, and a score for each role."""
        return cls(expit(scores[:, 0]), expit(scores[:, 1]), scores[:, 2:].argmax(axis=1))


@dataclass(frozen=True, eq=False)
class Features:
    """Named bags, and optionally each occurrence's vector, syntax and chance of being idiomatic."""

    bags: Mapping[str, Bag]
    vectors: Floats | None = None
    syntax: Syntax | None = None
    idiomatic: Floats | None = None

    @property
    def inputs(self) -> Floats | None:
        """The vectors, with the chance of being idiomatic as a last dimension if it is known."""
        if self.vectors is None or self.idiomatic is None:
            return self.vectors
        return np.column_stack([self.vectors, _IDIOM_WEIGHT * self.idiomatic])

    def __getitem__(self, rows: Ints) -> "Features":
        """Select occurrences by their numbers, which must be in order."""
        bags = {}
        for name, bag in self.bags.items():
            kept = np.isin(bag.rows, rows)
            bags[name] = replace(
                bag, rows=rows.searchsorted(bag.rows[kept]), values=bag.values[kept]
            )
        syntax = None if self.syntax is None else Syntax._make(each[rows] for each in self.syntax)
        vectors, idiomatic = (
            None if a is None else a[rows] for a in (self.vectors, self.idiomatic)
        )
        return Features(bags, vectors, syntax, idiomatic)


def points_of(contexts: Contexts, features: Features) -> Floats:
    """Place occurrences for the test of change: by their vectors, or else by their bags.

    Points have a length of about 1. Rare features count towards it, and are then left out.
    """
    if features.vectors is not None and len(contexts):
        return features.vectors / max(np.sqrt((features.vectors**2).sum(axis=1).mean()), 1e-12)
    blocks = [
        cross_count(bag.rows, bag.values.codes, bag.weight, (len(contexts), len(bag.values.values)))
        for bag in features.bags.values()
    ]
    table = sparse.hstack([sparse.csr_array((len(contexts), 1)), *blocks], "csr")
    squares = table * table
    # Equally common features are kept or left together, whatever order they were numbered in.
    totals = squares.sum(axis=0)
    least = np.sort(np.append(totals, np.zeros(_COMPARED_FEATURES)))[-_COMPARED_FEATURES - 1]
    return table[:, totals > least].toarray() / np.sqrt(squares.sum(axis=1)).clip(1e-9)[:, None]


@dataclass(frozen=True)
class ContextModel:
    """A way to describe contexts, with all the choices that go with it."""

    describe: Callable[[Contexts, TraceSettings], Features]
    points: Callable[[Contexts, Features], Floats] = points_of
    window: int = 10  # tokens on each side, unless the user says otherwise
    sample_size: int | None = 2000  # the most occurrences that are fitted. None means all
    exact: bool = False  # fit by the paper's EM to the letter
    refining_steps: int = 60  # of EM, when it starts from the clusters that the test found
    reads_annotation: bool = True  # tags and relations, which new text then needs too
    reads_spelling: bool = False  # the expression's commonest written form
    # Why a small effect may hide a change. If set, any significant result rules out `stable`.
    blind_spot: str = "The effect is below --min-effect, which was not chosen for this method."
    # A second set of points. A change in these rules out `stable`, but gives no verdict of change.
    blind_points: Callable[[Contexts], Floats] | None = None
    # Runs before the fit, with the corpus's language, and returns the settings to fit and save.
    prepare: Callable[[TraceSettings, str], TraceSettings] = lambda settings, _: settings
