"""Finding n-grams."""

import numpy as np

from ..arrays import Bools
from .words import Words


def bigram_starts(words: Words) -> Bools:
    """Tell at which positions two neighbouring words begin.

    An n-gram is a chain of n - 1 bigrams, so none crosses punctuation or a sentence boundary.
    """
    return words.linked & words.is_word & np.roll(words.is_word, -1)
