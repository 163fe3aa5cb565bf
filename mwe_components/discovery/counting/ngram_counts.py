"""Counting n-grams exactly, one length at a time, in bounded memory.

Words are numbered across the corpus. An n-gram's key is the number of its first n − 1 words among
the frequent (n − 1)-grams, times the size of the vocabulary, plus its last word. An n-gram can be
frequent only if both of its (n − 1)-grams are, so no other is ever counted. Shards leave their
tallies in a scratch folder, and these are added up one range of keys at a time. A second pass
surveys the n-grams that turned out to be frequent.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Ints
from ...matching.patterns import NGRAM
from ...parallel.workers import Workers
from ..association import Contingency
from .bigram_lemmas import Lemmas, lemma_pairs
from .counts import Counts, FormPairs
from .streams import StreamFile, Streams
from .survey import ShardSurvey, Survey
from .tally import SavedTally, Tally, add_up

# The words around n-grams are sampled at this many evenly spaced positions at most.
_SAMPLE = 2_500_000


@dataclass(frozen=True, eq=False)
class _Level:
    """The frequent n-grams of one length. `words` has a row of word numbers for each."""

    tally: Tally
    words: Ints


def count_ngrams(
    streams: Streams, lemmas: Lemmas, max_length: int, min_count: int, workers: Workers
) -> Iterator[Counts]:
    """Yield the frequent n-grams of each length from 2."""
    size, scratch = len(streams.vocabulary), streams.parts[0].stem.parent
    levels = [_Level(Tally(np.arange(size), streams.counts), np.arange(size)[:, None])]
    gaps = streams.counts.sum() + sum(stream.runs for stream in streams.each)
    stride = sum(stream.length for stream in streams.each) // _SAMPLE + 1

    def count(length: int) -> Counts:
        label = f"Counting {length}-grams"
        tallies = list(workers.map(partial(_tally, length, size), streams.parts, label))
        tally, bigrams = add_up(tallies, min_count, workers, size if length == 2 else None)
        prefixes, last = np.divmod(tally.keys, size)
        words = np.column_stack([levels[-1].words[prefixes], last]).astype(np.int32)
        levels.append(_Level(tally, words))

        np.save(scratch / f"frequent-{length}.npy", [tally.keys, tally.counts])
        survey_shard = partial(_survey, length, max_length, size, stride)
        surveys = workers.map(survey_shard, streams.parts, f"Describing {length}-grams")
        survey = Survey.of(surveys, tally.counts, streams)
        if length > 2:
            return Counts(NGRAM, words, _weakest_split(levels, size, gaps), survey)
        table = Contingency.of_cells(bigrams, prefixes, last)
        pairs = lemma_pairs(lemmas, bigrams, prefixes, last)
        return Counts(NGRAM, words, table, survey, pairs, FormPairs(bigrams, (lemmas.of,) * 2))

    for length in range(2, max_length + 1):
        if len(levels[-1].tally):
            yield count(length)


def _occurrences(length: int, size: int, saved: dict[str, Any], stem: Path) -> tuple[Ints, Ints]:
    """Return the first position and the key of each n-gram in a shard that may be frequent."""
    words = saved["words"]
    if length == 2:
        starts = np.flatnonzero(saved["starts"])
        prefixes = words.take(starts)
    else:
        starts, prefixes = np.load(stem.with_suffix(f".{(length - 1) % 2}.npy"))
        both = np.flatnonzero(np.diff(starts) == 1)
        starts, prefixes = starts.take(both).astype(np.intp), prefixes.take(both)
    return starts, prefixes * np.int64(size) + words.take(starts + (length - 1))


def _tally(length: int, size: int, part: StreamFile) -> SavedTally:
    saved, weights = part.load(), None
    starts, keys = _occurrences(length, size, saved, part.stem)
    if (saved["weights"] != 1).any():
        weights = np.repeat(saved["weights"], np.diff(saved["bounds"])).take(starts)
    return Tally.of(keys, weights).save(part.stem.with_suffix(".tally"))


def _survey(length: int, max_length: int, size: int, stride: int, part: StreamFile) -> ShardSurvey:
    """Survey one shard's frequent n-grams, and leave their places for the next length."""
    saved, stem = part.load(), part.stem
    starts, keys = _occurrences(length, size, saved, stem)
    frequent, counts = _frequent(stem.with_name(f"frequent-{length}.npy"))
    rows = frequent.get_indexer(keys)
    kept = np.flatnonzero(rows >= 0)
    starts, rows = starts.take(kept), rows.take(kept).astype(np.int32)
    if length < max_length:
        # Two file names alternate: a cluster may repeat this task, so its input must survive.
        np.save(stem.with_suffix(f".{length % 2}.npy"), np.array([starts, rows], np.int32))
    noting = np.zeros(len(saved["words"]), bool)
    noting[-part.offset % stride :: stride] = True
    members = [starts + offset for offset in range(length)]
    return ShardSurvey.of(part, saved, rows, members, counts, noting)


@lru_cache(1)  # so that a worker builds the hash table once, and not for each shard
def _frequent(path: Path) -> tuple[pd.Index, Ints]:
    keys, counts = np.load(path)
    return pd.Index(keys), counts


def _weakest_split(levels: Sequence[_Level], size: int, gaps: int) -> Contingency:
    """Split each of the longest n-grams into the two parts that give the highest expected count.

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
