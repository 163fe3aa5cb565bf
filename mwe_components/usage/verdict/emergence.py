"""Judging whether a usage emerged, and when.

All vocabulary drifts, so a mixture splits almost any expression by era. A change therefore counts
only if its usages are distinct: they differ in construction, or are clearly separate clusters.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import ndtr

from ...arrays import Bools, Floats, Ints, run_starts
from .distances import distance

EMERGED, SHIFTED, STABLE, INSUFFICIENT = VERDICTS = "emerged", "shifted", "stable", "insufficient"

# Sizes count documents: a document's repeats weigh less than one each.
_LEAST_SIZE, _LEAST_EARLY, _LEAST_LATE = 15, 4, 5
_STRONGEST_EVIDENCE = 3.0  # the log likelihood ratio that one occurrence can contribute
_SHARES = np.linspace(0, 1, 21)
_ABSENT, _ESTABLISHED = 0.05, 0.45  # the shares between which the search for an onset decides
_ALARM = 5.0  # the log likelihood ratio at which that search stops
_NEARLY_ABSENT, _LEAST_LATER = 0.1, 0.25  # shares before and after an onset
_LEAST_SHIFT = 0.3
# Cutting a single normal cluster in half gives a separation of 2.65.
_SEPARATED_VECTORS, SEPARATED, _WELL_SEPARATED, FAR_APART = 3.0, 3.1, 3.7, 5.0
_CLEAR = 1.5  # the log likelihood ratio of an example that can date an onset
_COEXISTING = 0.85
_NEW_CONSTRUCTION, _TOUCHED_CONSTRUCTION = 0.22, 0.04  # distances between frames


@dataclass(frozen=True)
class Change:
    """The verdict that holds if `p_value` is small enough. Times are ticks of the periods' unit."""

    verdict: str
    p_value: float = 1.0
    usage: int | None = None
    cut: int | None = None  # the first tick after the change
    onset: tuple[int, int, int] | None = None  # the earliest, the likeliest and the latest


@dataclass(frozen=True, eq=False)
class Evidence:
    """A fitted expression's occurrences, in order of time."""

    ticks: Ints
    weights: Floats
    posteriors: Floats
    likelihoods: Floats  # held out, and blind to dates
    by_vectors: Floats  # the part of those that the vectors give, or zeros
    frames: sparse.csr_array

    @cached_property
    def starts(self) -> Ints:
        """The first occurrence at each tick."""
        return run_starts(self.ticks)

    def before(self, values: Floats) -> Floats:
        """Sum weighted values before each tick, and lastly over all."""
        sums = np.add.reduceat((values.T * self.weights).T, self.starts)
        return np.concatenate([np.zeros_like(sums[:1]), sums.cumsum(axis=0)])

    @cached_property
    def cuts(self) -> Bools:
        """Which ticks have enough data both before them and from them on."""
        sizes = self.before(np.ones(len(self.ticks)))
        return (sizes >= _LEAST_EARLY) & (sizes[-1] - sizes >= _LEAST_LATE)

    def ratios(self, usage: int, likelihoods: Floats) -> Floats:
        """Return each occurrence's log likelihood ratio for a usage against the others."""
        shares = self.weights @ self.posteriors + 1e-9
        others = np.arange(len(shares)) != usage
        mixed = likelihoods[:, others] + np.log(shares[others] / shares[others].sum())
        return likelihoods[:, usage] - np.logaddexp.reduce(mixed, axis=1)

    def separation(self, usage: int, likelihoods: Floats, other: int | None = None) -> float:
        """Measure d′ between a usage and another, or all others: their gap over their spread."""
        labels = self.posteriors.argmax(axis=1)
        inside = self.weights * (labels == usage)
        outside = self.weights * (labels != usage if other is None else labels == other)
        if min(inside.sum(), outside.sum()) < _LEAST_EARLY:
            return 0.0
        if other is None:
            ratios = self.ratios(usage, likelihoods)
        else:
            ratios = likelihoods[:, usage] - likelihoods[:, other]
        high, low = np.average(ratios, weights=inside), np.average(ratios, weights=outside)
        scatter = inside @ (ratios - high) ** 2 + outside @ (ratios - low) ** 2
        return float((high - low) / np.sqrt(scatter / (inside + outside).sum() + 1e-9))


def judge(evidence: Evidence) -> Change:
    """Return the best supported emergence, or else the best supported shift."""
    if evidence.weights.sum() < _LEAST_SIZE or not evidence.cuts.any():
        return Change(INSUFFICIENT)
    usages = range(evidence.posteriors.shape[1]) if evidence.posteriors.shape[1] > 1 else ()
    changes = [change for usage in usages for change in _changes(evidence, usage)]
    return min(changes, key=_precedence, default=Change(STABLE))


def _precedence(change: Change) -> tuple[bool, float]:
    return change.verdict != EMERGED or change.p_value > 0.01, change.p_value


def _changes(evidence: Evidence, usage: int) -> list[Change]:
    """Test one usage for a rise at its onset, and at the cut that fits best."""
    ratios = evidence.ratios(usage, evidence.likelihoods)
    gains = np.expm1(np.clip(ratios, -_STRONGEST_EVIDENCE, _STRONGEST_EVIDENCE))
    # The log likelihood of each share of the usage, before each tick and from it on.
    early = evidence.before(np.log1p(gains[:, None] * _SHARES))
    late = early[-1] - early
    support = early.max(axis=1) + late.max(axis=1) - early[-1].max()
    was, became = _SHARES[early.argmax(axis=1)], _SHARES[late.argmax(axis=1)]
    rising = evidence.cuts & (became > was)

    def test(cut: int, verdict: str, onset: tuple[int, int, int] | None = None) -> list[Change]:
        tick = int(evidence.ticks[evidence.starts[cut]])
        before = evidence.weights * (evidence.ticks < tick)
        moved = distance(evidence.frames, before, evidence.weights - before)
        distinct = _distinct(evidence, usage, moved, became[cut])
        p_value = _p_value(support[cut], evidence)
        return [Change(verdict, p_value, usage, tick, onset)] if distinct else []

    changes = []
    # Page's cumulative sum: it falls while the usage is absent, and climbs once it is established.
    path = evidence.before(np.log1p(_ESTABLISHED * gains) - np.log1p(_ABSENT * gains))
    alarms = np.flatnonzero(path - np.minimum.accumulate(path) >= _ALARM)
    alarm = alarms[0] if len(alarms) else len(path) - 1
    cut = int(path[: alarm + 1].argmin())
    if rising[cut] and was[cut] <= _NEARLY_ABSENT and became[cut] >= _LEAST_LATER:
        changes += test(cut, EMERGED, _onset(evidence, ratios, path[: alarm + 1], cut))
    cut = int(np.where(rising, support, -1).argmax())
    if rising[cut] and became[cut] - was[cut] >= _LEAST_SHIFT:
        changes += test(cut, SHIFTED)
    return changes


def _p_value(support: float, evidence: Evidence) -> float:
    """Bound the chance of this log likelihood ratio at any cut, for any usage, if nothing changed.

    That is the lesser of Bonferroni's bound and the tail of a Brownian bridge's maximum.
    """
    z = np.sqrt(2 * max(support, 1))
    sizes = evidence.before(np.ones(len(evidence.ticks)))
    odds = sizes[evidence.cuts] / (sizes[-1] - sizes[evidence.cuts])
    density = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    bridge = density * ((z - 1 / z) * np.log(odds[-1] / odds[0]) + 4 / z)
    tail = min(bridge, len(odds) * 2 * ndtr(-z)) if support > 1 else 1
    return float(min(tail * evidence.posteriors.shape[1] / 2, 1))


def _distinct(evidence: Evidence, usage: int, moved: float, later_share: float) -> bool:
    """Tell a usage from drift, given how far the frames moved when it rose."""
    separation = evidence.separation(usage, evidence.likelihoods)
    touched = moved >= _TOUCHED_CONSTRUCTION
    if evidence.by_vectors.any():  # these also know an era's style, so the rest must be clearer
        by_vectors = evidence.separation(usage, evidence.by_vectors)
        return by_vectors >= _SEPARATED_VECTORS or (touched and separation >= _WELL_SEPARATED)
    return (
        moved >= _NEW_CONSTRUCTION
        or (touched and separation >= SEPARATED)
        # Usages live on side by side, as the topics of two eras do not.
        or (separation >= FAR_APART and later_share <= _COEXISTING)
    )


def _onset(evidence: Evidence, ratios: Floats, path: Floats, cut: int) -> tuple[int, int, int]:
    """Date an onset by the first clear examples, within the ticks that the path leaves open."""
    ticks = evidence.ticks[evidence.starts]
    later = evidence.ticks >= ticks[cut]
    clear = (
        evidence.ticks[later & (ratios > _CLEAR)] if (ratios[later] > _CLEAR).any() else ticks[cut:]
    )
    # One or two stray examples, long before the next five, do not establish a usage.
    strays = [
        count
        for count in (1, 2)
        if count + 4 < len(clear)
        and clear[count] - clear[count - 1] > clear[count + 4] - clear[count] + 2
    ]
    likeliest = int(clear[max(strays, default=0)])
    plausible = np.flatnonzero(path <= path[cut] + 2)
    earliest = ticks[plausible[0] - 1] + 1 if plausible[0] else ticks[0]
    latest = ticks[min(plausible[-1], len(ticks) - 1)]
    return min(int(earliest), likeliest), likeliest, max(int(latest), likeliest)


def q_values(p_values: Floats, tests: int) -> Floats:
    """Adjust by Benjamini and Hochberg. The tests that are not listed count as p = 1."""
    from scipy.stats import false_discovery_control  # slow to import

    padded = np.pad(p_values, (0, tests - len(p_values)), constant_values=1)
    return false_discovery_control(padded)[: len(p_values)]
