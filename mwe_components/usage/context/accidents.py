"""Finding accidental matches, such as "in full" in "in full-time work"."""

import numpy as np

from ...arrays import Bools
from ..features import Features
from .contexts import Contexts

_LEAST_WHOLE = 0.3  # the probability that the words form one phrase


def is_accidental(contexts: Contexts, features: Features) -> Bools:
    """Find those that a hyphen joins to another word, or that the encoder does not read as one."""
    first, last = contexts.extents
    hyphen = contexts.tokens["glue"].isin({"-"})
    accidental = hyphen[last] | (hyphen[np.maximum(first - 1, 0)] & (contexts.reach[:, 0] > 0))
    if features.syntax is not None:
        accidental |= features.syntax.whole < _LEAST_WHOLE
    return accidental
