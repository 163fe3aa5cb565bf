"""Counting a corpus's candidates, and gathering all the evidence on each."""

from collections.abc import Iterator, MutableMapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Bools, Floats, Ints
from ..arrays.arrow import places_in
from ..corpus.fields import Grouping, check_groups
from ..corpus.store.corpus import Corpus, Shard
from ..diagnostics.noun_classes import NounClasses
from ..matching.patterns import NGRAM, Pattern
from ..matching.words import Words
from ..parallel.workers import Workers
from ..settings import DiscoverySettings
from .association import MEASURES, m_b
from .counting.bigram_lemmas import Lemmas, find_lemmas
from .counting.counts import Counts
from .counting.ngram_counts import count_ngrams
from .counting.pair_counts import count_pairs
from .counting.streams import Stream, Streams, join_words
from .evidence import dispersion, fragment, surprise
from .lexicon import Lexicon
from .plan import Plan
from .score import is_complete, score, terms_of
from .thesaurus.rivals import Coverage, describe_rivals, substitute
from .thesaurus.synonym_sets import Thesaurus
from .trends.testing import Trending, TrendTest
from .variants import best_of_entry, entries_of, variant_columns
from .word_evidence import WordEvidence
from .wording import ngram_wording, pair_wording

_Columns = dict[str, Any]

SUMS = ("count", "documents")
SHARES = ("closing", "capitalised", "furniture")
_FREQUENT_FUNCTION_WORD = 0.001  # of all words. "The" and "is" have no inflected variants


@dataclass(frozen=True)
class Resources:
    """The thesaurus, the lexicon and the noun classes that candidates are compared with."""

    thesaurus: Thesaurus | None = None
    lexicon: Lexicon | None = None
    classes: NounClasses | None = None


@dataclass(frozen=True, eq=False)
class Measured:
    """The candidates of one pattern and length: their columns, and the terms of their `score`.

    `lemmas` has a row of lemma numbers for each, and `entries` the row that it is a variant of.
    """

    streams: Streams
    counts: Counts
    columns: MutableMapping[str, Any]
    terms: dict[str, Floats]
    coverage: Coverage
    lemma_names: pa.Array
    lemmas: Ints
    entries: Ints
    word_evidence: WordEvidence | None
    trending: Trending | None = None

    @cached_property
    def complete(self) -> Bools:
        """Which candidates are whole phrases, as far as the corpus shows."""
        return is_complete(self.terms)


def measure(
    corpus: Corpus,
    plan: Plan,
    resources: Resources,
    settings: DiscoverySettings,
    workers: Workers,
    *,
    over_time: bool = False,
    by: str | None = None,
) -> Iterator[Measured]:
    """Count and score the planned n-grams, shortest first, and then the pairs."""
    with TemporaryDirectory(prefix="mwe-") as scratch:
        tasks = [(shard, Path(scratch, str(number))) for number, shard in enumerate(corpus.shards)]
        scan = partial(_scan, plan, over_time, Grouping.by(by, corpus.fields))
        streams = Streams.of(list(workers.map(scan, tasks, "Reading shards")), corpus)
        if streams.groups is not None:
            check_groups(by, streams.groups.names)
        measurer = _Measurer(corpus, streams, plan, resources, settings, workers)
        if plan.ngrams:
            lengths = settings.max_length, settings.min_count
            yield from map(measurer, count_ngrams(streams, measurer.lemmas, *lengths, workers))
        yield from map(measurer, count_pairs(streams, plan.known, settings, workers))


def _scan(
    plan: Plan, over_time: bool, grouping: Grouping | None, task: tuple[Shard, Path]
) -> Stream:
    shard, stem = task
    words = Words.of(shard.load())
    return Stream.save(words, plan.pairs(words), stem, over_time, grouping)


@dataclass
class _Measurer:
    corpus: Corpus
    streams: Streams
    plan: Plan
    resources: Resources
    settings: DiscoverySettings
    workers: Workers
    word_evidence: WordEvidence | None = field(default=None, init=False)  # from the bigrams

    @cached_property
    def lemmas(self) -> Lemmas:
        return find_lemmas(self.streams, self.workers)

    @cached_property
    def trend_test(self) -> TrendTest:
        return TrendTest(self.streams, self.workers)

    def __call__(self, counts: Counts) -> Measured:
        """Score a list. That mostly keeps one core busy, so its trends are tested meanwhile."""
        self.trend_test.prepare(counts)  # not in the thread, which would start workers of its own
        self.corpus.free_memory(self.workers)
        with ThreadPoolExecutor(1) as background:
            trending = background.submit(self.trend_test, counts)
            return replace(self._score(counts), trending=trending.result())

    def _score(self, counts: Counts) -> Measured:
        streams, pattern = self.streams, self.plan.known.get(counts.pattern)
        of_verbs = pattern is not None and "VERB" in pattern.first
        columns = _columns(streams, counts, self.settings)
        coverage = self._compare(counts, pattern, columns)
        if counts.pattern == NGRAM:
            wording, entries = self._describe_ngrams(counts, columns)
            names, lemmas = self.lemmas.names, self.lemmas.of[counts.words]
        else:
            self._describe_pairs(counts, columns)
            wording, entries = pair_wording(streams, counts, of_verbs), np.arange(len(counts.words))
            names, lemmas = streams.vocabulary, counts.words
        terms = terms_of(columns | wording, of_verbs, entries)
        columns["score"] = score(terms)
        return Measured(
            streams, counts, columns, terms, coverage, names, lemmas, entries, self.word_evidence
        )

    def _describe_ngrams(self, counts: Counts, columns: _Columns) -> tuple[_Columns, Ints]:
        """Add the n-grams' own columns. Return the evidence of their wording, and their entries."""
        streams, stems, own = self.streams, self.stems, columns["count"]
        self.word_evidence = self.word_evidence or WordEvidence.of(streams, counts)
        wording = ngram_wording(streams, counts, self.lemmas, self.word_evidence, columns["form"])
        entries = entries_of(stems.of[counts.words], own, wording["inflected"])
        columns |= {name: wording[name] for name in ("debris", "foreign")}
        if lexicon := self.resources.lexicon:
            listed = lexicon.has(join_words(streams.vocabulary, counts.words, ""))
            listed |= lexicon.has(join_words(stems.names, stems.of[counts.words], ""))
            columns["listed"] = best_of_entry(entries, listed)
        columns |= variant_columns(entries, own, columns)
        return wording, entries

    def _describe_pairs(self, counts: Counts, columns: _Columns) -> None:
        """Add the typed pairs' own columns. They are lemmas, and so have no variants."""
        columns["adjacent"] = 1 - counts.survey.sums["gapped"] / columns["count"]
        if lexicon := self.resources.lexicon:
            columns["listed"] = lexicon.has(pc.replace_substring(columns["expression"], " ", ""))

    @cached_property
    def stems(self) -> Lemmas:
        """The key under which variants are grouped: the lemma, or a very common word itself."""
        counts, (names, of) = self.streams.counts, self.lemmas
        alone = self.streams.is_function_word & (counts > _FREQUENT_FUNCTION_WORD * counts.sum())
        both = pa.concat_arrays([names, self.streams.vocabulary])
        own = places_in(self.streams.vocabulary, both)
        return Lemmas(both, np.where(alone, own, of))

    def _compare(
        self, counts: Counts, pattern: Pattern | None, columns: dict[str, Any]
    ) -> Coverage:
        """Add the columns that compare two-word candidates with others of their kind."""
        pairs, thesaurus, classes = counts.pairs, self.resources.thesaurus, self.resources.classes
        if pairs is None:
            return Coverage()
        if classes and pattern and "VERB" in pattern.first and "NOUN" in pattern.second:
            cells = pairs.table, pairs.first, pairs.second
            columns["semantic_incongruence"] = classes.incongruence(pairs.lemmas, *cells)
        if thesaurus is None:
            return Coverage()
        more, coverage = substitute(pairs, pattern, thesaurus, self.streams.lang, self.workers)
        rivals = describe_rivals(more["rivals"], counts, columns["form"], self.streams.vocabulary)
        columns |= more | {"rivals": rivals}
        return coverage


def _columns(streams: Streams, counts: Counts, settings: DiscoverySettings) -> dict[str, Any]:
    """Compute the columns that need only the counts."""
    (size, length), survey = counts.words.shape, counts.survey
    sums, expressions = survey.sums, join_words(streams.vocabulary, counts.words)
    weights = np.append(surprise(streams.counts), 0)  # a boundary is no neighbour
    columns = {
        "expression": expressions,
        "form": survey.written.over(expressions),
        "pattern": pa.repeat(pa.scalar(counts.pattern, pa.large_string()), size),
        "length": np.full(size, length),
        **{name: sums[name] for name in SUMS},
        **{name: measure(counts.table) for name, measure in MEASURES.items()},
        "m_b": m_b(counts.table, settings.min_t_score),
        "fragment": np.maximum(*(fragment(side, weights) for side in survey.neighbours)),
        **{name: sums[name] / sums["count"] for name in SHARES},
    }
    if counts.pattern != NGRAM:  # of a span, only the first and the last word are followed
        is_pair = pc.equal(pc.count_substring(expressions, " "), 1)
        columns["form"] = pc.if_else(is_pair, columns["form"], expressions)
    if counts.pairs is not None:
        columns["fixedness"] = counts.pairs.fixedness
    if not any(stream.weighted for stream in streams.each):  # such rows are not documents
        sizes = np.concatenate([stream.sizes for stream in streams.each])
        columns["dispersion"] = dispersion(sums["count"], sums["documents"], sizes)
    return columns
