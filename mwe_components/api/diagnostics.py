"""Adding the diagnostics of idiomaticity to results."""

from dataclasses import replace

from ..corpus.dates.periods import Periods
from ..corpus.store.store import Corpus
from ..diagnostics.passages import Space
from ..parallel.workers import Workers
from ..semantics.vectors import WordVectors
from ..usage.diagnostics import idiomatic, score_occurrences, usage_means
from ..usage.fit.sample import Find
from .trace_result import Trace


def diagnosed(
    traced: Trace,
    corpus: Corpus,
    find: Find,
    periods: Periods,
    vectors: WordVectors,
    workers: Workers,
) -> Trace:
    """Add the diagnostics' columns to the occurrences, the usages and the verdicts."""
    space = Space.of(vectors)
    scored = score_occurrences(corpus, find, traced.occurrences, space, periods, workers)
    return replace(
        traced,
        verdicts=traced.verdicts.assign(idiomatic=idiomatic(traced.verdicts, scored)),
        usages=traced.usages.join(usage_means(scored), on=["expression", "usage"]),
        occurrences=scored.drop(columns="weight"),
    )
