"""Labelled occurrences, which anchor and name usages or serve as a reference."""

import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from spacy.language import Language

from ..corpus.sheets import column_key
from ..corpus.tables import find_tables, unguard
from ..errors import MweError
from ..matching.notation import plain_name
from ..matching.targets import TargetFinder
from ..matching.tokens import Tokens
from ..matching.words import Words
from .contexts import Contexts
from .sample import Place, Sample, Sampler

logger = logging.getLogger(__name__)

_EXPRESSION, _USAGE = ("expression", "target"), ("label", "usage")
_PLACE = ["expression", "id", "start"]


def read_labels(path: Path, encoding: str | None = None) -> pd.DataFrame:
    """Read the columns row, expression, usage, id, start and text. Unlabelled rows are skipped.

    A row points into the corpus with `id` and `start`, or else brings its own `text`. Its
    expression is given as a plain name.
    """
    labels = pd.DataFrame(
        _rows(path, encoding), columns=["row", "expression", "usage", "id", "start", "text"]
    )
    if labels.empty:
        raise MweError(f"{path}: no row has a label.")
    # "Old" and "old" are one label, under its first spelling.
    labels["usage"] = labels.groupby(labels["usage"].map(plain_name))["usage"].transform("first")
    labels["expression"] = labels["expression"].map(plain_name)
    placed = labels[labels["start"] >= 0].drop_duplicates([*_PLACE, "usage"])
    for row in placed[placed.duplicated(_PLACE)].itertuples():
        raise MweError(
            f"{path}, row {row.row}: an earlier row gives this occurrence another label."
        )
    return pd.concat([placed, labels[labels["start"] < 0]])


def places_of(labels: pd.DataFrame) -> dict[Place, str]:
    """Map each labelled place in the corpus to its usage."""
    placed = labels[labels["start"] >= 0]
    return {(row.expression, row.id, row.start): row.usage for row in placed.itertuples()}


def with_examples(
    sample: Sample, labels: pd.DataFrame, path: Path, sampler: Sampler, nlp: Language
) -> Sample:
    """Add the examples that bring their own text, and check that the others were found."""
    traced = {plain_name(name): name for name in sample.rows["expression"].unique()}
    labels = labels.assign(expression=labels["expression"].map(traced))
    untraced, labels = labels["expression"].isna().sum(), labels.dropna()
    if labels.empty:
        raise MweError(f"{path}: no example is of an expression that is being traced.")
    if untraced:
        logger.warning(f"{path}: {untraced:,} examples are of expressions that are not traced.")
    placed, texts = labels[labels["start"] >= 0], labels[labels["start"] < 0]
    found = set(sample.rows[["expression", "document", "start"]].itertuples(index=False, name=None))
    for row, document in zip(
        placed.itertuples(), pd.util.hash_array(placed["id"].to_numpy(object)), strict=True
    ):
        if (row.expression, document, row.start) not in found:
            raise MweError(
                f"{path}, row {row.row}: no dated document {row.id!r} has {row.expression!r} "
                f"at offset {row.start}."
            )
    if texts.empty:
        return sample

    words = Words.of(Tokens.from_docs(list(nlp.pipe(texts["text"]))))
    find = sampler.find
    if not isinstance(find, TargetFinder):
        find = TargetFinder.compile(texts["expression"], nlp.tokenizer)
    for pattern in find.pairs:
        if texts["expression"].isin([find.targets[n] for n in find.pairs[pattern].values()]).any():
            pattern.check(words.tokens.strings)
    matches = find(words)
    wanted = texts["expression"].to_numpy()[matches.documents]
    matches = matches[wanted == np.array(matches.expressions.to_list(), object)]
    for row in texts.iloc[np.setdiff1d(range(len(texts)), matches.documents)].itertuples():
        raise MweError(f"{path}, row {row.row}: the text does not have {row.expression!r}.")
    rows = texts.iloc[matches.documents][["expression", "usage"]].assign(
        document=matches.documents.astype(np.uint64),
        start=0,
        date=sample.rows["date"].max(),
        period=sampler.periods.count,
        weight=1,
        priority=0.0,
    )
    contexts = Contexts.around(matches, sampler.method.window)
    return Sample.concat([sample, Sample(rows, contexts, sample.totals[:0])])


def _rows(path: Path, encoding: str | None) -> Iterator[tuple[int, str, str, str, int, str]]:
    layouts = [(a, b) for a in _EXPRESSION for b in _USAGE]
    table = next(find_tables(path, layouts, encoding))
    keys = list(map(column_key, table.header))
    expression, usage = (next(n for n in names if n in keys) for names in (_EXPRESSION, _USAGE))
    for number, cells in table.rows:
        row = {key: unguard(cell.strip()) for key, cell in zip(keys, cells, strict=True)}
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
        )
