"""Whether one usage is more idiomatic than another."""

import numpy as np

from ..arrays import Floats

MORE, LESS = "more", "less"

_LEAST_DOCUMENTS = 10
_LEAST_EFFECT = 0.15  # how far an AUC must be from one half
_LEVEL = 0.05


def compare(new: Floats, old: Floats) -> str | None:
    """Judge two usages, each given as documents × diagnostics in which more is more idiomatic.

    Every diagnostic must differ the same way, clearly and by the Mann–Whitney test.
    """
    if min(len(new), len(old)) < _LEAST_DOCUMENTS:
        return None
    from scipy.stats import mannwhitneyu  # slow to import

    test = mannwhitneyu(new, old, method="asymptotic")
    effects = np.where(test.pvalue <= _LEVEL, test.statistic / (len(new) * len(old)) - 0.5, 0)
    if (effects >= _LEAST_EFFECT).all():
        return MORE
    return LESS if (effects <= -_LEAST_EFFECT).all() else None
