"""Finding the lines in which expressions occur."""

from collections.abc import Sequence
from functools import partial
from typing import Unpack

import pandas as pd

from ..corpus.fields import with_fields
from ..corpus.inputs import Source
from ..corpus.store.corpus import Shard
from ..corpus.store.writing import as_corpus
from ..errors import MweError
from ..matching.matches import Find
from ..matching.words import Words
from ..parallel.workers import Workers
from ..scan.search import Search
from ..settings import (
    DiscoverySettings,
    TraceSettings,
    gather,
    shows_settings,
)
from ..settings.keywords import ConcordanceOptions


@shows_settings
def concordance(
    source: Source,
    targets: str | Sequence[str],
    *,
    lemmas: bool = False,
    gap: int = 0,
    **keywords: Unpack[ConcordanceOptions],
) -> pd.DataFrame:
    """Find every line in which some expressions occur.

    Args:
        source: Files, folders, a store, a DataFrame or Docs.
        targets: One expression or several, such as "{take} place".
        lemmas: Match every word of the targets by its lemma.
        gap: Allow this many other words among a target's own.

    Returns:
        A table of `expression, id, start, end, date, left, match, right` and the documents' other
        fields, by date, with undated lines last.

    Example:
        lines = mwe.concordance("corpus/sotu.jsonl", "in place")
    """
    options = gather(keywords, "concordance")
    settings = TraceSettings.pick({"targets": targets, "lemmas": lemmas, "gap": gap})
    if not settings.targets:
        raise MweError("Name an expression to look for, with --target.")
    own_patterns, workers = DiscoverySettings.pick(options).definitions, Workers.of(options)
    with as_corpus(source, options) as corpus:
        search = Search.plan(corpus, settings.targets, settings, own_patterns)
        lines = pd.concat(workers.map(partial(_lines, search.find), corpus.shards, "Searching"))
    return with_fields(lines.sort_values("date", kind="stable", ignore_index=True), corpus.fields)


def _lines(find: Find, shard: Shard) -> pd.DataFrame:
    return find(Words.of(shard.load())).lines()
