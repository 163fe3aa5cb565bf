"""Adding labelled examples to a sample, where they correct and name usages."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from spacy.language import Language

from ...annotations import USAGES, Document, Mark
from ...corpus.dates.periods import Periods
from ...corpus.tokenize.splitting import tokenize
from ...errors import MweError
from ...matching.matches import Find, Matches
from ...matching.notation import plain_name
from ...matching.targets import TargetFinder
from ...matching.tokens import Tokens
from ...matching.words import Words
from ..context.contexts import Contexts
from ..context.models import Method
from ..fit.sample import CELL, Sample, Sampler

logger = logging.getLogger(__name__)


def with_examples(
    sample: Sample, labels: pd.DataFrame, path: Path, sampler: Sampler, nlp: Language
) -> Sample:
    """Add the examples of the expressions that are traced."""
    traced = {plain_name(name): name for name in sample.rows["expression"].unique()}
    labels = labels.assign(expression=labels["expression"].map(traced))
    untraced, labels = labels["expression"].isna().sum(), labels.dropna()
    if labels.empty:
        raise MweError(f"{path}: no example is of an expression that is being traced.")
    if untraced:
        logger.warning(f"{path}: {untraced:,} examples are of expressions that are not traced.")
    check_places(labels, sample.rows, "dated document")
    if (labels["start"] >= 0).all():
        return sample
    own = sample_of_texts(labels, nlp, sampler.method, sampler.periods, sampler.find)
    return Sample.concat(
        [sample, replace(own, rows=own.rows.assign(date=sample.rows["date"].max()))]
    )


def check_places(labels: pd.DataFrame, rows: pd.DataFrame, searched: str) -> None:
    """Refuse an example that points to a place where a sample's rows have no occurrence."""
    placed = labels[labels["start"] >= 0]
    found = set(rows[["expression", "document", "start"]].itertuples(index=False, name=None))
    documents = pd.util.hash_array(placed["id"].to_numpy(object))
    for row, document in zip(placed.itertuples(), documents, strict=True):
        if (row.expression, document, row.start) not in found:
            raise MweError(
                f"{row.where}: no {searched} {row.id!r} has {row.expression!r} "
                f"at offset {row.start}."
            )


def sample_of_texts(
    labels: pd.DataFrame,
    nlp: Language,
    method: Method,
    periods: Periods,
    find: Find | None = None,
    *,
    annotate: bool = True,
) -> Sample:
    """Make a sample of the examples that bring their own text.

    Unless told to `annotate` them, this uses only the pipeline's tokenizer.
    """
    texts, split = labels[labels["start"] < 0], partial(tokenize, nlp.tokenizer)
    documents = [
        Document(marks=(Mark(row.low, row.high, USAGES, "", row.expression),) * (row.low >= 0))
        for row in texts.itertuples()
    ]
    docs = map(split, texts["text"])
    words = Words.of(Tokens.from_docs(list(nlp.pipe(docs) if annotate else docs), documents))
    wanted = texts["expression"].where(texts["low"] < 0)
    if not isinstance(find, TargetFinder):
        find = TargetFinder.compile(wanted.dropna(), [split])
    for pattern, numbers in find.pairs.items():
        if wanted.isin([find.targets[number] for number in numbers.values()]).any():
            pattern.check(words.tokens.strings)
    found = find(words)
    found = found[wanted.to_numpy(object)[found.documents] == found.expressions.to_list()]
    matches = Matches.concat([found, Matches.from_marks(words, USAGES)])
    for row in texts.iloc[np.setdiff1d(range(len(texts)), matches.documents)].itertuples():
        raise MweError(f"{row.where}: the text does not have {row.expression!r}.")
    rows = texts.iloc[matches.documents][["expression", "usage", "typical"]].assign(
        # Copies of one text are one document.
        document=pd.util.hash_array(texts["text"].to_numpy(object))[matches.documents],
        start=0,
        place=-1,
        date=np.datetime64(periods.start, "D"),
        period=periods.count,
        group="",
        weight=1,
        priority=0.0,
        heading=False,
        drawn=False,
    )
    totals = rows.assign(count=0, documents=0).set_index(CELL)[["count", "documents"]][:0]
    contexts = Contexts.around(matches, method.window)
    return Sample(rows.reset_index(drop=True), contexts, totals)


def examples_record(labels: pd.DataFrame, expressions: Iterable[str]) -> list[dict[str, Any]]:
    """List the user's own labels, which the report adds to any further corrections."""
    traced = {plain_name(name): name for name in expressions}
    own = labels.assign(expression=labels["expression"].map(traced))[~labels["typical"]].dropna()
    own = own.assign(start=own["start"].astype(object).where(own["start"] >= 0, None))
    return own[["expression", "usage", "id", "start", "text"]].to_dict("records")
