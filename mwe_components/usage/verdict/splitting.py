"""Dividing an expression's occurrences into the usages that the fit starts from."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...settings import TraceSettings
from .change import Change, Evidence, find_change
from .criteria import TYPICAL_DISTANCE
from .groups import candidate_groups, distances

_MOST_USAGES = 5


def split_usages(
    evidence: Evidence, settings: TraceSettings, random: np.random.Generator
) -> tuple[Change, Ints]:
    """Return the test of the whole expression, and a number for each occurrence's usage.

    The group that changed most is split off. Each side is then tested in turn, which finds further
    changes. Where nothing changed, a split must be between clearly different senses.
    """
    usages = np.zeros(len(evidence.ticks), int)
    if not len(usages):
        return Change(), usages
    changes: list[Change] = []
    waiting = [np.arange(len(usages))]
    while waiting and (not changes or usages.max() + 1 < (settings.usages or _MOST_USAGES)):
        part = evidence[rows := waiting.pop(0)]
        change, groups, apart = search_for_change(part, settings, random)
        changes.append(change)
        if is_change(change, change.p_value, settings) and change.group is not None:
            usages[rows[change.group]] = usages.max() + 1
            waiting += [rows[change.group], rows[~change.group]]
        elif groups.shape[1]:
            shares = part.weights @ groups / part.weights.sum()
            best = (shares * (1 - shares) * apart).argmax()  # it explains the most variance
            if apart[best] >= TYPICAL_DISTANCE:
                usages[rows[groups[:, best]]] = usages.max() + 1
    return changes[0], usages


def search_for_change(
    evidence: Evidence, settings: TraceSettings, random: np.random.Generator
) -> tuple[Change, Bools, Floats]:
    """Find groups, and test them. Also return the groups, and their distances from the rest."""
    groups = candidate_groups(evidence.points, evidence.weights, random)
    apart = distances(evidence.points, evidence.weights, groups)
    return find_change(evidence, groups, apart, settings.min_effect, random), groups, apart


def is_change(change: Change, p_value: float, settings: TraceSettings) -> bool:
    """Tell whether a change is both significant and large enough."""
    return p_value <= settings.false_discovery_rate and change.effect >= settings.min_effect
