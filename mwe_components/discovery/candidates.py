"""The ranked table of candidates."""

import logging
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import MweError
from ..settings import DiscoverySettings
from .association import MEASURES
from .measures import SHARES, SUMS

logger = logging.getLogger(__name__)

# Columns that describe a candidate, and in which more is not better.
DESCRIPTIONS = ("dispersion", "fragment", *SHARES)
SCORES = ("score", *SUMS, *MEASURES, "m_b", "m_s", "m_z", "m_ze", "fixedness", *DESCRIPTIONS)
_SCHEMA = pa.schema(
    {
        "expression": pa.large_string(),
        "pattern": pa.large_string(),
        "length": pa.int64(),
        **{name: pa.int64() if name in SUMS else pa.float64() for name in SCORES},
        "rivals": pa.large_string(),
    }
)


def check_order(column: str) -> None:
    """Refuse an unknown `rank_by` before any work is done."""
    if column not in SCORES:
        raise MweError(
            f"Candidates cannot be ranked by {column!r}. Choose from {', '.join(SCORES)}."
        )


def rank(lists: Iterable[dict[str, Any]], settings: DiscoverySettings) -> pd.DataFrame:
    """Join the columns of several lists, best first. Missing scores come last."""
    tables = [_SCHEMA.empty_table(), *map(pa.table, lists)]
    table = pa.concat_tables(tables, promote_options="default")
    values = table[settings.rank_by].to_numpy()
    if len(values) and np.isnan(values).all():
        logger.warning(f"No candidate has a value of {settings.rank_by}, so score ranks them.")
    order = np.lexsort((-table["score"].to_numpy(), -values))
    return table.take(order).add_column(2, "rank", [np.arange(1, len(order) + 1)]).to_pandas()
