"""Adding up the topics around expressions, and around each word, over a corpus."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from ..arrays import Floats, Ints
from ..arrays.sparse import cross_count
from ..corpus.store.corpus import Corpus, Shard
from ..matching.words import Words
from ..parallel.workers import Workers
from .literal import Profiles
from .passages import Passages, Space

# Gives groups of occurrences: the number of each one's expression, and its members' positions.
Locate = Callable[[Words], Iterable[tuple[Ints, Ints]]]
# Gives the era of each of a batch's documents, or −1.
Date = Callable[[Words], Ints]

_EXPRESSIONS_AT_ONCE = 2000


def profile(
    corpus: Corpus,
    space: Space,
    locate: Locate,
    expressions: int,
    workers: Workers,
    date: Date | None = None,
    eras: int = 0,
) -> Profiles:
    """Read the corpus once. A sentence counts once for each word or expression that it holds."""
    size, width = space.terms.shape
    sums, with_word = np.zeros((size + eras + 1, width)), np.zeros(size)
    of_expressions, with_expression = np.zeros((expressions, width)), np.zeros(expressions)
    members = csr_array((expressions, size))
    read = partial(_read, space, locate, expressions, date, eras)
    for part in workers.map(read, corpus.shards, "Comparing contexts"):
        sums += part.sums
        with_word += part.with_word
        members += part.members
        found = part.found.sum(axis=1)
        with_expression += found
        topics, attested = part.topics.astype(float), np.flatnonzero(found)
        for rows in np.array_split(attested, len(attested) // _EXPRESSIONS_AT_ONCE + 1):
            of_expressions[rows] += part.found[rows] @ topics
    of_words, of_eras, [of_all] = np.split(sums, [size, size + eras])
    return Profiles(
        space.terms, of_words, with_word, of_expressions, with_expression, members, of_eras, of_all
    )


class _Part(NamedTuple):
    """One shard's `sums` of topics for each word, each era, and all sentences.

    Those of the expressions would be far larger than their factors: `found`, which is
    expressions × sentences, and the sentences' `topics`.
    """

    sums: Floats
    with_word: Floats
    members: csr_array
    found: csr_array
    topics: Floats


def _read(
    space: Space, locate: Locate, expressions: int, date: Date | None, eras: int, shard: Shard
) -> _Part:
    words = Words.of(shard.load())
    passages = Passages.of(words, space)
    size, weights = len(passages.documents), words.tokens.weights[passages.documents].astype(float)
    found, members = csr_array((expressions, size)), csr_array((expressions, len(space.terms)))
    for numbers, positions in locate(words):
        keys = numbers.astype(np.int64) * size + passages.sentences[positions[:, 0]]
        firsts = np.unique(keys, return_index=True)[1]
        numbers, (sentences, own) = numbers[firsts], passages.locate(positions[firsts])
        found += cross_count(numbers, sentences, weights[sentences], (expressions, size))
        shape = expressions, len(numbers)
        members += cross_count(numbers, np.arange(len(numbers)), weights[sentences], shape) @ own
    periods = np.full(size, -1) if date is None else date(words)[passages.documents]
    dated = cross_count(periods, np.arange(size), 1, (eras, size))
    table = vstack([passages.holds.T, dated, csr_array(np.ones((1, size)))], "csr")
    sums = table @ (passages.topics * weights[:, None])
    return _Part(sums, weights @ passages.holds, members, found, passages.topics.astype(np.float32))
