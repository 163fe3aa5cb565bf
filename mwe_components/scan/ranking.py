"""The order of a scan's findings, with one row for each change."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..usage.expression import FittedExpression
from ..usage.verdict.criteria import CHANGES, FADED
from .fragments import group_fragments
from .strength import unit_weight

_NAME_WEIGHT = 0.4  # a new name or title is seldom a change in the language


def rank_findings(
    verdicts: pd.DataFrame,
    fits: Mapping[str, FittedExpression],
    units: pd.DataFrame,
    occurrences: pd.DataFrame,
) -> pd.DataFrame:
    """Order the changes by strength, and then the rest. Add `form`, `listed` and `fragments`."""
    units, forms, probabilities = units.loc[verdicts["expression"]], [], []
    rows = verdicts[["expression", "verdict", "usage"]].assign(form=units["form"].array)
    for name, verdict, usage, form in rows.itertuples(index=False):
        usages, portraits = fits[name].classifier.usages, fits[name].portraits
        changed = portraits[-1 if pd.isna(usage) else usages.index(usage)]
        forms.append(form if pd.isna(usage) else changed.phrase)
        # The usage that arose counts double, since "stood in this hall" makes no new "stand in".
        best = max(each.unit for each in portraits)
        probabilities.append(best if verdict == FADED else (best + 2 * changed.unit) / 3)
    verdicts.insert(1, "form", forms)
    verdicts["listed"] = units["listed"].to_numpy(bool)
    flagged = verdicts["verdict"].isin(CHANGES)
    strengths = verdicts["effect"] * unit_weight(units, np.array(probabilities))
    is_name = [sum(word[:1].isupper() for word in re.split("[ -]", form)) > 1 for form in forms]
    strengths *= np.where(is_name, _NAME_WEIGHT, 1)
    verdicts = verdicts.iloc[np.lexsort((-strengths, ~flagged))]
    groups = group_fragments(verdicts[flagged.iloc[verdicts.index]], units["entry"], occurrences)
    names = dict(zip(verdicts["expression"], verdicts["form"], strict=True))
    verdicts = verdicts[~verdicts["verdict"].isin(CHANGES) | verdicts["expression"].isin(groups)]
    fragments = [
        ", ".join(map(names.__getitem__, groups.get(name, ()))) for name in verdicts["expression"]
    ]
    return verdicts.assign(fragments=fragments).reset_index(drop=True)
