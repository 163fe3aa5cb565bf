"""Dividing an expression's occurrences into the usages that the fit starts from."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...settings import TraceSettings
from .change import Change, Evidence, find_change, find_difference
from .clusters import candidate_clusters, distances
from .criteria import TYPICAL_DISTANCE

_MOST_USAGES = 5


def split_usages(
    evidence: Evidence, settings: TraceSettings, random: np.random.Generator
) -> tuple[Change, Change, Ints]:
    """Return the tests of change and of the groups, and a number for each occurrence's usage.

    The cluster that changed most is split off, or else the one that sets a group apart. Each side
    is then tested in turn. Where neither shows, a split must be between clearly different senses.
    """
    usages = np.zeros(len(evidence.ticks), int)
    if not len(usages):
        return Change(), Change(), usages
    changes: list[tuple[Change, Change]] = []
    waiting = [np.arange(len(usages))]
    while waiting and (not changes or usages.max() + 1 < (settings.usages or _MOST_USAGES)):
        part = evidence[rows := waiting.pop(0)]
        change, clusters, apart = search_for_change(part, settings, random)
        changes.append(
            (change, find_difference(part, clusters, apart, settings.min_effect, random))
        )
        found = [each.cluster for each in changes[-1] if is_change(each, each.p_value, settings)]
        if found and (cluster := found[0]) is not None:
            usages[rows[cluster]] = usages.max() + 1
            waiting += [rows[cluster], rows[~cluster]]
        elif clusters.shape[1]:
            shares = part.weights @ clusters / part.weights.sum()
            best = (shares * (1 - shares) * apart).argmax()  # it explains the most variance
            if apart[best] >= TYPICAL_DISTANCE:
                usages[rows[clusters[:, best]]] = usages.max() + 1
    return *changes[0], usages


def search_for_change(
    evidence: Evidence, settings: TraceSettings, random: np.random.Generator
) -> tuple[Change, Bools, Floats]:
    """Find clusters, and test them. Also return the clusters, and their distances from the rest."""
    clusters = candidate_clusters(evidence.points, evidence.weights, random)
    apart = distances(evidence.points, evidence.weights, clusters)
    return find_change(evidence, clusters, apart, settings.min_effect, random), clusters, apart


def is_change(change: Change, p_value: float, settings: TraceSettings) -> bool:
    """Tell whether a change is both significant and large enough."""
    return p_value <= settings.false_discovery_rate and change.effect >= settings.min_effect
