"""Adding labelled examples to a sample, where they correct and name usages."""

import logging
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from spacy.language import Language

from ...corpus.tokenize.splitting import tokenize
from ...errors import MweError
from ...matching.notation import plain_name
from ...matching.targets import TargetFinder
from ...matching.tokens import Tokens
from ...matching.words import Words
from ..context.contexts import Contexts
from ..fit.sample import Sample, Sampler

logger = logging.getLogger(__name__)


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

    split = partial(tokenize, nlp.tokenizer)
    words = Words.of(Tokens.from_docs(list(nlp.pipe(map(split, texts["text"])))))
    find = sampler.find
    if not isinstance(find, TargetFinder):
        find = TargetFinder.compile(texts["expression"], [split])
    for pattern in find.pairs:
        if texts["expression"].isin([find.targets[n] for n in find.pairs[pattern].values()]).any():
            pattern.check(words.tokens.strings)
    matches = find(words)
    wanted = texts["expression"].to_numpy()[matches.documents]
    matches = matches[wanted == np.array(matches.expressions.to_list(), object)]
    for row in texts.iloc[np.setdiff1d(range(len(texts)), matches.documents)].itertuples():
        raise MweError(f"{path}, row {row.row}: the text does not have {row.expression!r}.")
    rows = texts.iloc[matches.documents][["expression", "usage", "typical"]].assign(
        document=matches.documents.astype(np.uint64),
        start=0,
        place=-1,
        date=sample.rows["date"].max(),
        period=sampler.periods.count,
        group="",
        weight=1,
        priority=0.0,
        heading=False,
        drawn=False,
    )
    contexts = Contexts.around(matches, sampler.method.window)
    return Sample.concat([sample, Sample(rows, contexts, sample.totals[:0])])


def examples_record(labels: pd.DataFrame, expressions: Iterable[str]) -> list[dict[str, Any]]:
    """List the user's own labels, which the report adds to any further corrections."""
    traced = {plain_name(name): name for name in expressions}
    own = labels.assign(expression=labels["expression"].map(traced))[~labels["typical"]].dropna()
    own = own.assign(start=own["start"].astype(object).where(own["start"] >= 0, None))
    return own[["expression", "usage", "id", "start", "text"]].to_dict("records")
