"""Keeping one row for a trend that shows in several overlapping n-grams."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse.csgraph import connected_components

from ...arrays import Bools
from ...arrays.arrow import places_in
from ...arrays.sparse import cross_count

_SAME_PHRASE = 0.6  # of an n-gram's occurrences, which are those of a longer one


def representatives(ngrams: pd.DataFrame) -> Bools:
    """Tell which rows to keep.

    An n-gram that mostly occurs inside a longer one is the same phrase, and the phrase's best row
    stands for it. A `loose` row, which only adds a word such as "the" to another, is dropped too.
    """
    expressions = pa.array(ngrams["expression"].tolist(), pa.large_string())
    counts, rose, complete = (ngrams[name].to_numpy() for name in ("count", "rose", "complete"))
    long = np.flatnonzero(ngrams["length"] > 2)
    ends = [
        pc.replace_substring_regex(expressions.take(long), end, "")
        for end in ("^(?:[^ ]+ )", " [^ ]+$")
    ]
    longer, shorter = (
        np.tile(long, 2),
        np.concatenate([places_in(end, expressions) for end in ends]),
    )
    alike = (shorter >= 0) & (rose[longer] == rose[shorter])
    longer, shorter = longer[alike], shorter[alike]

    same = counts[longer] >= _SAME_PHRASE * counts[shorter]
    links = cross_count(longer[same], shorter[same], True, (len(ngrams), len(ngrams)))
    _, phrases = connected_components(links, directed=False)
    order = np.lexsort((-ngrams["score"].to_numpy(), ~complete))
    kept = np.zeros(len(ngrams), bool)
    kept[order[~pd.Index(phrases[order]).duplicated()]] = True
    kept[longer[~same & ngrams["loose"].to_numpy()[longer]]] = False
    return kept


def borrowed(table: pd.DataFrame) -> Bools:
    """Tell which loose rows only repeat another's trend, as "and hedge" does for "hedge funds".

    That other row has at least half of all occurrences of the loose row's rarest word.
    """
    loose, directions = table["loose"].to_numpy(), table["rose"].to_numpy()
    owned = 2 * table[["owns first", "owns last"]].to_numpy() + directions[:, None]
    return loose & np.isin(2 * table["rarest"] + directions, owned[~loose])
