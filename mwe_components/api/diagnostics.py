"""Adding the diagnostics of idiomaticity to results."""

from dataclasses import replace

from spacy.vocab import Vocab

from ..corpus.annotator import load_pipeline
from ..corpus.store import Corpus
from ..errors import MweError
from ..periods import Periods
from ..semantics.passages import Space
from ..semantics.vectors import WordVectors
from ..settings import DiagnosticsSettings
from ..usage.diagnostics import idiomatic, score_occurrences, usage_means
from ..usage.sample import Find
from ..workers import Workers
from .trace_result import Trace


def named_vocab(settings: DiagnosticsSettings) -> Vocab | None:
    """Load the vectors that a user named for the diagnostics, before any long work."""
    if not settings.diagnostics or settings.vectors in (None, "corpus"):
        return None
    vocab = load_pipeline(settings.vectors, None).vocab
    if not vocab.vectors.size:
        raise MweError(
            f"The pipeline {settings.vectors} has no word vectors. Name one that has, such as "
            "en_core_web_md, or leave out --vectors."
        )
    return vocab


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
