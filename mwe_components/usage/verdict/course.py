"""The course of one usage through time: when it became, and ceased to be, established."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import xlogy

from ...arrays import Bools, Floats, Ints, run_starts
from .criteria import (
    ABSENT,
    ESTABLISHED,
    FEWEST_ABSENT,
    LEAST_RISE,
    LEAST_SUPPORT,
    MOST_STRAYS,
    STRAY_SHARE,
)


@dataclass(frozen=True)
class Course:
    """Times are ticks at which the usage has a line.

    `onset` is None for a usage that is there from the start, and `end` for one that lasts.
    `onset_range` holds the earliest and the latest onset that fit nearly as well. `gap` holds the
    last tick before, and the first after, a time in which the usage was gone. `change_point` is the
    first tick after the largest change in share, or None if there is only one date.
    """

    onset: int | None = None
    onset_range: tuple[int, int] | None = None
    end: int | None = None
    gap: tuple[int, int] | None = None
    change_point: int | None = None


def course_of(ticks: Ints, weights: Floats, own: Bools) -> Course:
    """Follow a usage through lines in order of time, of which it has those that are `own`.

    At each date the usage is absent, save for strays, or established. The likeliest sequence of
    those two states gives the onset and the end.
    """
    starts = run_starts(ticks)
    ticks = ticks[starts]
    if len(ticks) < 2 or not own.any():
        return Course()
    hits, sizes = np.add.reduceat(weights * own, starts), np.add.reduceat(weights, starts)
    onset, end = _onset(hits, sizes), _onset(hits[::-1], sizes[::-1])
    first = 0 if onset is None else onset[1]
    stop = len(ticks) - (0 if end is None else end[1])
    during = slice(first, stop)
    course = Course(change_point=int(ticks[_best_cut(hits, sizes)]))
    if onset is not None and _rises(hits, sizes, slice(first), during, LEAST_SUPPORT):
        low, likeliest, high = ticks[list(onset)].tolist()
        course = replace(course, onset=likeliest, onset_range=(low, high))
    if end is not None and _rises(hits, sizes, slice(stop, None), during, LEAST_SUPPORT):
        course = replace(course, end=int(ticks[stop - 1]))
    if first < stop and (gap := _gap(hits[during], sizes[during])):
        course = replace(course, gap=(int(ticks[during][gap[0]]), int(ticks[during][gap[1]])))
    return course


def _gap(hits: Floats, sizes: Floats) -> tuple[int, int] | None:
    """Find the dates around the longest absence between two times of being established."""
    established = np.flatnonzero(_likeliest_states(gains := _gains(hits, sizes)) & (hits > 0))
    if len(established) < 2:
        return None
    longest = np.diff(np.cumsum(gains)[established]).argmin()
    left, back = established[longest : longest + 2].tolist()
    away, sides = slice(left + 1, back), (slice(left + 1), slice(back, None))
    gone = _are_strays(hits[away].sum(), sizes[away].sum(), hits.sum())
    # A gap has two free ends, so it needs twice the support of a change at one date.
    clear = all(_rises(hits, sizes, away, side, 2 * LEAST_SUPPORT) for side in sides)
    return (left, back) if gone and clear else None


def _gains(hits: Floats, sizes: Floats) -> Floats:
    """Return how much better each date fits the established state than the absent one."""
    peak = _peak_share(hits, sizes)
    established, absent = (_log_likelihood(hits, sizes, s * peak) for s in (ESTABLISHED, ABSENT))
    return established - absent


def _rises(hits: Floats, sizes: Floats, absent: slice, during: slice, support: float) -> bool:
    """Tell whether the share is several times higher `during` some dates, with enough support."""
    own, total = (np.array([each[absent].sum(), each[during].sum()]) for each in (hits, sizes))
    gained = _fitted(own, total).sum() - _fitted(own.sum(), total.sum())
    steep = own[1] * total[0] >= LEAST_RISE * own[0] * total[1]
    return bool(steep and gained >= support and total[0] >= FEWEST_ABSENT)


def _onset(hits: Floats, sizes: Floats) -> tuple[int, int, int] | None:
    """Find the earliest, likeliest and latest onset among the dates that have a line of the usage.

    With time reversed, that is its end.
    """
    gains = _gains(hits, sizes)
    states, attested = _likeliest_states(gains), np.flatnonzero(hits)
    # The onset is no later than the first established date, or else than the main change.
    start = int(states.argmax()) or _best_cut(hits, sizes)
    latest = attested[attested >= start][:1]
    candidates = attested[attested <= latest.max(initial=-1)]
    support = gains - np.cumsum(gains)
    if not len(candidates) or support[best := candidates[support[candidates].argmax()]] <= 0:
        return None
    if not _are_strays(hits[:best].sum(), sizes[:best].sum(), hits.sum()):
        # The usage was established already, but may have had an onset before this rise.
        earlier = _onset(hits[:best], sizes[:best]) if best > 1 else None
        if earlier is None:
            return None
        rose = _rises(hits, sizes, slice(earlier[1]), slice(earlier[1], best), LEAST_SUPPORT / 2)
        return earlier if rose else None
    # Later dates count only up to the first that is clearly too late.
    plausible = support[attested] >= support[best] - LEAST_SUPPORT
    too_late = attested[~plausible & (attested > best)].min(initial=len(hits))
    low, high = attested[plausible & (attested < too_late)][[0, -1]]
    return int(low), int(best), int(high)


def _are_strays(early: float, among: float, total: float) -> bool:
    """Tell whether a usage's `early` lines, `among` so many, are too few to count as use."""
    allowed = STRAY_SHARE * among
    return bool(early <= max(allowed, min(allowed + np.sqrt(allowed), MOST_STRAYS * total)))


def _log_likelihood(hits: Floats, sizes: Floats, shares: Floats | float) -> Floats:
    return xlogy(hits, shares) + xlogy(np.maximum(sizes - hits, 0), np.maximum(1 - shares, 1e-12))


def _fitted(hits: Floats, sizes: Floats) -> Floats:
    return _log_likelihood(hits, sizes, hits / np.maximum(sizes, 1e-9))


def _best_cut(hits: Floats, sizes: Floats) -> int:
    """Return the date from which a second share fits best."""
    early = np.cumsum(hits)[:-1], np.cumsum(sizes)[:-1]
    late = np.maximum(hits.sum() - early[0], 0), sizes.sum() - early[1]
    return int((_fitted(*early) + _fitted(*late)).argmax()) + 1


def _peak_share(hits: Floats, sizes: Floats) -> float:
    """Return the usage's share in the stretch of time in which it stands out most."""
    ends = np.unique(np.linspace(0, len(hits), 200).round().astype(int))
    first, last = (ends[each] for each in np.triu_indices(len(ends), 1))
    running = (np.append(0, np.cumsum(each)) for each in (hits, sizes))
    inside, size = (each[last] - each[first] for each in running)
    fits = _fitted(inside, size) + _fitted(np.maximum(hits.sum() - inside, 0), sizes.sum() - size)
    shares = inside / size
    return float(shares[np.where(shares >= hits.sum() / sizes.sum(), fits, -np.inf).argmax()])


def _likeliest_states(gains: Floats) -> Bools:
    """Run Viterbi's algorithm, given how much better the established state fits each date."""
    leads, lead = [], 0.0  # log likelihood of the best path to established, less to absent
    for gain in gains.tolist():
        leads.append(lead := min(max(lead, -LEAST_SUPPORT), LEAST_SUPPORT) + gain)
    states, state = [], lead > 0
    for lead in reversed(leads):
        states.append(state := lead > 0 if abs(lead) > LEAST_SUPPORT else state)
    return np.array(states[::-1])
