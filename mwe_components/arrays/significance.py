"""Controlling the false discovery rate."""

import numpy as np

from . import Floats


def q_values(p_values: Floats, tests: int) -> Floats:
    """Adjust by Benjamini and Hochberg. Tests that are not listed, or were not made, count as 1.

    SciPy's function takes longer to import than a small corpus takes to count.
    """
    order = np.argsort(p_values)  # with missing values last
    scaled = p_values[order] * tests / np.arange(1, len(order) + 1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.fmin.accumulate(scaled[::-1])[::-1].clip(max=1)
    return adjusted
