"""Labelling the occurrences in a corpus."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from ..corpus.store.corpus import Corpus, Shard
from ..matching.column import Column
from ..matching.matches import Find
from ..matching.words import Words
from ..parallel.workers import Workers
from .model import UsageModel

_KEY = ["expression", "place"]


def label_corpus(
    corpus: Corpus,
    find: Find,
    model: UsageModel,
    fitted: pd.DataFrame,
    workers: Workers,
    *,
    only_fitted: bool = False,
) -> pd.DataFrame:
    """Label the dated occurrences. Besides its line, each has its `place` and its `weight`.

    Those that were `fitted` already have a `usage` and its `probability`, and are not read again.
    """
    fitted = fitted.drop_duplicates(_KEY).sort_values("place")
    firsts = fitted["place"].searchsorted([shard.first_number << 32 for shard in corpus.shards])
    parts = (fitted.iloc[rows] for rows in np.split(np.arange(len(fitted)), firsts[1:]))
    tasks = list(zip(corpus.shards, parts, strict=True))
    label = partial(_label_shard, find, model, only_fitted)
    return pd.concat(workers.map(label, tasks, "Labelling"), ignore_index=True)


def in_order_of(occurrences: pd.DataFrame, expressions: Sequence[str]) -> pd.DataFrame:
    """Keep only these expressions' lines, in this order."""
    places = pd.Index(expressions, object).get_indexer(occurrences["expression"])
    order = np.argsort(places, kind="stable")[(places < 0).sum() :]
    return occurrences.iloc[order].reset_index(drop=True)


def _label_shard(
    find: Find, model: UsageModel, only_fitted: bool, task: tuple[Shard, pd.DataFrame]
) -> pd.DataFrame:
    shard, fitted = task
    found = find(Words.of(shard.load())).counted(dated=model.periods.dated)
    found = found[found.expressions.isin(model.classifiers)]
    keys = {"expression": found.expressions.to_series(), "place": shard.places(found)}
    known = pd.DataFrame(keys).merge(fitted, "left", _KEY)
    # Two marked spans may start at one place, and then neither is known.
    unread = (known["probability"].isna() | known.duplicated(_KEY, keep=False)).to_numpy()
    rows = np.flatnonzero(~unread & (known["usage"] != ""))  # an accidental one has no usage
    again = replace(found[rows], labels=Column.of(known["usage"].iloc[rows]))
    parts = [
        (again, known["probability"].to_numpy()[rows]),
        model.label(found[unread & (not only_fitted)]),
    ]
    lines = (
        matches.lines(probabilities, labelled=True).assign(
            place=shard.places(matches), weight=found.words.tokens.weights[matches.documents]
        )
        for matches, probabilities in parts
    )
    return pd.concat(lines).sort_values(["place", "end"], kind="stable")
