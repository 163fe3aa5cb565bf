"""Whether a new usage is more idiomatic than the old one, by the encoder's head for idioms."""

import numpy as np
import pandas as pd

from ...diagnostics.idiomaticity import LESS, MORE

_LEAST_DOCUMENTS = 5
_MARGIN = 0.2  # how far from one half each usage's mean probability must be


def idiomatic_change(lines: pd.DataFrame, usage: str, onset: str) -> str | None:
    """Compare a usage with the one that was commonest before its onset, by documents.

    One must be clearly literal, and the other clearly idiomatic.
    """
    early = lines["usage"][
        (lines["date"].to_numpy() < np.datetime64(onset)) & (lines["usage"] != usage)
    ]
    if early.empty:
        return None
    new, old = (
        lines[lines["usage"] == each].groupby("document")["chance"].mean() - 0.5
        for each in (usage, early.mode()[0])
    )
    is_clear = min(abs(new.mean()), abs(old.mean())) >= _MARGIN and new.mean() * old.mean() < 0
    if not is_clear or min(len(new), len(old)) < _LEAST_DOCUMENTS:
        return None
    return MORE if new.mean() > 0 else LESS
