"""Choosing what to trace when the user names nothing."""

from typing import Any

import numpy as np
import pandas as pd

from ..corpus.store.corpus import Corpus
from ..discovery.measures import Measured, measure
from ..discovery.plan import Plan
from ..errors import NothingToTrace
from ..matching.lexicon import CONTENT, classifier
from ..matching.patterns import known_patterns
from ..parallel.workers import Workers
from ..settings import DiscoverySettings
from .screen import screen

_COUNTING = DiscoverySettings(patterns=("ngram",), max_length=3, min_count=30)
_LEAST_DOCUMENTS = 20
# A word that ends a phrase this much less often than others belongs to what follows, like "the".
_LEANING = 0.2


def shortlist(corpus: Corpus, top: int, workers: Workers) -> tuple[list[str], int]:
    """Return the frequent expressions whose frames changed most, and how many were screened."""
    documents, function_words = _frequent(corpus, workers)
    corpus.free_memory(workers)
    scores = screen(corpus, documents, function_words, workers)
    best = scores[np.isfinite(scores)].sort_values(ascending=False, kind="stable").index[:top]
    if best.empty:
        raise NothingToTrace(
            "No expression is frequent and freely used both early and late, so the scan has "
            "nothing to compare. Name expressions with --target or --targets."
        )
    return best.tolist(), len(scores)


def _frequent(corpus: Corpus, workers: Workers) -> tuple[pd.Series, list[str]]:
    """Return the document counts of the expressions to screen, and the function words by rank."""
    plan = Plan.for_corpus(corpus, known_patterns(None), _COUNTING)
    grams = pd.concat(map(_describe, measure(corpus, plan, None, _COUNTING, workers)))
    class_of = classifier(corpus.lang)
    words = grams["expression"].str.split(" ").tolist()
    last = pd.Series([each[-1] for each in words], grams.index, object)
    endings = grams[["closing", "noted"]].groupby(last.to_numpy()).sum()
    rates = endings["closing"] / endings["noted"]
    is_function = np.array([class_of(word) != CONTENT for word in endings.index], bool)
    leaning = endings.index[is_function & (rates < _LEANING * rates.median())]
    eligible = (
        np.array([CONTENT in map(class_of, each) for each in words], bool)
        & ~last.isin(leaning)
        & ~grams["expression"].str.contains(r"\d")
        & (grams["documents"] >= _LEAST_DOCUMENTS)
        & (grams["pmi"] > 0)
        & ~grams["name"]
    )
    documents = grams[eligible].set_index("expression")["documents"]
    if documents.empty:
        raise NothingToTrace(
            f"No expression occurs in {_LEAST_DOCUMENTS} documents, so there is nothing to scan. "
            "Name expressions with --target or --targets."
        )
    function_words = endings[is_function].sort_values("noted", ascending=False, kind="stable")
    return documents, function_words.index.tolist()


def _describe(grams: Measured) -> pd.DataFrame:
    following = grams.counts.neighbours[1]
    columns: dict[str, Any] = {name: grams.columns[name] for name in ("documents", "pmi")}
    return pd.DataFrame(
        {
            "expression": grams.columns["expression"].to_pandas(),
            **columns,
            "name": (grams.columns["capitalised"] > 0.7) | (grams.columns["furniture"] > 0.3),
            "closing": following[:, [-1]].toarray()[:, 0],
            "noted": following.sum(axis=1),
        }
    )
