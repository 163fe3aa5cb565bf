"""Bigrams by their lemmas, for comparing them with their rivals and their other inflections."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from ..arrays import Ints
from ..matching.lexicon import fold, lemmatizer
from ..sparse import cross_count, rows_of
from .counts import LemmaPairs
from .evidence import fixedness
from .streams import Streams


def lemma_pairs(streams: Streams, bigrams: csr_array, first: Ints, second: Ints) -> LemmaPairs:
    """Turn a table of written forms, and the candidates `[first, second]` in it, into lemmas."""
    lemmas, lemma_of = _lemmas(streams)
    size, forms = len(lemmas), len(lemma_of)
    keys, candidates = np.unique(lemma_of[first] * size + lemma_of[second], return_inverse=True)
    cells = rows_of(bigrams), bigrams.indices
    left, right = lemma_of[cells[0]], lemma_of[cells[1]]
    rows = pd.Index(keys).get_indexer(left * size + right)
    slots = [
        fixedness(
            cross_count(rows, cells[slot], bigrams.data, (len(keys), forms)),
            cross_count(lemma_of, np.arange(forms), bigrams.sum(axis=1 - slot), (size, forms)),
            own,
        )
        for slot, own in enumerate(np.divmod(keys, size))
    ]
    table = cross_count(left, right, bigrams.data, (size, size))
    return LemmaPairs(
        lemmas, table, lemma_of[first], lemma_of[second], np.maximum(*slots)[candidates]
    )


def _lemmas(streams: Streams) -> tuple[pa.Array, Ints]:
    """Return the lemmas in order, and each word's: its commonest, or else the dictionary's."""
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
        names[untagged] = list(map(fold, map(lemmatizer(streams.lang), names[untagged])))
    written = pa.array(names, pa.large_string())
    lemmas = written.unique().sort()
    return lemmas, pc.index_in(written, lemmas).to_numpy().astype(np.int64)
