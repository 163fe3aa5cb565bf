"""Adding the diagnostics of idiomaticity to results."""

from dataclasses import replace

from ..corpus.store import Corpus
from ..periods import Periods
from ..semantics.passages import Space
from ..semantics.vectors import WordVectors
from ..usage.diagnostics import idiomatic, score_occurrences, usage_means
from ..usage.sample import Find
from ..workers import Workers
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
