"""The test of change, and the size of its effect.

Take a group of similar occurrences, at some `distance` from the others. Let its share be `high` in
one span of time, of m documents, and `low` in the other n, or the other way round.

    statistic = distance × (high − low)² × m n / (m + n)
    effect    = distance × √(high − low) × (1 − low / high)

Each is taken at its largest over all groups and spans. Shuffling the dates gives the
statistic's p-value. Drift is significant too, but it moves groups that are close to the others and
were always there, so its effect is small.
"""

from dataclasses import dataclass, fields
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Bools, Floats, Ints, is_run_start
from ...arrays.sparse import summing
from .criteria import STANDARD_ERRORS, TYPICAL_DISTANCE

_SHUFFLES = 199
_STRETCHES = 24  # of equally many documents, at whose ends a change may begin
_COMMON_FORM = 10  # documents. Rarer forms are shuffled together
_FEWEST_COUNTED = 10  # shuffles that reach the statistic. With fewer, the tail is extrapolated


@dataclass(frozen=True, eq=False)
class Evidence:
    """Independent occurrences in order of time, as points in which distance reflects usage.

    `forms` numbers the ways in which the expression itself is written, such as its tenses.
    """

    points: Floats
    weights: Floats
    documents: Ints
    ticks: Ints
    forms: Ints

    def __getitem__(self, rows: Ints | Bools) -> "Evidence":
        return Evidence(*(getattr(self, each.name)[rows] for each in fields(self)))


@dataclass(frozen=True, eq=False)
class Change:
    """The largest effect, the p-value, and the group that has that effect.

    `visible_share` is the share of the later occurrences at which a new usage of typical distance
    would reach `min_effect`. It is infinite if none would.
    """

    effect: float = np.nan
    p_value: float = np.nan
    visible_share: float = np.inf
    group: Bools | None = None


def find_change(
    evidence: Evidence,
    groups: Bools,
    distances: Floats,
    min_effect: float,
    random: np.random.Generator,
) -> Change:
    """Test (occurrences, groups). Documents are shuffled whole, so the groups need no dates."""
    _, firsts, numbers = np.unique(evidence.documents, return_index=True, return_inverse=True)
    summed = (summing(numbers, len(firsts)) * evidence.weights).tocsr()[np.argsort(firsts)]
    firsts = np.sort(firsts)
    stretches = _stretches(evidence.ticks[firsts])
    if not stretches.any():
        return Change()
    sizes = summed.sum(axis=1)
    visible = _visible_share(np.bincount(stretches, sizes).astype(float), min_effect)
    if not groups.shape[1]:
        return Change(0.0, 1.0, visible)
    orders = _shuffled(stretches, evidence.forms[firsts], random)
    counts = np.column_stack([sizes, summed @ groups]).astype(np.float32)
    inside, outside = _inside_and_outside(_running_totals(orders, counts))
    statistics = _statistics(inside, outside, distances.astype(np.float32)).astype(float)
    effects = _effects(inside[0].astype(float), outside[0].astype(float), distances)
    p_value = _p_value(statistics[0], statistics[1:])
    return Change(float(effects.max()), p_value, visible, groups[:, effects.argmax()])


def wilson(shares: Floats, sizes: Floats, errors: float) -> Floats:
    """Return the end of Wilson's interval that lies so many standard errors above each share."""
    spread = np.sqrt(np.abs(shares * (1 - shares)) * sizes + errors**2 / 4)
    return (shares * sizes + errors**2 / 2 + errors * spread) / (sizes + errors**2)


def _stretches(ticks: Ints) -> Ints:
    """Number stretches of about equally many documents, without dividing any date."""
    first_at_tick = np.searchsorted(ticks, ticks)
    return np.cumsum(is_run_start(first_at_tick * _STRETCHES // max(len(ticks), 1))) - 1


def _shuffled(stretches: Ints, forms: Ints, random: np.random.Generator) -> Ints:
    """Return the documents' true stretches, and below them each shuffle.

    Dates are swapped only within a form, so a change of tense or spelling is a part of the null.
    """
    orders = np.tile(stretches, (1 + _SHUFFLES, 1))
    blocks = np.where(np.bincount(forms)[forms] >= _COMMON_FORM, forms, -1)
    for block in dict.fromkeys(blocks.tolist()):
        orders[1:, blocks == block] = random.permuted(orders[1:, blocks == block], axis=1)
    return orders


def _running_totals(orders: Ints, counts: Floats) -> Floats:
    """Sum documents' counts before each stretch and over all: (orders, stretches + 1, columns)."""
    width = orders.max() + 2
    rows = (orders.T + 1 + width * np.arange(len(orders))).ravel()
    pointers = np.arange(0, len(rows) + 1, len(orders))
    shape = len(counts), width * len(orders)
    placing = csr_array((np.ones(len(rows), np.float32), rows, pointers), shape)
    return (placing.T @ counts).reshape(len(orders), width, -1).cumsum(axis=1)


def _inside_and_outside(totals: Floats) -> tuple[Floats, Floats]:
    """Return the counts in each span of time and in the rest: (orders, spans, columns).

    A span runs to the end, or else lies in the middle, as for a usage that comes and goes.
    """
    last = totals.shape[1] - 1
    middles = combinations(range(1, last, 1 + 2 * last // _STRETCHES), 2)
    starts, ends = np.array([*((start, last) for start in range(1, last)), *middles]).T
    inside = totals[:, ends] - totals[:, starts]
    return inside, totals[:, -1:] - inside


def _statistics(inside: Floats, outside: Floats, distances: Floats) -> Floats:
    """Return the statistic for each order. Column 0 counts all occurrences, the others a group."""
    m, n = inside[..., :1], outside[..., :1]
    differences = inside[..., 1:] / m - outside[..., 1:] / n
    return ((differences**2 * (m * n / (m + n))).max(axis=1) * distances).max(axis=1)


def _effects(inside: Floats, outside: Floats, distances: Floats) -> Floats:
    """Return each group's largest effect, taking the change in share at its lower limit."""
    m, n = inside[:, :1], outside[:, :1]
    shares = inside[:, 1:] / m, outside[:, 1:] / n
    high, low = np.maximum(*shares), np.minimum(*shares)
    high_size = np.where(shares[0] > shares[1], m, n)
    difference = _least_difference(high, high_size, low, m + n - high_size)
    # Either the group or the rest may be the usage that is new.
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


def _visible_share(sizes: Floats, min_effect: float) -> float:
    """Find the least share that would reach `min_effect` from the middle of these stretches on."""
    before = np.cumsum(sizes)[:-1]
    early = before[np.abs(before - sizes.sum() / 2).argmin()]
    shares = np.arange(1, 101) / 100
    differences = _least_difference(shares, sizes.sum() - early, 0 * shares, early)
    visible = TYPICAL_DISTANCE**2 * differences >= min_effect**2
    return float(shares[visible].min(initial=np.inf))
