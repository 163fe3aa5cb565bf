"""Labelling every occurrence in a corpus."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from ..corpus.store.corpus import Corpus, Shard
from ..matching.matches import Find
from ..matching.words import Words
from ..parallel.workers import Workers
from .model import UsageModel


def label_corpus(corpus: Corpus, find: Find, model: UsageModel, workers: Workers) -> pd.DataFrame:
    """Label every dated occurrence. Besides its line, each has a `weight`: how often it counts."""
    parts = workers.map(partial(_label_shard, find, model), corpus.shards, "Labelling")
    return pd.concat(parts, ignore_index=True)


def in_order_of(occurrences: pd.DataFrame, expressions: Sequence[str]) -> pd.DataFrame:
    """Return the users' table: only these expressions' lines, in this order."""
    places = pd.Index(expressions, object).get_indexer(occurrences["expression"])
    order = np.argsort(places, kind="stable")[(places < 0).sum() :]
    return occurrences.iloc[order].drop(columns="weight").reset_index(drop=True)


def _label_shard(find: Find, model: UsageModel, shard: Shard) -> pd.DataFrame:
    matches, probabilities = model.label(find(Words.of(shard.load())).dated())
    lines = matches.lines(probabilities, labelled=True)
    weights = matches.words.tokens.weights[matches.documents]
    return lines.assign(weight=weights)
