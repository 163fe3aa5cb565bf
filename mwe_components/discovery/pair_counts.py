"""Counting typed pairs, with marginals from each pattern's own table."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from ..matching.column import Column
from ..matching.matches import Matches
from .association import Contingency
from .counts import Counts
from .tally import SUMS, Tally

_NAMES = ["pattern", "first", "second"]


def tally_pairs(pairs: Matches) -> pd.DataFrame:
    """Tally one shard's pairs. A longer span counts as its last word and all that precedes it."""
    expressions = pairs.expressions
    size = len(expressions.values)
    keys = pairs.labels.codes.astype(np.int64) * size + expressions.codes
    tally = Tally.of(keys, pairs.documents, pairs.words.tokens.weights)
    labels, found = np.divmod(tally.keys, max(size, 1))
    parts = [
        expression.rpartition(" ") for expression in Column(found, expressions.values).to_list()
    ]
    names = {
        "pattern": Column(labels, pairs.labels.values).to_list(),
        "first": [part[0] for part in parts],
        "second": [part[2] for part in parts],
    }
    return pd.DataFrame(names, dtype="str").assign(**tally.sums)


def count_pairs(tallies: Sequence[pd.DataFrame], min_count: int) -> Iterator[Counts]:
    """Yield each pattern's frequent pairs. The marginals include the rare ones."""
    merged = pd.concat(tallies).groupby(_NAMES, as_index=False).sum()
    for pattern, pairs in merged.groupby("pattern"):
        frequent = (pairs["count"] >= min_count).to_numpy()
        first, second = (
            pairs.groupby(slot)["count"].transform("sum").to_numpy()[frequent]
            for slot in ("first", "second")
        )
        total = np.full(len(first), pairs["count"].sum())
        pairs = pairs[frequent]
        sums = {name: pairs[name].to_numpy() for name in SUMS}
        expressions = pa.array(
            (pairs["first"] + " " + pairs["second"]).str.strip(), pa.large_string()
        )
        table = Contingency(sums["count"], first, second, total)
        yield Counts(str(pattern), expressions, 2, sums, table)
