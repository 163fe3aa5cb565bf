"""Picking the top of a ranked table without copying the rest."""

import numpy as np
import pandas as pd

from ..arrays import Bools


def top_candidates(candidates: pd.DataFrame, count: int) -> pd.DataFrame:
    """Return each pattern's first entries, in the table's order."""
    patterns, entries = candidates["pattern"], is_entry(candidates)
    rows = np.zeros(len(candidates), bool)
    for pattern in patterns.unique():
        rows[np.flatnonzero((patterns == pattern) & entries)[:count]] = True
    return candidates.iloc[np.flatnonzero(rows)]


def is_entry(candidates: pd.DataFrame) -> Bools:
    """Tell which rows are no inflected variant of another."""
    if "variant_of" not in candidates:  # results of 0.1
        return np.ones(len(candidates), bool)
    entry = candidates["variant_of"]
    return (entry.isna() | (entry == "")).to_numpy(bool)
