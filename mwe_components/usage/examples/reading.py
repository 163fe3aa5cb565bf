"""Reading a table of labelled occurrences."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from ...corpus.files.cells import column_key
from ...corpus.files.headers import find_tables
from ...errors import MweError
from ...matching.notation import plain_name
from ..fit.sample import Place

REJECTED = "not the expression"  # as a label, it takes a line out
_EXPRESSION, _USAGE = ("expression", "target"), ("label", "usage")
_PLACE = ["expression", "id", "start"]


def read_labels(path: Path, encoding: str | None = None) -> pd.DataFrame:
    """Read the labelled rows, as row, expression, usage, id, start, text and typical.

    A row points into the corpus with `id` and `start`, or else brings its own `text`. Its
    expression is given as a plain name. It is `typical` if its `source` says so, as the report's
    do.
    """
    labels = pd.DataFrame(
        _rows(path, encoding),
        columns=["row", "expression", "usage", "id", "start", "text", "typical"],
    )
    if labels.empty:
        raise MweError(f"{path}: no row has a label.")
    # "Old" and "old" are one label, under its first spelling.
    labels["usage"] = labels.groupby(labels["usage"].map(plain_name))["usage"].transform("first")
    labels.loc[labels["usage"].map(plain_name) == REJECTED, "usage"] = REJECTED
    labels["expression"] = labels["expression"].map(plain_name)
    placed = labels[labels["start"] >= 0].drop_duplicates([*_PLACE, "usage"])
    for row in placed[placed.duplicated(_PLACE)].itertuples():
        raise MweError(
            f"{path}, row {row.row}: an earlier row gives this occurrence another label."
        )
    return pd.concat([placed, labels[labels["start"] < 0]])


def places_of(labels: pd.DataFrame) -> dict[Place, tuple[str, bool]]:
    """Map each labelled place in the corpus to its usage, and to whether it is only typical."""
    placed = labels[labels["start"] >= 0]
    return {
        (row.expression, row.id, row.start): (row.usage, row.typical) for row in placed.itertuples()
    }


def _rows(path: Path, encoding: str | None) -> Iterator[tuple[int, str, str, str, int, str, bool]]:
    layouts = [(a, b) for a in _EXPRESSION for b in _USAGE]
    table = next(find_tables(path, layouts, encoding))
    keys = list(map(column_key, table.header))
    expression, usage = (next(n for n in names if n in keys) for names in (_EXPRESSION, _USAGE))
    for number, row in table.records():
        if not row[usage]:
            continue
        start = row.get("start", "").removesuffix(".0")
        placed = row.get("id") and start.isdecimal()
        if not row[expression] or not (placed or row.get("text")):
            raise MweError(
                f"{path}, row {number}: a label needs an expression, with an id and a start, "
                "or with a text."
            )
        yield (
            number,
            row[expression],
            row[usage],
            row.get("id", ""),
            int(start) if placed else -1,
            row.get("text", ""),
            row.get("source") == "typical",
        )
