"""Finding the lines in which expressions occur."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd

from ..corpus.inputs import Source
from ..corpus.store.corpus import Shard
from ..corpus.store.writing import as_corpus
from ..errors import MweError
from ..matching.matches import Find
from ..matching.words import Words
from ..parallel.workers import Workers
from ..scan.search import Search
from ..settings import CorpusSettings, DiscoverySettings, TraceSettings, WorkerSettings, gather


def concordance(
    source: Source,
    targets: str | Sequence[str],
    *,
    lemmas: bool = False,
    gap: int = 0,
    **options: Any,
) -> pd.DataFrame:
    """Return a verbatim line for each occurrence of the targets, by date and undated ones last.

    Targets, `lemmas` and `gap` are as for `trace`. The options are those of `CorpusSettings` and
    `WorkerSettings`.
    """
    options = gather(options, CorpusSettings, WorkerSettings)
    settings = TraceSettings.pick({"targets": targets, "lemmas": lemmas, "gap": gap})
    if not settings.targets:
        raise MweError("Name an expression to look for, with --target.")
    own_patterns, workers = DiscoverySettings.pick(options).definitions, Workers.of(options)
    with as_corpus(source, options) as corpus:
        search = Search.plan(corpus, settings.targets, settings, own_patterns, workers)
        lines = pd.concat(workers.map(partial(_lines, search.find), corpus.shards, "Searching"))
    return lines.sort_values("date", kind="stable", ignore_index=True)


def _lines(find: Find, shard: Shard) -> pd.DataFrame:
    return find(Words.of(shard.load())).lines()
