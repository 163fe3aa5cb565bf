"""Whether the expression itself is new, or only more or less frequent."""

import numpy as np
from scipy.special import xlogy

from ..arrays import Floats

NEW, RISING, FALLING, STEADY = "new", "rising", "falling", "steady"

_SUPPORT = 10.0  # the log likelihood ratio that a change in rate needs
_FACTOR = 2.0
_RARE = 0.02  # of its later rate, at which an expression is not yet established


def frequency_trend(counts: Floats, documents: Floats, words: Floats) -> tuple[str, int | None]:
    """Return the trend, and the period in which a new form became established.

    The arrays have a value for each period. The counts are scaled down to the number of documents,
    so that one repetitive document is no trend.
    """
    counts = counts * documents.sum() / counts.sum()
    before, words_before = np.cumsum(counts)[:-1], np.cumsum(words)[:-1]
    after, words_after = counts.sum() - before, words.sum() - words_before
    early, late = before / np.maximum(words_before, 1), after / np.maximum(words_after, 1)
    pooled = xlogy(counts.sum(), counts.sum() / words.sum())
    support = xlogy(before, early) + xlogy(after, late) - pooled
    if not (support >= _SUPPORT).any():
        return STEADY, None
    cut = int(support.argmax())
    rare = np.flatnonzero((support >= _SUPPORT) & (early <= _RARE * late))
    if len(rare) and late[cut] > early[cut]:
        return NEW, int(rare[support[rare].argmax()]) + 1
    if max(early[cut], late[cut]) < _FACTOR * min(early[cut], late[cut]):
        return STEADY, None
    return RISING if late[cut] > early[cut] else FALLING, None
