"""Verdicts for groups of documents: whether they differ, and what changed within them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import attrgetter

import numpy as np
import pandas as pd

from ...arrays import Bools, Floats, Ints
from ...settings import TraceSettings
from .change import Change
from .course import Course, course_of
from .criteria import ALIKE, DIFFER, EMERGED, FADED, INSUFFICIENT, SHIFTED, STABLE, WITHIN_GROUPS
from .splitting import is_change
from .verdicts import Lines, Verdict, usage_name, with_change, without_change


def within_groups(course: Course, ticks: Ints, weights: Floats, own: Bools, groups: Ints) -> Course:
    """Keep only the changes in a usage's course that are not due to a changing mix of groups."""

    def holds(later: Bools) -> bool:
        pooled = _difference(later, weights, own, np.zeros_like(groups))
        return _difference(later, weights, own, groups) * pooled > WITHIN_GROUPS * pooled**2

    def where_absent(absent: Bools) -> Course:
        """Follow the usage again, in only the groups that were seen without it."""
        sizes, hits = (np.bincount(groups, weights * each) for each in (absent, absent & own))
        rows = ((sizes > 0) & (hits <= WITHIN_GROUPS * sizes))[groups]
        return course_of(ticks[rows], weights[rows], own[rows])

    if course.onset is not None:
        again = where_absent(ticks < course.onset)
        again = again if again.onset is not None and holds(ticks >= again.onset) else Course()
        course = replace(course, onset=again.onset, onset_range=again.onset_range)
    if course.end is not None:
        end = where_absent(ticks > course.end).end
        course = replace(course, end=end if end is not None and holds(ticks > end) else None)
    if course.gap and not holds((ticks > course.gap[0]) & (ticks < course.gap[1])):
        course = replace(course, gap=None)
    if course.change_point is not None and not holds(ticks >= course.change_point):
        course = replace(course, change_point=None)
    return course


def _difference(chosen: Bools, weights: Floats, own: Bools, groups: Ints) -> float:
    """Return Mantel and Haenszel's mean difference in share between some lines and the others."""
    sizes, inside = np.bincount(groups, weights).clip(1e-9), np.bincount(groups, weights * chosen)
    residuals = own - (np.bincount(groups, weights * own) / sizes)[groups]
    return float(weights @ (residuals * chosen) / max((inside * (1 - inside / sizes)).sum(), 1e-9))


def with_change_in_groups(
    lines: Lines, courses: Mapping[str, Course], own_courses: Mapping[str, Mapping[str, Course]]
) -> Verdict:
    """Give the verdict of all lines, unless only a single group shows an onset or an end."""
    verdicts = [with_change(lines, courses)]
    for group, own in own_courses.items():
        verdict = with_change(lines[lines.groups == group], own)
        verdicts.append(replace(verdict, reason=f"In “{group}”: {verdict.reason}"))
    for kinds in (EMERGED, FADED), (SHIFTED,):
        fitting = [each for each in verdicts if each.verdict in kinds]
        if fitting:
            return fitting[0] if fitting[0] is verdicts[0] else max(fitting, key=attrgetter("size"))
    return Verdict(INSUFFICIENT, "The contexts changed, but no usage did within a group.")


def compare_groups(
    difference: Change, q_value: float, counts: pd.DataFrame, settings: TraceSettings
) -> tuple[str, str]:
    """Say whether the groups differ, and why. `counts` has a column for each usage."""
    if is_change(difference, q_value, settings) and counts.shape[1] > 1:
        return DIFFER, _largest_difference(counts.to_numpy(float), counts.index, counts.columns)
    if np.isnan(difference.effect):
        return INSUFFICIENT, "There are no independent occurrences in two groups."
    if without_change(difference, False, settings, "").verdict == STABLE:
        return ALIKE, "No usage is clearly more common in one group than in the others."
    return INSUFFICIENT, "There are too few independent occurrences to tell if the groups differ."


def _largest_difference(counts: Floats, groups: Sequence[str], usages: Sequence[str]) -> str:
    sizes = counts.sum(axis=1, keepdims=True)
    rest, rest_sizes = counts.sum(axis=0) - counts, sizes.sum() - sizes
    excess = counts / sizes.clip(1) - rest / rest_sizes.clip(1)
    # Prefer the group that has most of a usage's occurrences.
    scores = excess * np.sqrt(sizes * rest_sizes) * counts / counts.sum(axis=0).clip(1)
    group, usage = np.unravel_index(scores.argmax(), scores.shape)
    return (
        f"{usage_name(usages[usage])} has {counts[group, usage]:,.0f} of {sizes[group, 0]:,.0f} "
        f"occurrences in “{groups[group]}”, and {rest[group, usage]:,.0f} of "
        f"{rest_sizes[group, 0]:,.0f} elsewhere."
    )
