"""What a corpus's bigrams show about its single words."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_array

from ..arrays import Floats, Ints
from ..arrays.arrow import flags, places_in
from .counting.counts import Counts
from .counting.streams import Streams, join_words

_PROSE = 0.2  # the least share of function words in a corpus, for `foreign` to be measured
_BROKEN = 5  # "th e" is a broken word if "the" is this many times as common
_PRIOR = 5  # smoothing: occurrences of an average word, added to each word's own


@dataclass(frozen=True, eq=False)
class WordEvidence:
    """For each word, five values from 0 to 1.

    A `leaning` word, such as "the", hardly ever ends a phrase. A `governed` one often follows a
    leaning function word, as nouns and articles do. A `preposition` is a function word that leans,
    is not governed and may open a phrase, as "of" seldom does. A `foreign` word is seldom near
    function words. `debris` is mostly found as a piece of a commoner word, as "th" is.
    """

    leaning: Floats
    governed: Floats
    preposition: Floats
    foreign: Floats
    debris: Floats

    @classmethod
    def of(cls, streams: Streams, bigrams: Counts) -> "WordEvidence":
        """Read the table of all bigrams, and the candidates among them."""
        assert bigrams.forms is not None
        table, counts = bigrams.forms.table.astype(np.float32), streams.counts
        function = streams.is_function_word
        closing = _relative(counts - table.sum(axis=1), counts)
        leaning = np.interp(closing, [0, 0.7], [1, 0])
        governed = table.T @ (function * (closing < 0.3) * 1.0) / counts.clip(1)
        governed = np.interp(governed, [0.16, 0.28], [0, 1])
        opening = _relative(counts - table.sum(axis=0), counts)
        preposition = function * (closing < 0.7) * (opening > 0.2) * (1 - governed)
        native = _relative(_near(table, counts, function * 1.0), counts)
        foreign = np.interp(native, [0.3, 0.55], [1, 0]) * ~function
        foreign *= counts @ function >= _PROSE * counts.sum()

        own = bigrams.survey.sums["count"]
        broken = np.repeat(own * (solid_counts(streams, bigrams.words) > _BROKEN * own), 2)
        pieces = np.bincount(bigrams.words.ravel(), broken, len(counts)) / counts.clip(1)
        letter = flags(pc.match_substring_regex(streams.vocabulary, r"^\p{Ll}$"))
        debris = np.maximum(np.interp(pieces, [0.3, 0.8], [0, 1]), 0.75 * letter)
        return cls(leaning, governed, preposition, foreign, debris * ~function)


def solid_counts(streams: Streams, words: Ints) -> Ints:
    """Count how often each row of words is written as one word."""
    solid = places_in(join_words(streams.vocabulary, words, ""), streams.vocabulary)
    return np.append(streams.counts, 0)[solid]


def _near(table: csr_array, counts: Ints, values: Floats) -> Floats:
    """Sum the values of the words one and two places before and after each word."""
    total = np.zeros(len(counts))
    for direction in table, table.T:
        adjacent = direction @ values
        total += adjacent + direction @ (adjacent / counts.clip(1))
    return total


def _relative(sums: Floats, counts: Ints) -> Floats:
    """Divide each word's mean by the corpus's. Where that is 0, every word is average."""
    mean = sums.sum() / max(counts.sum(), 1)
    return (sums / mean + _PRIOR) / (counts + _PRIOR) if mean else np.ones(len(counts))
