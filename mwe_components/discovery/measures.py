"""Counting a corpus's candidates, and gathering all the evidence on each."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Floats
from ..arrays.arrow import flags
from ..corpus.store.corpus import Corpus, Shard
from ..diagnostics.noun_classes import NounClasses
from ..matching.patterns import NGRAM, Pattern
from ..matching.words import Words
from ..parallel.workers import Workers
from ..settings import DiscoverySettings
from .association import MEASURES, m_b
from .counting.counts import Counts
from .counting.ngram_counts import count_ngrams
from .counting.pair_counts import count_pairs
from .counting.streams import Stream, Streams, join_words
from .evidence import dispersion, fragment, surprise
from .plan import Plan
from .score import score, terms_of
from .thesaurus.rivals import Coverage, substitute
from .thesaurus.synonym_sets import Thesaurus

SUMS = ("count", "documents")
SHARES = ("adjacent", "capitalised", "furniture")


@dataclass(frozen=True, eq=False)
class Measured:
    """The candidates of one pattern and length: their columns, and the terms of their `score`."""

    counts: Counts
    columns: dict[str, Any]
    terms: dict[str, Floats]
    coverage: Coverage


def measure(
    corpus: Corpus,
    plan: Plan,
    thesaurus: Thesaurus | None,
    settings: DiscoverySettings,
    workers: Workers,
    classes: NounClasses | None = None,
) -> Iterator[Measured]:
    """Count and score the planned n-grams and pairs, reading each shard once."""

    def measured(counts: Counts) -> Measured:
        pattern, coverage = plan.known.get(counts.pattern), Coverage()
        columns = _columns(streams, counts, settings)
        if thesaurus is not None and counts.pairs is not None:
            more, coverage = substitute(counts.pairs, pattern, thesaurus, corpus.lang, workers)
            columns |= more
        of_verbs = pattern is not None and "VERB" in pattern.first
        if classes and (pairs := counts.pairs) and pattern and _has_object(pattern):
            columns["semantic_incongruence"] = classes.incongruence(
                pairs.lemmas, pairs.table, pairs.first, pairs.second
            )
        terms = terms_of(columns | _spelling(streams, counts, of_verbs), of_verbs)
        return Measured(counts, columns | {"score": score(terms)}, terms, coverage)

    with TemporaryDirectory(prefix="mwe-") as scratch:
        tasks = [(shard, Path(scratch, str(number))) for number, shard in enumerate(corpus.shards)]
        scanned = workers.map(partial(_scan, plan), tasks, "Reading shards")
        streams = Streams.of(list(scanned), corpus.lang)
        if plan.ngrams:
            ngrams = count_ngrams(streams, settings.max_length, settings.min_count, workers)
            yield from map(measured, ngrams)
        yield from map(measured, count_pairs(streams, plan.known, settings, workers))


def _has_object(pattern: Pattern) -> bool:
    """Tell whether a pattern joins a verb to a noun, which may also be a user's subject."""
    return "VERB" in pattern.first and "NOUN" in pattern.second


def _scan(plan: Plan, task: tuple[Shard, Path]) -> Stream:
    shard, stem = task
    words = Words.of(shard.load())
    return Stream.save(words, plan.pairs(words), stem)


def _columns(streams: Streams, counts: Counts, settings: DiscoverySettings) -> dict[str, Any]:
    """Compute the columns that need no thesaurus."""
    (size, length), sums = counts.words.shape, counts.sums
    weights = np.append(surprise(streams.counts), 0)  # a boundary is no neighbour
    columns = {
        "expression": join_words(streams.vocabulary, counts.words),
        "pattern": pa.repeat(pa.scalar(counts.pattern, pa.large_string()), size),
        "length": np.full(size, length),
        **{name: sums[name] for name in SUMS},
        **{name: measure(counts.table) for name, measure in MEASURES.items()},
        "m_b": m_b(counts.table, settings.min_t_score),
        "fragment": np.maximum(*(fragment(side, weights) for side in counts.neighbours)),
        **{name: sums[name] / sums["count"] for name in SHARES if name in sums},
    }
    if counts.pairs is not None:
        columns["fixedness"] = counts.pairs.fixedness
    if not any(stream.weighted for stream in streams.each):  # such rows are not documents
        sizes = np.concatenate([stream.sizes for stream in streams.each])
        columns["dispersion"] = dispersion(sums["count"], sums["documents"], sizes)
    return columns


def _spelling(streams: Streams, counts: Counts, of_verbs: bool) -> dict[str, Any]:
    """Describe the candidates' words. Stop lists hold light verbs, so verb patterns skip them."""
    words, is_ngram = counts.words.T, counts.pattern == NGRAM
    function = streams.is_function_word[words]
    letters = pc.utf8_length(streams.vocabulary).to_numpy()
    digits = flags(pc.match_substring_regex(streams.vocabulary, r"\pN"))
    return {
        "letters": letters[words].mean(axis=0, where=~function | function.all(axis=0)),
        "digits": digits[words].any(axis=0),
        # A tagger has already called a pair's first word a content word, so it counts for half.
        "function_edge": function[0] | function[-1]
        if is_ngram
        else function[0] * (not of_verbs) / 2,
        "function_words_only": function.all(axis=0) & is_ngram,
    }
