"""How much a change counts in a scan, which looks for changes of lexical units."""

import numpy as np
import pandas as pd

from ..arrays import Floats

_LISTED, _SET_OFF, _UNKNOWN = 0.4, 0.5, 0.5  # how likely such a phrase is to be a unit
_FLOOR = 0.25  # the weight of a phrase that is certainly not a unit


def unit_weight(units: pd.DataFrame, probabilities: Floats) -> Floats:
    """Weigh expressions by the lexicon, by punctuation, and by any probability of being a unit."""
    known = np.maximum(_LISTED * units["listed"].to_numpy(), _SET_OFF * units["set_off"].to_numpy())
    return _FLOOR + (1 - _FLOOR) * (
        1 - (1 - known) * (1 - np.nan_to_num(probabilities, nan=_UNKNOWN))
    )
