"""The discovery trainer."""

from typing import Unpack

from ..corpus.inputs import Source
from ..corpus.store.writing import as_corpus
from ..discovery.candidates import check_order, rank, workers_beside
from ..discovery.examples import find_examples
from ..discovery.lexicon import lexicon_for, read_lexicon
from ..discovery.measures import Resources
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
    GroupSettings,
    LexiconSettings,
    gather,
    shows_settings,
)
from ..settings.keywords import DiscoverOptions
from .discovery_result import Discovery


@shows_settings
def discover(source: Source, **keywords: Unpack[DiscoverOptions]) -> Discovery:
    """Count and rank the multiword expressions of a corpus, and find their trends.

    Args:
        source: Files, folders, a store, a DataFrame or Docs.

    Returns:
        The tables `candidates`, best first, and `examples`; for a dated corpus, `trends`; and with
        `by`, `keyness`.

    Example:
        candidates = mwe.discover("corpus/sotu.jsonl", min_count=10).candidates
    """
    options = gather(keywords, "discover")
    settings, workers = DiscoverySettings.pick(options), Workers.of(options)
    known, reading = known_patterns(settings.definitions), CorpusSettings.pick(options)
    extras = DiagnosticsSettings.pick(options)
    check_order(settings.rank_by, bool(extras.diagnostics))
    vocab = named_vocab(extras)
    thesaurus = load_thesaurus(settings.thesaurus, reading.encoding)
    lexicon, groups = LexiconSettings.pick(options), GroupSettings.pick(options)
    entries = read_lexicon(lexicon.lexicon, reading.encoding)
    with as_corpus(source, options) as corpus:
        plan = Plan.for_corpus(corpus, known, settings)
        thesaurus = thesaurus or thesaurus_for(corpus, settings.thesaurus, workers)
        vectors = vectors_for(corpus, vocab, workers) if extras.diagnostics else None
        resources = Resources(thesaurus, lexicon_for(lexicon.lexicon, entries, corpus.lang))
        tables, notes = rank(corpus, plan, resources, settings, workers, vectors, groups.by)
        record = provenance(corpus, reading, extras, lexicon, groups, settings) | notes
        workers = workers_beside(tables["candidates"], workers)
        examples = find_examples(corpus, plan, tables["candidates"], workers)
        return Discovery(**tables, examples=examples, record=record)
