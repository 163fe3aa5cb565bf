"""From a corpus to the ranked table of candidates."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa

from ..corpus.store import Corpus, Shard
from ..errors import MweError
from ..matching.words import Words
from ..settings import DiscoverySettings
from ..workers import Workers
from .association import MEASURES, m_b
from .counts import Counts
from .ngram_counts import Stream, count_ngrams
from .pair_counts import count_pairs, tally_pairs
from .plan import Plan
from .tally import SUMS

SCORES = (*SUMS, *MEASURES, "m_b")


def count(
    corpus: Corpus, plan: Plan, settings: DiscoverySettings, workers: Workers
) -> list[Counts]:
    """Count the planned n-grams and pairs, reading each shard once."""
    with TemporaryDirectory(prefix="mwe-") as scratch:
        tasks = [(shard, Path(scratch, str(number))) for number, shard in enumerate(corpus.shards)]
        streams, pairs = zip(
            *workers.map(partial(_scan, plan), tasks, "Reading shards"), strict=True
        )
        counts: list[Counts] = []
        if plan.ngrams:
            counts += count_ngrams(streams, settings.max_length, settings.min_count, workers)
        if pairs[0] is not None:
            counts += count_pairs(pairs, settings.min_count)
        return counts


def check_order(column: str) -> None:
    """Refuse an unknown `rank_by` before any work is done."""
    if column not in SCORES:
        raise MweError(
            f"Candidates cannot be ranked by {column!r}. Choose from {', '.join(SCORES)}."
        )


def rank(counts: Iterable[Counts], settings: DiscoverySettings) -> pd.DataFrame:
    """Score the candidates, and list them best first. Missing scores come last."""
    tables = [_score(each, settings) for each in counts]
    if not tables:
        return pd.DataFrame(columns=["expression", "pattern", "rank", "length", *SCORES])
    table = pa.concat_tables(tables)
    order = np.argsort(-table[settings.rank_by].to_numpy(), kind="stable")
    return table.take(order).add_column(2, "rank", [np.arange(1, len(order) + 1)]).to_pandas()


def _scan(plan: Plan, task: tuple[Shard, Path]) -> tuple[Stream | None, pd.DataFrame | None]:
    shard, stem = task
    words = Words.of(shard.load())
    pairs = plan.pairs(words)
    return (
        Stream.save(words, stem) if plan.ngrams else None,
        None if pairs is None else tally_pairs(pairs),
    )


def _score(counts: Counts, settings: DiscoverySettings) -> pa.Table:
    size = len(counts.expressions)
    return pa.table(
        {
            "expression": counts.expressions,
            "pattern": pa.repeat(counts.pattern, size),
            "length": np.full(size, counts.length),
            **counts.sums,
            **{name: measure(counts.table) for name, measure in MEASURES.items()},
            "m_b": m_b(counts.table, settings.min_t_score),
        }
    )
