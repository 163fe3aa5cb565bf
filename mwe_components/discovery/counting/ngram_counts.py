"""Counting n-grams exactly, one length at a time, in bounded memory.

Words are numbered across the corpus. An n-gram's key is the number of its first n − 1 words among
the frequent (n − 1)-grams, times the size of the vocabulary, plus its last word. An n-gram can be
frequent only if both of its (n − 1)-grams are, so no other is ever counted. Shards leave their
tallies in a scratch folder, and these are added up one range of keys at a time.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from ...arrays import Ints
from ...arrays.sparse import cross_count
from ...matching.patterns import NGRAM
from ...parallel.workers import Workers, in_threads
from ..association import Contingency
from .bigram_lemmas import lemma_pairs
from .counts import Counts
from .streams import StreamFile, Streams, flags_of, neighbours_of
from .tally import SavedTally, Tally, add_up

# Neighbours are noted at no more than this many evenly spaced positions of a corpus.
_SAMPLE = 2_500_000


@dataclass(frozen=True, eq=False)
class _Level:
    """The frequent n-grams of one length. `words` has a row of word numbers for each."""

    tally: Tally
    words: Ints


def count_ngrams(
    streams: Streams, max_length: int, min_count: int, workers: Workers
) -> Iterator[Counts]:
    """Yield the frequent n-grams of each length from 2."""
    size, scratch = len(streams.vocabulary), streams.parts[0].stem.parent
    levels = [_Level(Tally(np.arange(size), {"count": streams.counts}), np.arange(size)[:, None])]
    gaps = streams.counts.sum() + sum(stream.runs for stream in streams.each)
    stride = sum(stream.length for stream in streams.each) // _SAMPLE + 1

    def count(length: int) -> Counts:
        np.save(scratch / "frequent.npy", levels[-1].tally.keys)
        tally_shard = partial(_tally, length, max_length, size, stride)
        counted = workers.map(tally_shard, streams.parts, f"Counting {length}-grams")
        tallies, samples = zip(*counted, strict=True)
        tally, bigrams = add_up(tallies, min_count, workers, size if length == 2 else None)
        prefixes, last = np.divmod(tally.keys, size)
        words = np.column_stack([levels[-1].words[prefixes], last]).astype(np.int32)
        levels.append(_Level(Tally(tally.keys, {"count": tally.counts}), words))

        keys, weights, *sides = map(np.concatenate, zip(*samples, strict=True))
        rows = pd.Index(tally.keys).get_indexer(keys)
        count_side = partial(cross_count, rows, weights=weights, shape=(len(tally), size + 1))
        neighbours = list(in_threads(count_side, sides))
        if length > 2:
            return Counts(NGRAM, words, tally.sums, _weakest_split(levels, size, gaps), neighbours)
        table = Contingency.of_cells(bigrams, prefixes, last)
        pairs = lemma_pairs(streams, bigrams, prefixes, last, workers)
        return Counts(NGRAM, words, tally.sums, table, neighbours, pairs)

    for length in range(2, max_length + 1):
        if len(levels[-1].tally):
            yield count(length)


def _tally(
    length: int, max_length: int, size: int, stride: int, part: StreamFile
) -> tuple[SavedTally, tuple[Ints, ...]]:
    """Tally one shard's n-grams, and leave their positions and keys for the next length.

    Also return the key, the weight and the two neighbours of each sampled occurrence.
    """
    saved, stem = part.load(), part.stem
    words, weights = saved["words"], saved["weights"]
    if length == 2:
        starts = np.flatnonzero(saved["starts"])
        prefixes = words.take(starts).astype(np.int64)
    else:
        starts, keys = np.load(stem.with_suffix(f".{(length - 1) % 2}.npy"))
        prefixes = pd.Index(np.load(stem.with_name("frequent.npy"))).get_indexer(keys)
        both = np.flatnonzero((np.diff(starts) == 1) & (prefixes[:-1] >= 0) & (prefixes[1:] >= 0))
        starts, prefixes = starts[both], prefixes[both]
    lasts = starts + (length - 1)
    keys = prefixes * size + words.take(lasts)
    if length < max_length:
        # Not over this task's own input, since a cluster may run it again.
        np.save(stem.with_suffix(f".{length % 2}.npy"), np.stack([starts, keys]))
    per_document = np.diff(np.searchsorted(starts, saved["bounds"]))
    documents = np.repeat(np.arange(len(weights)), per_document)
    tally = Tally.of(keys, documents, weights, flags_of(saved, starts, lasts))

    sampled = np.zeros(len(words), bool)
    sampled[-part.offset % stride :: stride] = True
    rows = np.flatnonzero(sampled.take(starts))
    sides = neighbours_of(saved, starts[rows], lasts[rows], size)
    return tally.save(stem.with_suffix(".tally")), (
        keys[rows],
        weights[documents[rows]],
        *sides,
    )


def _weakest_split(levels: Sequence[_Level], size: int, gaps: int) -> Contingency:
    """Tabulate each of the longest n-grams as the two parts that best predict it.

    The trials are the gaps before, between and after words: one part ends at a gap or does not,
    and the other begins there or does not. So the cells are never negative, and sum to N.
    """

    def count_of(words: Ints) -> Ints:
        rows = words[:, 0].astype(np.int64)
        for level, word in zip(levels[1:], words.T[1:], strict=False):
            rows = pd.Index(level.tally.keys).get_indexer(rows * size + word)
        return levels[words.shape[1] - 1].tally.counts[rows]

    words, cuts = levels[-1].words, range(1, len(levels))
    first = np.array([count_of(words[:, :cut]) for cut in cuts])
    second = np.array([count_of(words[:, cut:]) for cut in cuts])
    weakest = np.argmax(first * second.astype(float), axis=0), np.arange(len(words))
    return Contingency(
        levels[-1].tally.counts, first[weakest], second[weakest], np.full(len(words), gaps)
    )
