"""Scoring labelled spans against gold ones."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from .usages import adjusted_rand_index


def span_scores(spans: pd.DataFrame) -> dict[str, Any]:
    """Score a row for each gold span: its `expression`, its `gold` label, and `ours` if any.

    A named usage must have the gold name. Numbered ones are matched to the remaining labels.
    """
    spans, aris = spans.copy(), []
    found = spans.dropna(subset="ours")
    for _, rows in found.groupby("expression"):
        table = pd.crosstab(rows["ours"], rows["gold"])
        aris.append(adjusted_rand_index(table.to_numpy(float)) * len(rows))
        is_number = table.index.str.isdecimal()
        free = table.loc[is_number, ~table.columns.isin(table.index[~is_number])]
        ours, gold = linear_sum_assignment(free, maximize=True)
        names = dict(zip(free.index[ours], free.columns[gold], strict=True))
        # A numbered usage that is left over is wrong, also where a gold label has its number.
        names |= {name: f"{name} (unmatched)" for name in free.index.difference(list(names))}
        spans.loc[rows.index, "ours"] = [names.get(name, name) for name in rows["ours"]]
    right = spans["gold"][spans["ours"] == spans["gold"]]
    counts = pd.DataFrame([each.value_counts() for each in (right, spans["ours"], spans["gold"])])
    counts = counts.fillna(0)
    overall = _prf(*counts.sum(axis=1)) if len(spans) else dict.fromkeys("prf")
    return {
        "acc": len(right) / len(found) if len(found) else None,
        "ari": float(np.sum(aris) / len(found)) if len(found) else None,
        "recall": len(found) / len(spans) if len(spans) else None,
        **overall,
        "per_type": {name: _prf(*counts[name]) for name in counts},
    }


def _prf(right: float, ours: float, gold: float) -> dict[str, Any]:
    return {"p": right / max(ours, 1), "r": right / max(gold, 1), "f": 2 * right / (ours + gold)}
