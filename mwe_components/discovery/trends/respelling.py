"""Finding words whose spelling changed, as from "labour" to "labor" or "to-day" to "today"."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import triu

from ...arrays import Bools, Floats, Ints
from ...arrays.arrow import flags, places_in
from ...arrays.sparse import cross_count
from ...frequency.history import History
from ...frequency.trends import FEWEST_DOCUMENTS, NAMES, STEADY, find_trends
from ...parallel.workers import Workers
from ..counting.counts import Counts
from ..counting.streams import StreamFile, Streams, join_words
from .similarity import similarities

_SHORTEST, _LONGEST = 4, 24  # letters, in a word that may lose one
_SAME_CONTEXTS = 0.18  # the cosine between two spellings' neighbours, on each side
_LEAST_LOG_RATIO = 2.0  # by which a spelling's share must change


@dataclass(frozen=True, eq=False)
class Respellings:
    """Each spelling's share of its word in each period, as (periods, spellings + 1).

    A spelling is one word, or two that are also written as one. `keys` has the word's number, or
    (first + 1) × `size` + second. The last column, of ones, is for anything else.
    """

    size: int
    keys: pd.Index
    shares: Floats

    @classmethod
    def of(cls, streams: Streams, bigrams: Counts, workers: Workers) -> "Respellings":
        """Pair spellings that are alike, and keep the pairs in which one displaced the other."""
        assert bigrams.forms is not None and bigrams.survey.history is not None
        size, vocabulary = len(streams.vocabulary), streams.vocabulary
        is_word = flags(pc.match_substring_regex(vocabulary, r"^[\pL\pM'-]+$"))
        common = np.flatnonzero(is_word & (streams.counts >= FEWEST_DOCUMENTS))
        split = bigrams.words[bigrams.survey.frequent]
        solid = places_in(join_words(vocabulary, split, ""), vocabulary.take(common))
        joined = np.flatnonzero(solid >= 0)
        keys = np.concatenate([common, (split[joined, 0] + np.int64(1)) * size + split[joined, 1]])
        by_word = sum(workers.map(partial(_count_words, size, common), streams.parts))
        counts = np.hstack([by_word, bigrams.survey.history.counts[:, joined]])

        alike = _alike(vocabulary.take(common))
        alike = alike[:, _displaced(counts, alike)]
        alike = alike[:, ~_inflected(vocabulary, bigrams.forms.lemmas[0], common[alike])]
        alike = alike[
            :, similarities(bigrams.forms.table, common[alike]).min(axis=0) >= _SAME_CONTEXTS
        ]
        splits = np.stack([solid[joined], len(common) + np.arange(len(joined))])
        pairs = np.hstack([alike, splits[:, _displaced(counts, splits)]])
        links = cross_count(pairs.ravel(), pairs[::-1].ravel(), 1, (len(keys), len(keys)))
        changed = np.unique(pairs)
        own, others = counts[:, changed], (links[changed] @ counts.T).T
        shares = np.divide(own, own + others, out=np.ones_like(others), where=others > 0)
        keys = keys[changed]

        # A word that mostly occurs in a split spelling, as in "per cent", gets the same shares.
        halves = np.column_stack([keys // size - 1, keys % size])
        rows, sides = np.nonzero(
            (halves[:, :1] >= 0) & (2 * own.sum(axis=0)[:, None] >= streams.counts[halves])
        )
        keys, firsts = np.unique(np.append(keys, halves[rows, sides]), return_index=True)
        shares = np.hstack([shares, shares[:, rows]])[:, firsts]
        return cls(size, pd.Index(keys), np.column_stack([shares, np.ones(len(shares))]))

    def places(self, words: Ints) -> Ints:
        """Find the spellings in each row of words. Where there is none, the place is −1."""
        keys = np.hstack([words, (words[:, :-1] + np.int64(1)) * self.size + words[:, 1:]])
        return self.keys.get_indexer(keys.ravel()).reshape(keys.shape)


def _count_words(size: int, common: Ints, part: StreamFile) -> Floats:
    """Count the common words of one shard: (periods, words)."""
    assert part.periods is not None and part.ticks is not None
    saved, columns = part.load(), np.full(size, len(common))
    columns[common] = np.arange(len(common))
    # Documents that do not count go to an extra period, and other words to an extra column.
    periods, width = (
        np.where(part.ticks < 0, 0, part.ticks // part.periods.length + 1),
        len(common) + 1,
    )
    lengths = np.diff(saved["bounds"])
    cells = np.repeat(periods.astype(np.int64) * width, lengths) + columns.take(saved["words"])
    weights = np.repeat(saved["weights"], lengths) if (saved["weights"] != 1).any() else None
    counts = np.bincount(cells, weights, (part.periods.count + 1) * width)
    return counts.reshape(-1, width)[1:, :-1].astype(np.float32)


def _alike(words: pa.Array) -> Ints:
    """Pair the words that become the same when each loses a letter, or a long one two, or none.

    The first letter stays, since "fight" and "right" are seldom one word.
    """
    lengths = pc.utf8_length(words).to_numpy()
    rows, texts = [np.arange(len(words))], [words]
    for lost, shortest in (1, _SHORTEST), (2, 2 * _SHORTEST):
        for place in range(1, _LONGEST):
            rows.append(
                np.flatnonzero((lengths >= max(shortest, place + lost)) & (lengths <= _LONGEST))
            )
            texts.append(pc.utf8_replace_slice(words.take(rows[-1]), place, place + lost, ""))
    codes = pa.concat_arrays(texts).dictionary_encode().indices.to_numpy()
    shortened = cross_count(np.concatenate(rows), codes, True, (len(words), len(codes)))
    return np.stack(triu(shortened @ shortened.T, 1).nonzero())


def _inflected(vocabulary: pa.Array, lemmas: Ints, pairs: Ints) -> Bools:
    """Tell which pairs, in alphabetical order, differ by an ending, as "tax" and "taxes" do."""
    shorter, longer = (vocabulary.take(each).to_pylist() for each in pairs)
    extended = np.fromiter(map(str.startswith, longer, shorter), bool, pairs.shape[1])
    return extended & (lemmas[pairs[0]] == lemmas[pairs[1]])


def _displaced(counts: Floats, pairs: Ints) -> Ints:
    """List the pairs in which the rarer spelling's share of the two changed greatly."""
    one, other = counts[:, pairs[0]], counts[:, pairs[1]]
    rarer = np.where(one.sum(axis=0) < other.sum(axis=0), one, other)
    trends = find_trends(History(rarer, rarer, rarer, np.zeros(rarer.shape, np.int16)), one + other)
    changed = trends.kind != NAMES.index(STEADY)
    return np.flatnonzero(changed & (abs(trends.log_ratio) >= _LEAST_LOG_RATIO))
