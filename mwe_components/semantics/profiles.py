"""Adding up the topics around expressions, and around each word, over a corpus."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from scipy.sparse import csr_array, vstack

from ..arrays import Floats, Ints
from ..corpus.store import Corpus, Shard
from ..matching.words import Words
from ..sparse import cross_count
from ..workers import Workers
from .literal import Profiles
from .passages import Passages, Space

# Gives groups of occurrences: the number of each one's expression, and its members' positions.
Locate = Callable[[Words], Iterable[tuple[Ints, Ints]]]
# Gives the era of each of a batch's documents, or −1.
Date = Callable[[Words], Ints]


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
    bounds = np.cumsum([size, expressions, eras, 1])
    sums, counts = np.zeros((bounds[-1], width)), np.zeros(bounds[-1])
    members = csr_array((expressions, size))
    add_up = partial(_add_up, space, locate, expressions, date, eras)
    for rows, topics, sentences, own in workers.map(add_up, corpus.shards, "Comparing contexts"):
        sums[rows] += topics
        counts[rows] += sentences
        members += own
    of_words, of_expressions, of_eras, [of_all] = np.split(sums, bounds[:-1])
    with_word, with_expression, *_ = np.split(counts, bounds[:-1])
    return Profiles(
        space.terms, of_words, with_word, of_expressions, with_expression, members, of_eras, of_all
    )


def _add_up(
    space: Space, locate: Locate, expressions: int, date: Date | None, eras: int, shard: Shard
) -> tuple[Ints, Floats, Floats, csr_array]:
    """Sum over the sentences of each word, of each expression, of each era, and over them all."""
    words = Words.of(shard.load())
    passages = Passages.of(words, space)
    size, weights = len(passages.documents), words.tokens.weights[passages.documents].astype(float)
    found, members = csr_array((expressions, size)), csr_array((expressions, len(space.terms)))
    for numbers, positions in locate(words):
        keys = numbers.astype(np.int64) * size + passages.sentences[positions[:, 0]]
        firsts = np.unique(keys, return_index=True)[1]
        numbers, (sentences, own) = numbers[firsts], passages.locate(positions[firsts])
        found += cross_count(numbers, sentences, 1, (expressions, size))
        shape = expressions, len(numbers)
        members += cross_count(numbers, np.arange(len(numbers)), weights[sentences], shape) @ own
    periods = np.full(size, -1) if date is None else date(words)[passages.documents]
    dated = cross_count(periods, np.arange(size), 1, (eras, size))
    table = vstack([passages.holds.T, found, dated, csr_array(np.ones((1, size)))], "csr")
    rows = np.flatnonzero(np.diff(table.indptr))
    table = table[rows]
    return rows, table @ (passages.topics * weights[:, None]), table @ weights, members
