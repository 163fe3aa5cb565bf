"""Whether an expression is new, gone, or only more or less frequent.

Rates are occurrences per word, but the evidence is documents. In each period, the count and the
words are both divided by Σc² / Σc, where c is the count in one document. That leaves the rate as it
is, and no more occurrences than documents. Time is then cut once or twice, where Poisson rates
differ most.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
from scipy.special import erfc

from ..arrays import Bools, Floats, Ints
from .history import History

TRENDS = NEW, RISING, FALLING, VANISHED, PASSING = "new", "rising", "falling", "vanished", "passing"
PEAKED, DIPPED, STEADY = "peaked", "dipped", "steady"
NAMES = (*TRENDS, PEAKED, DIPPED, STEADY)

FALSE_DISCOVERY_RATE = 0.05
FEWEST_DOCUMENTS = 10  # with fewer, a change could hardly reach _SUPPORT
_SUPPORT = 10.0  # the log likelihood ratio that a change in rate needs
_FACTOR = 2.0  # by which the rate must change
_ABSENT = 0.02  # of its rate at other times, up to which an expression counts as absent
_ESTABLISHED = 3  # documents in one period
_TINY = np.float32(1e-30)


@dataclass(frozen=True, eq=False)
class Trends:
    """For each expression its place in `NAMES`, and the evidence.

    `log_ratio` is log2 of the later rate over the earlier, or of the middle one over the others.
    `first` and `established` are ticks, or −1.
    """

    kind: Ints
    support: Floats
    p_value: Floats
    log_ratio: Floats
    first: Ints
    established: Ints

    @classmethod
    def concat(cls, parts: Sequence["Trends"]) -> "Trends":
        """Join the trends of different expressions."""
        return cls(
            *(np.concatenate([getattr(p, each.name) for p in parts]) for each in fields(cls))
        )

    def __getitem__(self, rows: Ints | Bools) -> "Trends":
        return Trends(*(getattr(self, each.name)[rows] for each in fields(self)))


def find_trends(history: History, words: Floats) -> Trends:
    """Classify each expression. `words` is (periods, expressions), or has one column for all."""
    hits, sizes = _running_totals(history, words)
    periods, every = len(history.counts), np.arange(len(history))
    start, end = np.zeros_like(every), np.full_like(every, periods)

    def span(first: Ints, last: Ints) -> Floats:
        return np.stack([each[last, every] - each[first, every] for each in (hits, sizes)])

    before, after = (hits, sizes), (hits[-1] - hits, sizes[-1] - sizes)
    early, late = _likelihood(*before), _likelihood(*after)
    supports = early + late - early[-1]
    cut = supports.argmax(axis=0)
    earlier, later = span(start, cut), span(cut, end)
    rose, changed = _rate(later) > _rate(earlier), _differ(earlier, later)

    # A second cut on either side of the first may show two changes that go opposite ways.
    between = _likelihood(abs(hits - hits[cut, every]), abs(sizes - sizes[cut, every]))
    is_earlier = np.arange(periods + 1)[:, None] < cut
    others = np.where(is_earlier, early + late[cut, every], late + early[cut, every])
    second = (between + others).argmax(axis=0)
    left, right = np.minimum(cut, second), np.maximum(cut, second)
    head, middle, tail = span(start, left), span(left, right), span(right, end)
    up, down = _rate(middle) > _rate(head), _rate(middle) > _rate(tail)
    turned = (up == down) & _differ(head, middle) & _differ(middle, tail)

    clear, rates = supports >= _SUPPORT, (_rate(before), _rate(after))
    came = rose & (clear & (rates[0] <= _ABSENT * rates[1])).any(axis=0)
    went = ~rose & (clear & (rates[1] <= _ABSENT * rates[0])).any(axis=0)
    absent_at = [turned & (_rate(side) <= _ABSENT * _rate(middle)) for side in (head, tail)]
    came, went = came | absent_at[0], went | absent_at[1]
    # If the last rate is still well above the first, it is a rise, even after a peak.
    lasting = changed & _differ(head, tail) & (rose == (_rate(tail) > _rate(head)))
    turned &= came | went | ~lasting
    kinds = {
        PASSING: came & went,
        NEW: came,
        VANISHED: went,
        PEAKED: turned & up,
        DIPPED: turned,
        RISING: changed & rose,
        FALLING: changed,
    }
    kind = np.select(list(kinds.values()), list(map(NAMES.index, kinds)), NAMES.index(STEADY))

    # The p-value allows for every cut, or pair of cuts, that was tried.
    support = np.where(turned, _support(middle, head + tail), supports[cut, every])
    tried = np.where(turned, periods * (periods - 1) / 2, max(periods - 1, 1))
    p_value = np.minimum(tried * erfc(np.sqrt(support.clip(0), dtype=float)), 1)
    compared = np.where(turned & (came == went), [head + tail, middle], [earlier, later])
    compared = np.where(turned & came & ~went, [head, middle + tail], compared)
    compared = np.where(turned & went & ~came, [head + middle, tail], compared)

    present = history.counts > _ABSENT * _rate(np.where(turned, middle, later)) * words
    settled = present & (history.documents >= _ESTABLISHED)
    period = np.where(settled.any(axis=0), settled.argmax(axis=0), present.argmax(axis=0))
    established = np.where(came, history.firsts[period, every], -1)
    first = history.firsts.min(axis=0)
    return Trends(kind, support, p_value, _log_ratio(*compared), first, established)


def _running_totals(history: History, words: Floats) -> tuple[Floats, Floats]:
    """Sum the scaled counts and words before each period and over all: (periods + 1, expressions).

    A period without repeats must not weigh more than the others merely by chance. So each period
    is divided by at least the overall Σc² / Σc, taken without the period that has most repeats.
    """
    counts, squares = history.counts, history.squares
    most = squares.argmax(axis=0), np.arange(len(history))
    others = (squares.sum(axis=0, dtype=float) - squares[most]) / (
        counts.sum(axis=0) - counts[most]
    ).clip(1)
    usual = np.maximum(others, counts.sum(axis=0) / history.documents.sum(axis=0).clip(1))
    scales = 1 / np.maximum(squares / counts.clip(1), usual).clip(1)
    totals = np.zeros((2, len(counts) + 1, len(history)))
    for period, scale in enumerate(scales):  # quicker than cumsum along so short an axis
        totals[0, period + 1] = totals[0, period] + scale * counts[period]
        totals[1, period + 1] = totals[1, period] + scale * words[period]
    return totals[0], totals[1]


def _rate(span: Floats | tuple[Floats, Floats]) -> Floats:
    return span[0] / (span[1] + _TINY)


def _likelihood(hits: Floats, sizes: Floats) -> Floats:
    """The Poisson log likelihood at the best rate, less the terms that all divisions share."""
    return hits * np.log(hits / (sizes + _TINY) + _TINY)


def _support(one: Floats, other: Floats) -> Floats:
    """The log likelihood ratio of two rates against one."""
    return _likelihood(*one) + _likelihood(*other) - _likelihood(*(one + other))


def _differ(one: Floats, other: Floats) -> Bools:
    low, high = np.sort([_rate(one), _rate(other)], axis=0)
    return (_support(one, other) >= _SUPPORT) & (high >= _FACTOR * low)


def _log_ratio(earlier: Floats, later: Floats) -> Floats:
    """A span without occurrences is given half of one."""
    rates = [np.maximum(hits, 0.5) / np.maximum(sizes, 1) for hits, sizes in (earlier, later)]
    return np.log2(rates[1] / rates[0])
