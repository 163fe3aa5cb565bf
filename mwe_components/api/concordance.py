"""Finding the lines in which expressions occur."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd

from ..corpus.parts import Source
from ..corpus.store.store import Shard
from ..errors import MweError
from ..matching.words import Words
from ..scan.search import Search
from ..settings import CorpusSettings, DiscoverySettings, TraceSettings, WorkerSettings, gather
from ..usage.fit.sample import Find
from .corpus import opened, workers_for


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
    own_patterns, workers = DiscoverySettings.pick(options).definitions, workers_for(options)
    with opened(source, options) as corpus:
        search = Search.plan(corpus, settings.targets, settings, own_patterns, workers)
        lines = pd.concat(workers.map(partial(_lines, search.find), corpus.shards, "Searching"))
    return lines.sort_values("date", kind="stable", ignore_index=True)


def _lines(find: Find, shard: Shard) -> pd.DataFrame:
    return find(Words.of(shard.load())).lines()
