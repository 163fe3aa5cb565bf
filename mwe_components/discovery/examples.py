"""Concordance lines for the best candidates."""

from functools import partial

import numpy as np
import pandas as pd

from ..arrays import rank_in_run
from ..corpus.fields import with_fields
from ..corpus.store.corpus import Corpus, Shard
from ..matching.column import Column
from ..matching.matches import Matches
from ..matching.patterns import NGRAM
from ..matching.targets import TargetFinder
from ..matching.words import Words
from ..parallel.workers import Workers
from .plan import Plan
from .top_candidates import top_candidates

TOP_ROWS = 1000
LINES = 3

_KEY = ["expression", "pattern"]


def find_examples(
    corpus: Corpus, plan: Plan, candidates: pd.DataFrame, workers: Workers
) -> pd.DataFrame:
    """Return a line from each of the first `LINES` documents, for each pattern's top rows."""
    wanted = top_candidates(candidates, TOP_ROWS)[[*_KEY, "rank"]]
    missing = dict.fromkeys(zip(wanted["expression"], wanted["pattern"], strict=True), LINES)
    # Each shard is asked only for what is still missing, which is soon next to nothing.
    tasks = (
        (shard, list(missing)) for shard in corpus.shards if missing or shard.first_number == 1
    )
    found = []
    for lines in workers.map(partial(_lines, plan), tasks):
        found.append(lines)
        for key in zip(lines["expression"].tolist(), lines["pattern"].tolist(), strict=True):
            if key in missing:
                missing[key] -= 1
                if not missing[key]:
                    del missing[key]
    lines = wanted.merge(pd.concat(found).groupby(_KEY).head(LINES), on=_KEY)
    return with_fields(lines.drop(columns="rank"), corpus.fields)


def _lines(plan: Plan, task: tuple[Shard, list[tuple[str, str]]]) -> pd.DataFrame:
    shard, missing = task
    wanted = {expression for expression, _ in missing}
    spelled = [expression for expression, pattern in missing if pattern == NGRAM]
    finder = TargetFinder.of_ngrams(spelled)
    words = Words.of(shard.load())
    ngrams = finder(words)
    labels = Column(np.zeros(len(ngrams), int), [NGRAM])
    found = [Matches(words, ngrams.expressions, labels, ngrams.members)]
    if (pairs := plan.pairs(words)) is not None:
        found.append(pairs[pairs.expressions.isin(wanted)])
    chosen = [_first_few(matches) for matches in found]
    return pd.concat(each.lines().assign(pattern=each.labels.to_series()) for each in chosen)


def _first_few(matches: Matches) -> Matches:
    keys = matches.expressions.codes.astype(np.int64) * len(matches.labels.values)
    keys += matches.labels.codes
    in_document = keys * len(matches.words.bounds) + matches.documents
    firsts = np.unique(in_document, return_index=True)[1]
    return matches[firsts[rank_in_run(keys[firsts]) < LINES]]
