"""Gathering the inflected forms of an n-gram under one entry."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..arrays import Floats, Ints, run_starts
from ..arrays.arrow import list_with_counts

_HEADWORD_SHARE = 0.5  # the uninflected form heads an entry if it is half as common as any


def entries_of(lemmas: Ints, counts: Ints, inflected: Floats) -> Ints:
    """Give each n-gram the row of its entry. Those with the same row of `lemmas` share one."""
    groups = lemmas[:, 0]
    for column in lemmas.T[1:]:
        groups = pd.factorize(groups * (column.max(initial=0) + 1) + column)[0]
    entries = np.arange(len(counts))
    rows = np.flatnonzero(np.bincount(groups)[groups] > 1)
    preference = counts[rows] / np.where(inflected[rows], 1, _HEADWORD_SHARE)
    rows = rows[np.lexsort((-preference, groups[rows]))]
    starts = run_starts(groups[rows])
    entries[rows] = np.repeat(rows[starts], np.diff(starts, append=len(rows)))
    return entries


def variant_columns(entries: Ints, counts: Ints, columns: dict[str, Any]) -> dict[str, pa.Array]:
    """List each entry's `variants`, and name the entry that each of those is a `variant_of`."""
    is_entry = entries == np.arange(len(entries))
    rows = np.flatnonzero(~is_entry)
    rows = rows[np.lexsort((-counts[rows], entries[rows]))]
    forms = columns["form"].take(rows)
    return {
        "variants": list_with_counts(forms, counts[rows], entries[rows], len(entries)),
        "variant_of": columns["expression"].take(pa.array(entries, mask=is_entry)),
    }


def best_of_entry(entries: Ints, values: Any) -> Any:
    """Give each n-gram the largest value among its entry's forms."""
    best = values.copy()
    np.maximum.at(best, entries, values)
    return best[entries]
