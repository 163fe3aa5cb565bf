"""Each group's key expressions: those that it uses more than the rest of the corpus does."""

import numpy as np
import pandas as pd
from scipy.special import xlogy

from ..arrays import Bools, Floats, Ints
from ..arrays.sparse import cell_rows, cells_of
from .counting.groups import GroupCounts, Groups
from .measures import Measured

COLUMNS = ["expression", "pattern", "group", "count", "per_million", "log_ratio", "log_likelihood"]
COLUMNS += ["documents", "form", "listed", "complete"]
_SIGNIFICANT = 6.63  # G², for p = 0.01
_FEWEST_DOCUMENTS = 1.5  # counted as (Σc)² / Σc², which is near 1 if one has nearly all


def log_likelihood(own: Floats, rest: Floats, own_words: Floats, rest_words: Floats) -> Floats:
    """Return Rayson and Garside's G² = 2 Σ O ln(O / E), over the two counts."""
    rate = (own + rest) / (own_words + rest_words)
    return 2 * (xlogy(own, own / (rate * own_words)) + xlogy(rest, rest / (rate * rest_words)))


def log_ratio(own: Floats, rest: Floats, own_words: Floats, rest_words: Floats) -> Floats:
    """Return Hardie's log2 of the ratio of two rates. A count of 0 is taken as a half."""
    return np.log2(own / own_words) - np.log2(np.maximum(rest, 0.5) / rest_words)


def key_rows(measured: Measured) -> pd.DataFrame:
    """List the pairs of a candidate and a group for which it is key."""
    groups, tables = measured.streams.groups, measured.counts.survey.by_group
    assert groups is not None and tables is not None
    rows, group, own = cell_rows(tables.counts), tables.counts.indices, tables.counts.data
    rest, words = tables.counts.sum(axis=1)[rows] - own, groups.words[group]
    cells = np.stack([own, rest, words, (groups.words.sum() - words).clip(1)])
    evidence = log_likelihood(*cells)
    kept = np.flatnonzero((cells[0] * cells[3] > cells[1] * cells[2]) & (evidence >= _SIGNIFICANT))
    if not any(stream.weighted for stream in measured.streams.each):  # such rows are not documents
        kept = kept[_is_spread(tables, groups, rows[kept], group[kept], cells[:, kept])]
    rows, group, cells, columns = rows[kept], group[kept], cells[:, kept], measured.columns
    listed = columns["listed"][rows] if "listed" in columns else [None] * len(rows)
    return pd.DataFrame(
        {
            **{n: columns[n].take(rows).to_pandas() for n in ("expression", "pattern", "form")},
            "group": pd.array(groups.names, "str").take(group),
            "count": cells[0].astype(np.int64),
            "per_million": 1e6 * cells[0] / cells[2],
            "log_ratio": log_ratio(*cells),
            "log_likelihood": evidence[kept],
            "documents": cells_of(tables.documents, rows, group).astype(np.int64),
            "listed": pd.array(listed, "boolean"),
            "complete": measured.complete[rows],
        }
    )


def keyness_table(parts: list[pd.DataFrame]) -> pd.DataFrame:
    """Join lists of key expressions, with the strongest first in each group."""
    table = pd.concat(parts or [pd.DataFrame(columns=COLUMNS)])[COLUMNS]
    order = ["group", "log_likelihood"]
    return table.sort_values(order, ascending=[True, False], kind="stable", ignore_index=True)


def _is_spread(
    tables: GroupCounts, groups: Groups, rows: Ints, group: Ints, cells: Floats
) -> Bools:
    """Tell which stay significant once the differences between documents are allowed for.

    G² is divided by φ, as in a quasi-Poisson model. That is Pearson's χ² among the documents,
    over its degrees of freedom: in the group, or in the group and the rest, whichever is larger.
    """
    counts, words, documents = cells[:2], cells[2:], groups.documents[group]
    own = cells_of(tables.relative_squares, rows, group)
    squares = np.stack([own, tables.relative_squares.sum(axis=1)[rows] - own])
    pearson = squares * words / counts.clip(1) - counts
    in_group = pearson[0] / np.maximum(documents - 1, 1)
    overall = pearson.sum(axis=0) / max(groups.documents.sum() - 2, 1)
    dispersion = np.maximum(in_group, overall).clip(1)
    effective = counts[0] ** 2 / cells_of(tables.squares, rows, group)
    is_shared = (effective >= _FEWEST_DOCUMENTS) | (documents < 2)
    return is_shared & (log_likelihood(*cells) >= _SIGNIFICANT * dispersion)
