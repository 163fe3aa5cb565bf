"""Labelling every occurrence in a corpus."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd

from ..corpus.store.corpus import Corpus, Shard
from ..matching.matches import Find
from ..matching.words import Words
from ..parallel.workers import Workers
from .model import UsageModel


def label_corpus(
    corpus: Corpus, find: Find, model: UsageModel, workers: Workers
) -> tuple[pd.DataFrame, Mapping[tuple[str, int, str], int]]:
    """Label every dated occurrence. Also count them by expression, period and usage."""
    parts = workers.map(partial(_label_shard, find, model), corpus.shards, "Labelling")
    lines = pd.concat(parts, ignore_index=True)
    counts = lines.groupby(["expression", "period", "usage"])["weight"].sum().to_dict()
    places = {expression: place for place, expression in enumerate(model.classifiers)}
    order = np.argsort(lines["expression"].map(places).to_numpy(), kind="stable")
    return lines.iloc[order].drop(columns=["period", "weight"]).reset_index(drop=True), counts


def _label_shard(find: Find, model: UsageModel, shard: Shard) -> pd.DataFrame:
    matches, probabilities = model.label(find(Words.of(shard.load())).dated())
    lines = matches.lines(probabilities, labelled=True)
    weights = matches.words.tokens.weights[matches.documents]
    return lines.assign(period=model.periods.of(lines["date"].tolist()), weight=weights)
