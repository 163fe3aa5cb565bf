"""Bigrams by their lemmas, for comparing them with their rivals and their other inflections."""

from collections.abc import Iterable
from functools import partial
from itertools import chain
from operator import call
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_array

from ...arrays import Floats, Ints
from ...arrays.arrow import places_in
from ...arrays.sparse import cell_rows, cross_count
from ...matching.lexicon import lemmatizer
from ...matching.spelling import fold
from ...parallel.workers import Workers, in_threads
from ..evidence import fixedness
from .counts import LemmaPairs
from .streams import Streams

_WORDS_PER_TASK = 10_000


class Lemmas(NamedTuple):
    """The corpus's lemmas in alphabetical order, and for each word its lemma's number."""

    names: pa.Array
    of: Ints


def lemma_pairs(known: Lemmas, bigrams: csr_array, first: Ints, second: Ints) -> LemmaPairs:
    """Convert a table of bigrams, and its candidates `[first, second]`, from forms to lemmas."""
    lemmas, lemma_of = known
    size, forms = len(lemmas), len(lemma_of)
    keys, candidates = np.unique(lemma_of[first] * size + lemma_of[second], return_inverse=True)
    cells = cell_rows(bigrams), bigrams.indices
    left, right = lemma_of[cells[0]], lemma_of[cells[1]]
    rows = pd.Index(keys).get_indexer(left * size + right)

    def fixed(slot: int) -> Floats:
        return fixedness(
            cross_count(rows, cells[slot], bigrams.data, (len(keys), forms)),
            cross_count(lemma_of, np.arange(forms), bigrams.sum(axis=1 - slot), (size, forms)),
            np.divmod(keys, size)[slot],
        )

    tabulate = partial(cross_count, left, right, bigrams.data, (size, size))
    table, *slots = in_threads(call, [tabulate, partial(fixed, 0), partial(fixed, 1)])
    most = np.maximum(*slots)
    return LemmaPairs(lemmas, table, lemma_of[first], lemma_of[second], most[candidates])


def find_lemmas(streams: Streams, workers: Workers) -> Lemmas:
    """Give each word its commonest lemma in the annotation, or else the dictionary's."""
    vocabulary = streams.vocabulary
    forms, given, counts = np.hstack(
        [
            [*part.numbers[stream.lemma_counts[:2]], stream.lemma_counts[2]]
            for stream, part in zip(streams.each, streams.parts, strict=True)
        ]
    )
    seen = cross_count(forms, given, counts, (len(vocabulary),) * 2).tocoo()
    order = np.lexsort((seen.col, -seen.data, seen.row))
    tagged, commonest = np.unique(seen.row[order], return_index=True)
    names = vocabulary.to_numpy(zero_copy_only=False)
    untagged = np.setdiff1d(np.flatnonzero(streams.counts), tagged, assume_unique=True)
    names[tagged] = names[seen.col[order[commonest]]]
    if len(untagged):
        batches = np.array_split(names[untagged], len(untagged) // _WORDS_PER_TASK + 1)
        names[untagged] = [*chain(*workers.map(partial(_looked_up, streams.lang), batches))]
    written = pa.array(names, pa.large_string())
    lemmas = written.unique().sort()
    return Lemmas(lemmas, places_in(written, lemmas).astype(np.int64))


def _looked_up(lang: str, words: Iterable[str]) -> list[str]:
    return list(map(fold, map(lemmatizer(lang), words)))
