"""The ranked table of candidates."""

import logging
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..corpus.store import Corpus
from ..errors import MweError
from ..settings import DiscoverySettings
from ..workers import Workers
from .association import MEASURES
from .measures import SHARES, SUMS, measure
from .plan import Plan
from .synonyms import coverage
from .thesaurus import Thesaurus

logger = logging.getLogger(__name__)

# Columns that describe a candidate, and in which more is not better.
DESCRIPTIONS = ("dispersion", "fragment", *SHARES)
SCORES = ("score", *SUMS, *MEASURES, "m_b", "m_s", "m_z", "m_ze", "fixedness", *DESCRIPTIONS)
_TEXT = ("expression", "pattern", "rivals")
_COLUMNS = ("expression", "pattern", "length", *SCORES, "rivals")


def check_order(column: str) -> None:
    """Refuse an unknown `rank_by` before any work is done."""
    if column not in SCORES:
        raise MweError(
            f"Candidates cannot be ranked by {column!r}. Choose from {', '.join(SCORES)}."
        )


def rank(
    corpus: Corpus,
    plan: Plan,
    thesaurus: Thesaurus | None,
    settings: DiscoverySettings,
    workers: Workers,
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Return the table, and for the run's record its patterns and the thesaurus's coverage."""
    lists, patterns, substitutions = [], [], []
    for each in measure(corpus, plan, thesaurus, settings, workers):
        lists.append(each.columns)
        patterns.append(each.counts.pattern)
        substitutions += [each.substitution] if each.substitution else []
        del each  # its tables are large, and the next count would start beside them
    for absent in sorted({*settings.patterns} - {*patterns}):
        logger.warning(f"The pattern {absent} does not occur in the corpus.")
    covered = coverage(thesaurus, substitutions, corpus.lang)
    notes = {"patterns": list(dict.fromkeys(patterns)), "thesaurus": covered}
    return _ordered(lists, settings.rank_by), notes


def _ordered(lists: Sequence[dict[str, Any]], rank_by: str) -> pd.DataFrame:
    """Join the columns of several lists, best first, with missing values last.

    The lists are emptied a column at a time, so that the table is never in memory twice.
    """
    sizes = [len(each["score"]) for each in lists]

    def joined(name: str) -> Any:
        given = [(each.get(name), size) for each, size in zip(lists, sizes, strict=True)]
        if name in _TEXT:
            kind = pa.large_string()
            texts = [pa.nulls(size, kind) if part is None else part for part, size in given]
            return pa.chunked_array(texts, kind).to_pandas().array
        parts = [np.full(size, np.nan) if part is None else part for part, size in given]
        return np.concatenate(parts) if parts else np.empty(0)

    order = np.argsort(-joined("score"), kind="stable")
    order = order[np.argsort(-joined(rank_by)[order], kind="stable")]
    columns = {}
    for name in _COLUMNS:
        columns[name] = joined(name).take(order)
        for each in lists:
            each.pop(name, None)
    if len(order) and np.isnan(columns[rank_by][0]):
        logger.warning(f"No candidate has a value of {rank_by}, so score ranks them.")
    table = pd.DataFrame(columns, copy=False)
    table.insert(2, "rank", np.arange(1, len(order) + 1))
    return table
