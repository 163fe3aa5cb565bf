"""Counting n-grams exactly, one length at a time, in bounded memory.

Words are numbered across the corpus. An n-gram's key is the number of its first n − 1 words among
the frequent (n − 1)-grams, times the size of the vocabulary, plus its last word. An n-gram can be
frequent only if both of its (n − 1)-grams are, so no other is ever counted. Shards leave their
tallies in a scratch folder, and these are added up one range of keys at a time.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Ints
from ..matching.ngrams import bigram_starts
from ..matching.words import Words
from ..workers import Workers
from .association import Contingency
from .counts import Counts
from .tally import Tally

_ROWS_PER_MERGE = 2_000_000


@dataclass(frozen=True, eq=False)
class Stream:
    """One shard's words, saved under `stem`, with its own vocabulary and counts."""

    stem: Path
    vocabulary: pa.Array
    counts: Ints
    runs: int  # stretches of words between punctuation

    @classmethod
    def save(cls, words: Words, stem: Path) -> "Stream":
        """Keep what the later passes need."""
        forms, starts = words.forms, bigram_starts(words)
        np.savez(
            stem.with_suffix(".npz"),
            words=forms.codes,
            starts=starts,
            bounds=words.bounds,
            weights=words.tokens.weights,
        )
        weights = words.tokens.weights[words.documents] * words.is_word
        counts = np.bincount(forms.codes, weights, len(forms.values)).astype(np.int64)
        runs = int(weights[~starts].sum())
        return cls(stem, pa.array(forms.values, pa.large_string()), counts, runs)


@dataclass(frozen=True, eq=False)
class _Level:
    """The frequent n-grams of one length. `words` has a row of word numbers for each."""

    tally: Tally
    words: Ints


def count_ngrams(
    streams: Sequence[Stream], max_length: int, min_count: int, workers: Workers
) -> Iterator[Counts]:
    """Yield the frequent n-grams of each length from 2."""
    vocabulary, numbers, counts = _number_words(streams)
    size, scratch = len(vocabulary), streams[0].stem.parent
    stems = [stream.stem for stream in streams]
    levels = [_Level(Tally(np.arange(size), {"count": counts}), np.arange(size)[:, None])]
    gaps = counts.sum() + sum(stream.runs for stream in streams)

    for length in range(2, max_length + 1):
        np.save(scratch / "frequent.npy", levels[-1].tally.keys)
        tasks = list(zip(stems, numbers, strict=True))
        rows = sum(
            workers.map(
                partial(_tally, length, max_length, size), tasks, f"Counting {length}-grams"
            )
        )
        # Cut the keys into ranges of first parts that have about equally many occurrences.
        shares = np.cumsum(levels[-1].tally.counts) / max(levels[-1].tally.counts.sum(), 1)
        cuts = np.searchsorted(shares, np.linspace(0, 1, rows // _ROWS_PER_MERGE + 2)[1:-1])
        key_ranges = list(pairwise([0, *(cuts * size).tolist(), len(shares) * size]))
        merged = list(workers.map(partial(_merge, stems, size, min_count, length), key_ranges))
        tally = Tally.merge([frequent for frequent, _ in merged])
        prefixes, last = np.divmod(tally.keys, size)
        words = np.column_stack([levels[-1].words[prefixes], last])
        levels.append(_Level(tally, words))

        if length == 2:
            first, second = np.sum([marginals for _, marginals in merged], axis=0)
            total = np.full(len(tally), first.sum())
            table = Contingency(tally.counts, first[prefixes], second[last], total)
        else:
            table = _weakest_split(levels, size, gaps)
        space = pa.scalar(" ", pa.large_string())
        expressions = pc.binary_join_element_wise(*map(vocabulary.take, words.T), space)
        yield Counts("ngram", expressions, length, tally.sums, table)
        if not len(tally):
            break


def _number_words(streams: Sequence[Stream]) -> tuple[pa.Array, list[Ints], Ints]:
    """Return the sorted vocabulary, each stream's numbers in it, and its counts."""
    coded = pa.concat_arrays([stream.vocabulary for stream in streams]).dictionary_encode()
    order = pc.sort_indices(coded.dictionary).to_numpy()
    numbers = np.argsort(order).astype(np.int32)[coded.indices.to_numpy()]
    counts = np.bincount(numbers, np.concatenate([stream.counts for stream in streams]))
    ends = np.cumsum([len(stream.vocabulary) for stream in streams])
    return coded.dictionary.take(order), np.split(numbers, ends[:-1]), counts.astype(np.int64)


def _tally(length: int, max_length: int, size: int, task: tuple[Path, Ints]) -> int:
    """Tally one shard's n-grams, and leave their positions and keys for the next length."""
    stem, numbers = task
    with np.load(stem.with_suffix(".npz")) as saved:
        words, bounds, weights = numbers[saved["words"]], saved["bounds"], saved["weights"]
        if length == 2:
            starts = np.flatnonzero(saved["starts"])
            prefixes = words[starts].astype(np.int64)
        else:
            starts, keys = np.load(stem.with_suffix(".found.npy"))
            prefixes = pd.Index(np.load(stem.with_name("frequent.npy"))).get_indexer(keys)
            both = np.flatnonzero(
                (np.diff(starts) == 1) & (prefixes[:-1] >= 0) & (prefixes[1:] >= 0)
            )
            starts, prefixes = starts[both], prefixes[both]
    keys = prefixes * size + words[starts + length - 1]
    if length < max_length:
        np.save(stem.with_suffix(".found.npy"), np.stack([starts, keys]))
    documents = np.repeat(np.arange(len(weights)), np.diff(np.searchsorted(starts, bounds)))
    tally = Tally.of(keys, documents, weights)
    tally.save(stem.with_suffix(".tally.npy"))
    return len(tally)


def _merge(
    stems: Sequence[Path], size: int, min_count: int, length: int, key_range: tuple[int, int]
) -> tuple[Tally, Ints]:
    """Add up a range of keys. For bigrams, also sum the counts by first and by second word."""
    tallies = (Tally.load(stem.with_suffix(".tally.npy")) for stem in stems)
    tally = Tally.merge([part[slice(*part.keys.searchsorted(key_range))] for part in tallies])
    slots = np.divmod(tally.keys, size) if length == 2 else ()
    marginals = np.array([np.bincount(slot, tally.counts, size) for slot in slots], np.int64)
    return tally[tally.counts >= min_count], marginals


def _weakest_split(levels: Sequence[_Level], size: int, gaps: int) -> Contingency:
    """Tabulate each of the longest n-grams as the two parts that best predict it.

    The trials are the gaps before, between and after words: one part ends at a gap or does not,
    and the other begins there or does not. So the cells are never negative, and sum to N.
    """

    def count_of(words: Ints) -> Ints:
        rows = words[:, 0]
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
