"""Vectors for a corpus's lemmas, from the lemmas around them or from a spaCy pipeline."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array
from spacy.vocab import Vocab
from threadpoolctl import threadpool_limits

from ..arrays import Floats
from ..arrays.sparse import cross_count
from ..corpus.store.corpus import Corpus, Shard
from ..corpus.tokenize.annotator import load_pipeline
from ..errors import MweError
from ..matching.words import Words
from ..parallel.workers import Workers
from ..settings import DiagnosticsSettings
from .embedding import embed, unit


@dataclass(frozen=True, eq=False)
class WordVectors:
    """A row of unit length for each folded lemma, commonest first, and its share of the words."""

    lemmas: Sequence[str]
    shares: Floats
    vectors: Floats

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        workers: Workers,
        *,
        window: int = 2,
        dimensions: int = 100,
        min_count: int = 10,
        max_lemmas: int = 20_000,
    ) -> "WordVectors":
        """Count neighbours within a sentence and a window, and reduce the counts.

        A narrow window groups words that can replace each other, and a wide one words of a topic.
        """
        lemmas, shares = _commonest(corpus, workers, min_count, max_lemmas)
        count = partial(_count_neighbours, {lemma: row for row, lemma in enumerate(lemmas)}, window)
        following = csr_array((len(lemmas), len(lemmas)), dtype=np.int64)
        for table in workers.map(count, corpus.shards, "Counting contexts"):
            following += table
        with threadpool_limits(1):  # on busy cores, threads make the decomposition far slower
            return cls(lemmas, shares, embed(following + following.T, dimensions))

    @classmethod
    def of_vocab(
        cls, vocab: Vocab, corpus: Corpus, workers: Workers, *, max_lemmas: int = 50_000
    ) -> "WordVectors":
        """Look up a corpus's lemmas among a pipeline's vectors."""
        lemmas, shares = _commonest(corpus, workers, 1, max_lemmas)
        rows = [row for row, lemma in enumerate(lemmas) if vocab.has_vector(lemma)]
        known = [lemmas[row] for row in rows]
        vectors = np.array([vocab.get_vector(lemma) for lemma in known], np.float32)
        return cls(known, shares[rows], unit(vectors.reshape(len(known), vocab.vectors_length)))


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


_latest: dict[Hashable, WordVectors] = {}


def vectors_for(corpus: Corpus, vocab: Vocab | None, workers: Workers) -> WordVectors:
    """Return a vocabulary's vectors, or else the corpus's own.

    The latest of those are remembered, so that jobs on the same shards derive them once.
    """
    if vocab is not None:
        return WordVectors.of_vocab(vocab, corpus, workers)
    key = tuple((each.path, each.crc32, each.path.stat().st_mtime_ns) for each in corpus.shards)
    if (vectors := _latest.get(key)) is None:
        _latest.clear()
        vectors = _latest[key] = WordVectors.of(corpus, workers)
    return vectors


def _commonest(
    corpus: Corpus, workers: Workers, min_count: int, max_lemmas: int
) -> tuple[list[str], Floats]:
    totals: Counter[str] = Counter()
    for counts in workers.map(_count_lemmas, corpus.shards, "Counting lemmas"):
        totals.update(counts)
    frequent = sorted((-count, lemma) for lemma, count in totals.items() if count >= min_count)
    lemmas = [lemma for _, lemma in frequent[:max_lemmas]]
    return lemmas, np.array([totals[lemma] for lemma in lemmas]) / max(totals.total(), 1)


def _count_lemmas(shard: Shard) -> dict[str, int]:
    words = Words.of(shard.load())
    lemmas = words.lemmas
    counts = np.bincount(lemmas.codes, words.weights, len(lemmas.values)).astype(np.int64)
    return dict(zip(lemmas.values, counts.tolist(), strict=True))


def _count_neighbours(rows: dict[str, int], window: int, shard: Shard) -> csr_array:
    words = Words.of(shard.load())
    numbers = words.lemmas.measure(lambda lemma: rows.get(lemma, -1), np.int32)
    weights = words.tokens.weights[words.documents]
    table = csr_array((len(rows), len(rows)), dtype=np.int64)
    in_sentence = np.ones(len(words), bool)
    for distance in range(1, window + 1):
        in_sentence &= np.roll(words.linked, 1 - distance)
        later = np.where(in_sentence, np.roll(numbers, -distance), -1)
        table += cross_count(numbers, later, weights, table.shape)
    return table
