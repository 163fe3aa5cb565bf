"""Picking the top of a ranked table without copying the rest."""

import numpy as np
import pandas as pd


def top_candidates(candidates: pd.DataFrame, count: int) -> pd.DataFrame:
    """Return each pattern's first rows, in the table's order."""
    patterns, rows = candidates["pattern"], np.zeros(len(candidates), bool)
    for pattern in patterns.unique():
        rows[np.flatnonzero(patterns == pattern)[:count]] = True
    return candidates.iloc[np.flatnonzero(rows)]
