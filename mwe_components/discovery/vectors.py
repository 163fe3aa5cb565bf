"""Vectors for a corpus's lemmas, from the lemmas around them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats
from ..corpus.store import Corpus, Shard
from ..matching.words import Words
from ..workers import Workers
from .embedding import embed
from .sparse import cross_count


@dataclass(frozen=True, eq=False)
class WordVectors:
    """A row of unit length for each folded lemma, commonest first."""

    lemmas: Sequence[str]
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
        totals: Counter[str] = Counter()
        for counts in workers.map(_count_lemmas, corpus.shards, "Counting lemmas"):
            totals.update(counts)
        frequent = sorted((-count, lemma) for lemma, count in totals.items() if count >= min_count)
        lemmas = [lemma for _, lemma in frequent[:max_lemmas]]
        count = partial(_count_neighbours, {lemma: row for row, lemma in enumerate(lemmas)}, window)
        following = csr_array((len(lemmas), len(lemmas)), dtype=np.int64)
        for table in workers.map(count, corpus.shards, "Counting contexts"):
            following += table
        return cls(lemmas, embed(following + following.T, dimensions))


def _count_lemmas(shard: Shard) -> dict[str, int]:
    words = Words.of(shard.load())
    lemmas = words.lemmas
    weights = words.tokens.weights[words.documents] * words.is_word
    counts = np.bincount(lemmas.codes, weights, len(lemmas.values)).astype(np.int64)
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
