"""Turning a sample's features into the arrays that EM reads."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from ...arrays import Bools, Floats, Ints
from ...corpus.dates.periods import Periods
from ...semantics.embedding import principal_axes
from ..context.models import Method
from ..features import Features
from .independence import originals
from .mixture import Observations
from .sample import Sample

_DIMENSIONS = 12
_REPEATS = 0.7  # k occurrences in one document weigh k ** (1 − this)
_DECAY = 1.5  # a period at distance d weighs exp(−d / this) in the prior
_REACH = 30  # periods, beyond which that weight is negligible
_TOPIC_DAMPING = 1 / 3
_MOST_TESTED = 2000
_NEGLIGIBLE = 1e-3


@dataclass(frozen=True, eq=False)
class PreparedSample:
    """One expression's observations, and how they were derived from its features.

    Column v of the counts is `names[v]`, a bag's name and a value. The vectors are
    `(features.vectors - centre) @ axes`. `weights` is each occurrence's worth as evidence, and
    `tested` lists the occurrences that the test of change reads.
    """

    observed: Observations
    names: list[tuple[str, str]]
    topical: Bools
    centre: Floats
    axes: Floats
    documents: Ints
    weights: Floats
    tested: Ints
    groups: Ints

    @classmethod
    def of(
        cls,
        sample: Sample,
        features: Features,
        counted: Bools,
        periods: Periods,
        method: Method,
    ) -> "PreparedSample":
        """Set up the paper's model exactly, or else the one that is robust to sparse data.

        Examples from outside the corpus have a period of their own, after the last. Occurrences
        that are not `counted` are no evidence.
        """
        rows, settings, exact = sample.rows, method.settings, method.model.exact
        documents, when = pd.factorize(rows["document"])[0], rows["period"].to_numpy()
        given, (independent, tested) = (
            rows["weight"].to_numpy(float),
            _independent(sample, counted, periods),
        )
        # Weighted rows set the proportions, but are no more evidence than Kish's effective size.
        scale = np.bincount(when, given)[when] / np.bincount(when, given**2)[when]
        weights = given * scale * _repeat_weights(documents, independent)
        fitting, pooling = given, sparse.eye_array(periods.count + 1, format="csr")
        if not exact:
            # Give thin periods more weight: they are often the only evidence of the old usage.
            fitting = weights / np.sqrt(np.maximum(np.bincount(when, weights), 3))[when]
            fitting *= weights.sum() / fitting.sum()
            pooling = _pooling(np.unique(when[when < periods.count]), periods.count)

        blocks, names, columns = [], [], []
        for number, (name, bag) in enumerate(features.bags.items()):
            codes, size = bag.values.codes.astype(np.int64), len(bag.values.values)
            spread = np.bincount(np.unique(documents[bag.rows] * size + codes) % max(size, 1))
            attested = np.flatnonzero(spread >= (1 if exact else 2))
            kept = sorted(attested.tolist(), key=bag.values.values.__getitem__)
            entries = np.ones(len(codes)), (bag.rows, codes)
            blocks.append(sparse.csc_array(entries, (len(rows), size))[:, kept])
            names += [(name, bag.values.values[code]) for code in kept]
            smoothing = bag.smoothing if settings.smoothing is None else settings.smoothing
            columns += [(number, bag.weight, smoothing, bag.topical)] * len(kept)
        bags, exponents, pseudo_counts, topical = np.array(columns).reshape(-1, 4).T

        vectors = np.empty((len(rows), 0)) if features.vectors is None else features.vectors
        centre = vectors.mean(axis=0)
        axes = principal_axes(vectors - centre, _DIMENSIONS)
        if axes.shape[1]:
            axes = axes / (((vectors - centre) @ axes).std() or 1)
        observed = Observations(
            sparse.hstack([sparse.csc_array((len(rows), 0)), *blocks], "csr"),
            bags.astype(int),
            exponents,
            pseudo_counts,
            (vectors - centre) @ axes,
            when,
            pooling,
            fitting,
            0 if exact else 1 / weights.sum(),
        )
        groups = pd.factorize(rows["group"])[0]
        return cls(observed, names, topical > 0, centre, axes, documents, weights, tested, groups)

    @cached_property
    def damped(self) -> Observations:
        """The same with less weight on topic, which drifts whether or not usage changes."""
        damping = np.where(self.topical, _TOPIC_DAMPING, 1)
        return replace(self.observed, exponents=self.observed.exponents * damping)

    def by_group(self, observed: Observations) -> Observations:
        """Condition p(S|·) on the group as well. A period then borrows only within its group."""
        if not self.groups.any():
            return observed
        cells, inverse = np.unique([self.groups, observed.periods], axis=1, return_inverse=True)
        near = observed.pooling[cells[1]][:, cells[1]].tocoo()
        weights = near.data * (cells[0, near.row] == cells[0, near.col])
        pooling = sparse.csr_array((weights, near.coords), near.shape)
        pooling.eliminate_zeros()
        return replace(observed, periods=inverse.ravel(), pooling=pooling)


def _pooling(attested: Ints, count: int) -> sparse.csr_array:
    """Let each period borrow from the attested ones near it. The last, undated one stands alone."""
    gaps, sources = np.meshgrid(np.arange(-_REACH, _REACH + 1), attested)
    inside = (sources + gaps >= 0) & (sources + gaps < count)
    places = [np.append(each[inside], count) for each in (sources + gaps, sources)]
    weights = np.append(np.exp(-np.abs(gaps[inside]) / _DECAY), 1)
    return sparse.csr_array((weights, places), (count + 1, count + 1))


def _repeat_weights(documents: Ints, counted: Bools) -> Floats:
    """Weigh occurrences so that repeats in a document add little, and those not counted nothing."""
    repeats = np.bincount(documents, counted)[documents]
    return np.where(counted, np.maximum(repeats, 1) ** -_REPEATS, _NEGLIGIBLE)


def _independent(sample: Sample, counted: Bools, periods: Periods) -> tuple[Bools, Ints]:
    """Tell which occurrences are neither headings nor copies, and list those that are tested.

    Equal rows of a table of counts, such as n-grams by year, are not copies.
    """
    rows = sample.rows
    independent, priorities = counted & ~rows["heading"].to_numpy(bool), rows["priority"].to_numpy()
    tested = np.flatnonzero(independent & (rows["period"] < periods.count))
    tested = np.sort(tested[np.argsort(priorities[tested], kind="stable")[:_MOST_TESTED]])
    if len(tested) and (rows["weight"] == 1).mean() > 0.5:
        independent[tested] = originals(sample.contexts[tested], priorities[tested])
    return independent, tested[independent[tested]]
