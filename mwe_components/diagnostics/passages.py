"""The topic around each sentence, as a sum of word vectors."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array

from ..arrays import Floats, Ints, rank_in_run, run_starts
from ..arrays.sparse import cross_count
from ..matching.words import Words
from ..semantics.embedding import unit
from ..semantics.vectors import WordVectors

_COMMON = 1e-3  # a word with this share of the text counts for half
_LEAST_WORDS = 15  # with vectors; fewer cannot tell topics apart
_LONGEST_SENTENCE = 100
# Sums of multiples of a power of two are exact, so their order, and sharding, cannot matter.
_GRID = 2.0**-12


@dataclass(frozen=True, eq=False)
class Space:
    """What each lemma adds to a topic: its centred vector times its weight, and then its weight.

    A last row of zeros stands for the words that have no vector.
    """

    rows: dict[str, int]
    terms: Floats

    @classmethod
    def of(cls, vectors: WordVectors) -> "Space":
        """Weigh a word with the share p by a / (a + p), so that function words hardly count.

        The weights are scaled so that the average word of the text weighs 1.
        """
        weights = _COMMON / (_COMMON + vectors.shares) * vectors.vectors.any(axis=1)
        weights *= np.count_nonzero(weights) >= _LEAST_WORDS
        mass = weights * vectors.shares
        total = mass.sum() or 1
        centre = mass @ vectors.vectors / total
        weights *= vectors.shares.sum() / total
        terms = np.column_stack([unit(vectors.vectors - centre), np.ones(len(weights))])
        terms = np.pad(terms * weights[:, None], [(0, 1), (0, 0)])
        rows = {lemma: row for row, lemma in enumerate(vectors.lemmas) if weights[row]}
        return cls(rows, np.round(terms / _GRID) * _GRID)


@dataclass(frozen=True, eq=False)
class Passages:
    """Each sentence of a batch, with the one before and the one after it in its document.

    `rows` and `sentences` give each position's row of the space (−1 for punctuation) and its
    sentence. `holds` is sentences × rows. `topics` sums the terms of a passage's distinct lemmas.
    """

    rows: Ints
    sentences: Ints
    documents: Ints
    holds: csr_array
    topics: Floats

    @classmethod
    def of(cls, words: Words, space: Space) -> "Passages":
        """Text without sentence boundaries is cut into pieces."""
        size = len(space.terms)
        rows = np.where(words.is_word, words.lemmas.look_up(space.rows) % size, -1)
        places = rank_in_run(np.cumsum(~np.roll(words.linked, 1)))
        sentences = np.cumsum(places % _LONGEST_SENTENCE == 0) - 1
        documents = words.documents[run_starts(sentences)]
        holds = around = cross_count(sentences, rows, True, (len(documents), size))
        if len(documents) > 1:
            joined = np.diff(documents) == 0
            around = holds + diags_array([joined, joined], offsets=[-1, 1], dtype=bool) @ holds
        return cls(rows, sentences, documents, holds, around @ space.terms)

    def locate(self, members: Ints) -> tuple[Ints, csr_array]:
        """Return each occurrence's sentence, and occurrences × rows: its words in that passage."""
        sentences = self.sentences[members[:, 0]]
        inside = np.abs(self.sentences[members] - sentences[:, None]) <= 1
        owners = np.repeat(np.arange(len(members)), members.shape[1])
        rows = np.where(inside, self.rows[members], -1).ravel()
        return sentences, cross_count(owners, rows, True, (len(members), self.holds.shape[1]))
