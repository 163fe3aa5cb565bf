"""The test of change, and the size of its effect.

Take a cluster of similar occurrences, at some `distance` from the others. Let its share be `high`
in one span of time, of m documents, and `low` in the other n, or the other way round.

    statistic = distance × (high − low)² × m n / (m + n)
    effect    = distance × √(high − low) × (1 − low / high)

Each is taken at its largest over all clusters and spans. Shuffling the dates gives the
statistic's p-value. Drift is significant too, but it moves clusters that are close to the others
and were always there, so its effect is small.

With groups of documents, such as genres, shares are compared and dates are shuffled only within
each group. To compare the groups themselves, a group takes the place of the span of time.
"""

from dataclasses import dataclass, fields
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Bools, Floats, Ints, is_run_start
from ...arrays.sparse import summing
from .criteria import STANDARD_ERRORS, TYPICAL_DISTANCE

_SHUFFLES = 199
_STRETCHES = 24  # of equally many documents, at whose ends a change may begin
_COMMON_FORM = 10  # documents. Rarer forms are shuffled together
_FEWEST_ALONE = 16  # documents that a group needs for its own effect to count
_LEAST_SIZE = 1e-6
_FEWEST_COUNTED = 10  # shuffles that reach the statistic. With fewer, the tail is extrapolated


@dataclass(frozen=True, eq=False)
class Evidence:
    """Independent occurrences in order of time, as points in which distance reflects usage.

    `forms` numbers the ways in which the expression itself is written, such as its tenses, and
    `groups` the groups of documents.
    """

    points: Floats
    weights: Floats
    documents: Ints
    ticks: Ints
    forms: Ints
    groups: Ints

    def __getitem__(self, rows: Ints | Bools) -> "Evidence":
        return Evidence(*(getattr(self, each.name)[rows] for each in fields(self)))


@dataclass(frozen=True, eq=False)
class Change:
    """The largest effect, the p-value, and the cluster that has that effect.

    `visible_share` is the share of the later occurrences at which a new usage of typical distance
    would reach `min_effect`. It is infinite if none would.
    """

    effect: float = np.nan
    p_value: float = np.nan
    visible_share: float = np.inf
    cluster: Bools | None = None


def find_change(
    evidence: Evidence,
    clusters: Bools,
    distances: Floats,
    min_effect: float,
    random: np.random.Generator,
) -> Change:
    """Test (occurrences, clusters). Documents are shuffled whole, so the clusters need no dates."""
    firsts, counts = _by_document(evidence, clusters)
    stretches = _stretches(evidence.ticks[firsts])
    if not stretches.any():
        return Change()
    levels = _Levels(stretches, evidence.groups[firsts], *_spans(stretches.max() + 1))
    return _test(levels, evidence.forms[firsts], counts, clusters, distances, min_effect, random)


def find_difference(
    evidence: Evidence,
    clusters: Bools,
    distances: Floats,
    min_effect: float,
    random: np.random.Generator,
) -> Change:
    """Test each group of documents against the others, whatever their dates."""
    firsts, counts = _by_document(evidence, clusters)
    groups = np.unique(evidence.groups[firsts], return_inverse=True)[1]
    if not groups.any():
        return Change()
    each = np.arange(groups.max() + 1)
    levels = _Levels(groups, np.zeros_like(groups), each, each + 1)
    return _test(levels, evidence.forms[firsts], counts, clusters, distances, min_effect, random)


class _Levels(NamedTuple):
    """Each document's level and stratum, and the ranges of levels that are set against the rest."""

    of: Ints
    strata: Ints
    starts: Ints
    ends: Ints

    def inside_and_outside(self, totals: Floats) -> tuple[Floats, Floats]:
        """Turn running totals into the counts in each range and in the rest."""
        inside = totals[:, self.ends] - totals[:, self.starts]
        return inside, totals[:, -1:] - inside


def _by_document(evidence: Evidence, clusters: Bools) -> tuple[Ints, Floats]:
    """Return each document's first row, and its weight in all and in each cluster."""
    _, firsts, numbers = np.unique(evidence.documents, return_index=True, return_inverse=True)
    summed = (summing(numbers, len(firsts)) * evidence.weights).tocsr()[np.argsort(firsts)]
    return np.sort(firsts), np.column_stack([summed.sum(axis=1), summed @ clusters])


def _test(
    levels: _Levels,
    forms: Ints,
    counts: Floats,
    clusters: Bools,
    distances: Floats,
    min_effect: float,
    random: np.random.Generator,
) -> Change:
    strata, width = np.unique(levels.strata, return_inverse=True)[1], levels.of.max() + 2
    totals = summing(strata * width + levels.of + 1, (strata.max() + 1) * width) @ counts
    totals = totals.reshape(-1, width, counts.shape[1]).cumsum(axis=1)
    inside, outside = levels.inside_and_outside(totals)
    pooled = _pooled(inside, outside)
    if pooled[0][:, 0].max() < _LEAST_SIZE:  # no stratum has two levels
        return Change()
    # Power is estimated for the spans that run to the end, or for single groups.
    usual = (levels.ends == width - 1) | (levels.starts == 0).any()
    visible = _visible_share(pooled[0][usual, 0], pooled[1][usual, 0], min_effect)
    if not clusters.shape[1]:
        return Change(0.0, 1.0, visible)
    # Subtract each stratum's expected counts, so that a changing mix of strata has no effect.
    residuals = counts.copy()
    residuals[:, 1:] -= counts[:, :1] * (totals[:, -1, 1:] / totals[:, -1, :1])[strata]
    orders = _shuffled(levels.of, forms, strata, random)
    sides = levels.inside_and_outside(_running_totals(orders, residuals.astype(np.float32)))
    statistics = _statistics(*sides, distances.astype(np.float32)).astype(float)
    large = totals[:, -1, 0] >= _FEWEST_ALONE
    compared = [pooled, *zip(inside[large], outside[large], strict=True)]
    effects = np.max([_effects(*each, distances) for each in compared], axis=0)
    p_value = _p_value(statistics[0], statistics[1:])
    return Change(float(effects.max()), p_value, visible, clusters[:, effects.argmax()])


def _pooled(inside: Floats, outside: Floats) -> tuple[Floats, Floats]:
    """Average the strata with Mantel and Haenszel's weights, and give counts of equal precision."""
    m, n = inside[..., :1].clip(1e-9), outside[..., :1].clip(1e-9)
    weights = m * n / (m + n)
    weights /= weights.sum(axis=0)

    def pooled(counts: Floats, sizes: Floats) -> Floats:
        return (weights * counts / sizes).sum(axis=0) / (weights**2 / sizes).sum(axis=0)

    informative = np.minimum(m, n).max(axis=0) >= _LEAST_SIZE
    return pooled(inside, m) * informative, pooled(outside, n) * informative


def wilson(shares: Floats, sizes: Floats, errors: float) -> Floats:
    """Return the end of Wilson's interval that lies so many standard errors above each share."""
    spread = np.sqrt(np.abs(shares * (1 - shares)) * sizes + errors**2 / 4)
    return (shares * sizes + errors**2 / 2 + errors * spread) / (sizes + errors**2)


def _stretches(ticks: Ints) -> Ints:
    """Number stretches of about equally many documents, without dividing any date."""
    first_at_tick = np.searchsorted(ticks, ticks)
    return np.cumsum(is_run_start(first_at_tick * _STRETCHES // max(len(ticks), 1))) - 1


def _shuffled(levels: Ints, forms: Ints, strata: Ints, random: np.random.Generator) -> Ints:
    """Return the documents' true levels, and below them each shuffle.

    Levels are swapped only within a form, so a change of tense or spelling is a part of the null.
    """
    orders = np.tile(levels, (1 + _SHUFFLES, 1))
    blocks = np.where(np.bincount(forms)[forms] >= _COMMON_FORM, forms + 1, 0)
    blocks += strata * (blocks.max() + 1)
    for block in dict.fromkeys(blocks.tolist()):
        orders[1:, blocks == block] = random.permuted(orders[1:, blocks == block], axis=1)
    return orders


def _running_totals(orders: Ints, counts: Floats) -> Floats:
    """Sum documents' counts before each level and over all: (orders, levels + 1, columns)."""
    width = orders.max() + 2
    rows = (orders.T + 1 + width * np.arange(len(orders))).ravel()
    pointers = np.arange(0, len(rows) + 1, len(orders))
    shape = len(counts), width * len(orders)
    placing = csr_array((np.ones(len(rows), np.float32), rows, pointers), shape)
    return (placing.T @ counts).reshape(len(orders), width, -1).cumsum(axis=1)


def _spans(stretches: int) -> Ints:
    """Return the start and the end of each span of time.

    A span runs to the end, or else lies in the middle, as for a usage that comes and goes.
    """
    middles = combinations(range(1, stretches, 1 + 2 * stretches // _STRETCHES), 2)
    return np.array([*((start, stretches) for start in range(1, stretches)), *middles]).T


def _statistics(inside: Floats, outside: Floats, distances: Floats) -> Floats:
    """Return the statistic for each order. Column 0 counts all lines, the others a cluster."""
    m, n = inside[..., :1], outside[..., :1]
    differences = inside[..., 1:] / m - outside[..., 1:] / n
    return ((differences**2 * (m * n / (m + n))).max(axis=1) * distances).max(axis=1)


def _effects(inside: Floats, outside: Floats, distances: Floats) -> Floats:
    """Return each cluster's largest effect, taking the change in share at its lower limit."""
    m, n = inside[:, :1].clip(_LEAST_SIZE), outside[:, :1].clip(_LEAST_SIZE)
    shares = inside[:, 1:] / m, outside[:, 1:] / n
    high, low = np.maximum(*shares), np.minimum(*shares)
    high_size = np.where(shares[0] > shares[1], m, n)
    difference = _least_difference(high, high_size, low, m + n - high_size)
    # Either the cluster or the rest may be the usage that is new.
    novelty = (high - low) / np.minimum(high, 1 - low).clip(1e-6)
    return distances * (np.sqrt(difference.clip(0)) * novelty).max(axis=0)


def _least_difference(high: Floats, high_size: Floats, low: Floats, low_size: Floats) -> Floats:
    """Return Newcombe's lower confidence limit for the difference between two shares."""
    below = high - wilson(high, high_size, -STANDARD_ERRORS)
    above = wilson(low, low_size, STANDARD_ERRORS) - low
    return high - low - np.sqrt(below**2 + above**2)


def _p_value(observed: float, shuffled: Floats) -> float:
    """Count the shuffles that reach a maximum, and fit Gumbel's law to them for a far tail."""
    reached = int((shuffled >= observed).sum())
    counted = (reached + 1) / (len(shuffled) + 1)
    if reached >= _FEWEST_COUNTED:
        return counted
    scale = max(shuffled.std() * np.sqrt(6) / np.pi, 1e-9)
    excess = (observed - shuffled.mean()) / scale + np.euler_gamma
    fitted = float(-np.expm1(-np.exp(-excess)))
    return max(fitted, reached / (len(shuffled) + 1), 1e-12)


def _visible_share(inside: Floats, outside: Floats, min_effect: float) -> float:
    """Find the smallest share at which a new usage would reach `min_effect`, at the best cut."""
    best = (inside * outside / (inside + outside).clip(_LEAST_SIZE)).argmax()
    shares = np.arange(1, 101) / 100
    differences = _least_difference(shares, inside[best], 0 * shares, outside[best])
    visible = TYPICAL_DISTANCE**2 * differences >= min_effect**2
    return float(shares[visible].min(initial=np.inf))
