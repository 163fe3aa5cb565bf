"""Fitting one expression, and choosing its number of usages."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy import sparse

from ...arrays import Floats, Ints
from ...settings import TraceSettings
from ..context.methods import PAPER
from ..verdict.emergence import EMERGED, FAR_APART, SEPARATED, Change, Evidence, judge
from .mixture import Mixture, Observations, floored_log, held_out, normalise, run_em
from .preparation import PreparedSample

_MOST_USAGES = 5
_LEAST_GAIN = 0.25  # in held-out log likelihood per occurrence, for each usage after the second
_LEAST_SHARE = 0.05
_LATE_STARTS = (0.1, 0.3, 0.55, 0.8)


@dataclass(frozen=True, eq=False)
class Fit:
    """A solution, oldest usage first. Usage k stands for the anchor `order[k]`, if there is one."""

    observed: Observations
    posteriors: Floats
    order: Ints
    evidence: Evidence

    @property
    def usages(self) -> int:
        """The number of usages."""
        return self.posteriors.shape[1]

    @cached_property
    def mixture(self) -> Mixture:
        """The parameters, as a single restart."""
        return Mixture.maximise(self.observed, self.posteriors[:, :, None])

    @cached_property
    def change(self) -> Change:
        """What the occurrences say about change."""
        return judge(self.evidence)

    @property
    def shares(self) -> Floats:
        """Each usage's overall share."""
        return self.observed.weights @ self.posteriors / self.observed.weights.sum()

    @property
    def quality(self) -> float:
        """The held-out log likelihood per occurrence."""
        _, likelihoods = normalise(self.evidence.likelihoods + floored_log(self.shares))
        return float(np.average(likelihoods, weights=self.evidence.weights))

    @cached_property
    def separation(self) -> float:
        """The separation of the closest two usages, or 0 if one is negligible."""
        evidence, pairs = self.evidence, combinations(range(self.usages), 2)
        gaps = (evidence.separation(one, evidence.likelihoods, other) for one, other in pairs)
        return min(gaps) if self.shares.min() >= _LEAST_SHARE else 0.0


@dataclass(frozen=True, eq=False)
class Fitter:
    """Fits one expression. `ticks` and `frames` cover its dated occurrences, which come first."""

    prepared: PreparedSample
    ticks: Ints
    frames: sparse.csr_array
    settings: TraceSettings
    random: np.random.Generator

    def choose(self, usages: int | None) -> tuple[Fit, Change]:
        """Return the fit to label with, and the change that it shows.

        Change is looked for with topic damped. Where there is none, the usages may still be senses
        that only topic tells apart, so they are fitted again at full weight.
        """
        fit = self.fit(self.prepared.damped, usages or 2)
        if usages is None:
            fit = self._grown(fit)
        change = fit.change
        if self._changed(fit):
            return fit, change
        if self.prepared.topical.any() and fit.usages == (usages or 2):
            fit = self.fit(self.prepared.observed, fit.usages)
        if usages is None and (fit.separation < SEPARATED or _splits_by_era(fit)):
            fit = self.fit(self.prepared.observed, 1)
        return fit, replace(change, usage=None)

    def fit(self, observed: Observations, usages: int) -> Fit:
        """Run every restart a short way, and the best one to the end."""
        posteriors = self._starts(observed, usages)
        short, long = ((300, 1e-6),) * 2 if self.exact else ((12, 1e-3), (60, 1e-4))
        posteriors, trace = run_em(observed, posteriors, *short)
        posteriors, _ = run_em(observed, posteriors[:, :, [trace[-1].argmax()]], *long)

        dated = slice(len(self.ticks))
        mass = posteriors[dated, :, 0] * observed.weights[dated, None]
        order = np.argsort((self.ticks @ mass + self.ticks[-1] * 1e-9) / (mass.sum(axis=0) + 1e-9))
        posteriors = posteriors[:, order, 0]
        by_bags, by_vectors = held_out(observed, posteriors, self.prepared.documents)
        evidence = Evidence(
            self.ticks,
            self.prepared.weights[dated],
            posteriors[dated],
            (by_bags + by_vectors)[dated],
            by_vectors[dated],
            self.frames,
        )
        return Fit(observed, posteriors, order, evidence)

    @property
    def exact(self) -> bool:
        """Whether to follow the paper to the letter."""
        return self.settings.method == PAPER

    def _changed(self, fit: Fit) -> bool:
        return fit.change.p_value <= self.settings.false_discovery_rate

    def _grown(self, fit: Fit) -> Fit:
        """Add usages while each is distinct, explains much more, and hides no emergence."""
        while fit.usages < _MOST_USAGES and fit.separation >= SEPARATED:
            larger = self.fit(fit.observed, fit.usages + 1)
            emerged = [
                self._changed(each) and each.change.verdict == EMERGED for each in (fit, larger)
            ]
            if (
                larger.quality - fit.quality < _LEAST_GAIN
                or larger.separation < FAR_APART
                or emerged == [True, False]
            ):
                break
            fit = larger
        return fit

    def _starts(self, observed: Observations, usages: int) -> Floats:
        """Start at random. Beyond the paper, also from a late usage and from the vectors' axes."""
        size, restarts = len(observed.weights), self.settings.restarts if usages > 1 else 1
        starts = self.random.gamma(10 if self.exact else 3, size=(size, usages, restarts))
        starts /= starts.sum(axis=1, keepdims=True)
        if not self.exact:
            dated = min(restarts // 2, len(_LATE_STARTS))
            late = np.linspace(0, 1, size)[:, None] > _LATE_STARTS[:dated]
            starts[:, 0, :dated] += 2 * ~late
            starts[:, -1, :dated] += late
            axes = observed.vectors[:, : restarts - dated]
            starts[:, 0, dated : dated + axes.shape[1]] += 3 * (axes > 0)
        anchored = np.flatnonzero(observed.anchors >= 0)
        if len(anchored):  # half of the restarts begin from the examples alone
            starts[:, :, ::2] = 1
            starts[anchored] = np.eye(usages)[observed.anchors[anchored], :, None]
        return starts / starts.sum(axis=1, keepdims=True)


def _splits_by_era(fit: Fit) -> bool:
    """Tell whether the usages mostly divide early text from late, which only drift explains."""
    evidence = fit.evidence
    early = evidence.before(evidence.posteriors)
    excess = early - early.sum(axis=1, keepdims=True) * early[-1] / early[-1].sum()
    most = early[-1] * (1 - early[-1] / early[-1].sum())
    return bool((np.abs(excess) > most / 2).any())
