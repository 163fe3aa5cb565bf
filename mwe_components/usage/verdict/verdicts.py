"""From the test and the labelled lines to a verdict, with its reason in plain words."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from operator import attrgetter

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...corpus.dates.periods import Periods
from ...settings import TraceSettings
from .change import Change
from .course import Course
from .criteria import (
    EMERGED,
    FADED,
    INSUFFICIENT,
    NEAR_MISS,
    ONSET_FIRST,
    SHIFTED,
    STABLE,
    STABLE_SHARE,
)


@dataclass(frozen=True)
class Verdict:
    """A row of the verdicts. The shares are those of `usage`, among the labelled lines."""

    verdict: str
    reason: str
    usage: str | None = None
    onset: str | None = None
    onset_low: str | None = None
    onset_high: str | None = None
    share_before: float = np.nan
    share_after: float = np.nan
    size: float = 0.0  # ranks the changes of one expression


@dataclass(frozen=True, eq=False)
class Lines:
    """All of an expression's labelled occurrences in order of time, and how often each counts."""

    ticks: Ints
    usages: np.ndarray
    counts: Floats
    groups: np.ndarray
    periods: Periods

    def __getitem__(self, rows: Bools) -> "Lines":
        ticks, usages, counts = self.ticks[rows], self.usages[rows], self.counts[rows]
        return Lines(ticks, usages, counts, self.groups[rows], self.periods)

    def share(self, usage: str, rows: Bools) -> float:
        """Return a usage's share of these lines."""
        return self.count(usage, rows) / max(self.counts[rows].sum(), 1)

    def count(self, usage: str, rows: Bools) -> int:
        """Count a usage's occurrences among these lines."""
        return int(self.counts[rows & (self.usages == usage)].sum())

    def tally(self, usage: str, rows: Bools) -> str:
        """Say how many of these lines' occurrences a usage has."""
        return f"{self.count(usage, rows):,} of {int(self.counts[rows].sum()):,} occurrences"


def without_change(
    change: Change, moved: bool, settings: TraceSettings, blind_spot: str
) -> Verdict:
    """Choose between `stable` and `insufficient`."""
    significant, min_effect = change.p_value <= settings.false_discovery_rate, settings.min_effect
    if np.isnan(change.effect):
        return Verdict(INSUFFICIENT, "There are no independent occurrences at two dates.")
    if change.effect >= min_effect:
        return Verdict(
            INSUFFICIENT,
            "A usage may have changed, but chance or inflection could explain it.",
        )
    if significant and change.effect >= NEAR_MISS * min_effect:
        return Verdict(INSUFFICIENT, "The contexts changed, but slightly too little to count.")
    if change.visible_share > STABLE_SHARE:
        reason = "There are too few independent occurrences, early or late, to rule a change out."
        return Verdict(INSUFFICIENT, reason)
    if blind_spot and moved:
        return Verdict(INSUFFICIENT, f"The contexts changed. {blind_spot}")
    if blind_spot:
        return Verdict(STABLE, "This method found no sign of a change of usage.")
    finding = "The contexts drifted, but too little for" if significant else "Nothing points to"
    power = (
        f"A distinct new usage with a share of {change.visible_share:.0%} would have been found."
    )
    return Verdict(STABLE, f"{finding} a change of usage. {power}")


def with_change(lines: Lines, courses: Mapping[str, Course]) -> Verdict:
    """Give the verdict of the largest onset or end, or else `shifted`. The reason lists all."""
    changes = [
        *(
            _emerged(lines, usage, each)
            for usage, each in courses.items()
            if each.onset is not None
        ),
        *(_faded(lines, usage, each) for usage, each in courses.items() if each.end is not None),
    ]
    changes += [_returned(lines, usage, each) for usage, each in courses.items() if each.gap]
    changes.sort(key=attrgetter("size"), reverse=True)
    if changes:
        return replace(changes[0], reason=" ".join(each.reason for each in changes))
    shifts = [
        _shifted(lines, u, each.change_point)
        for u, each in courses.items()
        if each.change_point is not None
    ]
    rises = [each for each in shifts if each.share_after > each.share_before > 0]
    reason = "The contexts changed, but none of the fitted usages shows it. Try other --usages."
    return max(rises, key=attrgetter("size"), default=Verdict(INSUFFICIENT, reason))


def usage_name(usage: str) -> str:
    """Name a usage at the start of a sentence."""
    return f"Usage {usage}" if usage.isdecimal() else f"“{usage}”"


def _compared(
    verdict: str, reason: str, lines: Lines, usage: str, before: Bools, after: Bools
) -> Verdict:
    was, became = lines.share(usage, before), lines.share(usage, after)
    size = (became - was) ** 2 / (1 / lines.counts[before].sum() + 1 / lines.counts[after].sum())
    return Verdict(verdict, reason, usage, share_before=was, share_after=became, size=size)


def _emerged(lines: Lines, usage: str, course: Course) -> Verdict:
    assert course.onset is not None and course.onset_range is not None
    ticks, date_of = lines.ticks, lines.periods.date_of
    before, onset = ticks < course.onset, date_of(course.onset)
    after = ~before & (ticks <= (ticks[-1] if course.end is None else course.end))
    until = "on" if course.end is None else f"to {date_of(course.end)}"
    reason = (
        f"{usage_name(usage)} has {lines.tally(usage, before)} before {onset}, and "
        f"{lines.tally(usage, after)} from then {until}."
    )
    low, high = course.onset_range
    if strays := lines.count(usage, ticks < low):
        first = date_of(ticks[lines.usages == usage][0])
        early = f"Its lines before {date_of(low)}, the first from {first}, are"
        early = f"Its one line from {first} is" if strays == 1 else early
        reason += f" {early} too isolated or repetitive to count as the onset."
    verdict = _compared(EMERGED, reason, lines, usage, before, after)
    verdict = replace(verdict, size=ONSET_FIRST * verdict.size)
    return replace(verdict, onset=onset, onset_low=date_of(low), onset_high=date_of(high))


def _faded(lines: Lines, usage: str, course: Course) -> Verdict:
    assert course.end is not None
    after = lines.ticks > course.end
    before = ~after & (lines.ticks >= (course.onset or 0))
    reason = (
        f"{usage_name(usage)} has {lines.tally(usage, before)} until "
        f"{lines.periods.date_of(course.end)}, and {lines.tally(usage, after)} since."
    )
    return _compared(FADED, reason, lines, usage, before, after)


def _returned(lines: Lines, usage: str, course: Course) -> Verdict:
    assert course.gap is not None
    (left, back), date_of = course.gap, lines.periods.date_of
    away, after = (lines.ticks > left) & (lines.ticks < back), lines.ticks >= back
    reason = (
        f"{usage_name(usage)} has {lines.tally(usage, away)} between {date_of(left)} and "
        f"{date_of(back)}, and comes back with {lines.tally(usage, after)} from then on."
    )
    verdict, onset = _compared(EMERGED, reason, lines, usage, away, after), date_of(back)
    return replace(verdict, onset=onset, onset_low=onset, onset_high=onset)


def _shifted(lines: Lines, usage: str, change_point: int) -> Verdict:
    before = lines.ticks < change_point
    reason = (
        f"{usage_name(usage)} has {lines.tally(usage, before)} before "
        f"{lines.periods.date_of(change_point)}, and {lines.tally(usage, ~before)} from then on."
    )
    return _compared(SHIFTED, reason, lines, usage, before, ~before)
