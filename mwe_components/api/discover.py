"""The discovery trainer."""

from typing import Any

from ..corpus.inputs import Source
from ..corpus.store.writing import as_corpus
from ..discovery.candidates import check_order, rank
from ..discovery.examples import find_examples
from ..discovery.plan import Plan
from ..discovery.thesaurus.loading import load_thesaurus, thesaurus_for
from ..matching.patterns import known_patterns
from ..output.records import provenance
from ..parallel.workers import Workers
from ..semantics.vectors import named_vocab, vectors_for
from ..settings import (
    CorpusSettings,
    DiagnosticsSettings,
    DiscoverySettings,
    WorkerSettings,
    gather,
)
from .discovery_result import Discovery


def discover(source: Source, **options: Any) -> Discovery:
    """Count and rank the multiword expressions of files, a store or Docs.

    The options are those of `DiscoverySettings` and the groups that every job takes.
    """
    options = gather(
        options, DiscoverySettings, DiagnosticsSettings, CorpusSettings, WorkerSettings
    )
    settings, workers = DiscoverySettings.pick(options), Workers.of(options)
    known, reading = known_patterns(settings.definitions), CorpusSettings.pick(options)
    extras = DiagnosticsSettings.pick(options)
    check_order(settings.rank_by, bool(extras.diagnostics))
    vocab = named_vocab(extras)
    thesaurus = load_thesaurus(settings.thesaurus, reading.encoding)
    with as_corpus(source, options) as corpus:
        plan = Plan.for_corpus(corpus, known, settings)
        thesaurus = thesaurus or thesaurus_for(corpus, settings.thesaurus, workers)
        vectors = vectors_for(corpus, vocab, workers) if extras.diagnostics else None
        candidates, notes = rank(corpus, plan, thesaurus, settings, workers, vectors)
        record = provenance(corpus, reading, extras, settings) | notes
        return Discovery(candidates, find_examples(corpus, plan, candidates, workers), record)
