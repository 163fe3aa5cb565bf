"""How well contexts suit an expression's literal words.

A context is a sum of weighted word vectors, with the sum of the weights in a last column.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Bools, Floats, Ints
from ..arrays.sparse import cell_rows
from ..semantics.embedding import unit

_LEAST_APART = 10  # sentences that have a word without the expression
_LEAST_KNOWN = 1 / 3  # of the weight of an expression's words
_LEAST_CONTEXT = 2  # average words, which weigh about as much as a rare one
_ERA_PRIOR = 100_000  # an era with this many words is averaged equally with the whole corpus
_EXPRESSIONS_AT_ONCE = 25_000
_RIDGE = 0.1  # of the mean variance, so that whitening does not blow up noise


@dataclass(frozen=True, eq=False)
class Literal:
    """For each expression, the direction of its own `words`, and that of their contexts `apart`.

    `baselines` is the mean context of each era.
    """

    words: Floats
    apart: Floats
    baselines: Floats

    def judge(self, numbers: Ints, contexts: Floats, eras: Ints) -> tuple[Floats, Floats]:
        """Return the compositionality and the incongruence of occurrences of these expressions.

        Each context is taken relative to the text of its era, since all vocabulary drifts.
        """
        topics = _means(contexts) - self.baselines[eras]
        return _dot(topics, self.apart[numbers]), 1 - _dot(unit(topics), self.words[numbers])


@dataclass(frozen=True, eq=False)
class Profiles:
    """A corpus's summed contexts, and the numbers of sentences behind them.

    `members` is expressions × words: in how many of its sentences the word is part of it.
    """

    terms: Floats
    of_words: Floats
    with_word: Floats
    of_expressions: Floats
    with_expression: Floats
    members: csr_array
    of_eras: Floats
    of_all: Floats

    def compositionality(self) -> Floats:
        """Score each expression on all its contexts together."""
        values = np.empty(len(self.with_expression))
        for low in range(0, len(values), _EXPRESSIONS_AT_ONCE):
            rows = slice(low, low + _EXPRESSIONS_AT_ONCE)
            part = replace(
                self,
                of_expressions=self.of_expressions[rows],
                with_expression=self.with_expression[rows],
                members=self.members[rows],
            )
            topics = _means(part.of_expressions - part.members @ self.terms) - self._mean
            values[rows] = _dot(topics, part._apart())
        return values

    def literal(self) -> Literal:
        """Return the literal directions that single occurrences are compared with."""
        sums, weights = self.of_eras[:, :-1], self.of_eras[:, -1:]
        baselines = (sums + _ERA_PRIOR * self._mean) / (weights + _ERA_PRIOR)
        words = _direction(self._weights @ unit(self.terms[:, :-1]))
        return Literal(words, self._apart(), baselines)

    def has_known(self, words: Bools) -> Bools:
        """Tell which expressions have one of these among the words that they are judged by."""
        return self._weights @ words > 0

    @cached_property
    def _mean(self) -> Floats:
        return self.of_all[:-1] / (self.of_all[-1] or 1)

    @cached_property
    def _shares(self) -> Floats:
        return self.members.data / self.with_expression[cell_rows(self.members)]

    @cached_property
    def _sentences_apart(self) -> Floats:
        return self.with_word[self.members.indices] - self.members.data

    @cached_property
    def _weights(self) -> csr_array:
        """Weigh the members that have a vector and are also used apart. Too few count as none."""
        own = self.terms[self.members.indices, -1]
        known = self._shares * own * (self._sentences_apart >= _LEAST_APART)
        every = self._shares * np.where(own > 0, own, self.terms[:, -1].max())
        enough = self._by_member(known - _LEAST_KNOWN * every).sum(axis=1) > 0
        return self._by_member(known * enough[cell_rows(self.members)])

    def _by_member(self, values: Floats) -> csr_array:
        return csr_array((values, self.members.indices, self.members.indptr), self.members.shape)

    def _apart(self) -> Floats:
        """Average the contexts that each expression's words have outside it.

        For one word that is its sum, less the expression's, and less the word itself.
        """
        owners, words, apart = cell_rows(self.members), self.members.indices, self._sentences_apart
        sizes = self.of_words[words, -1] - self._shares * self.of_expressions[owners, -1]
        scales = self._weights.data / np.maximum(sizes - apart * self.terms[words, -1], 1)
        sums = self._by_member(scales) @ self.of_words
        sums -= self._by_member(scales * self._shares).sum(axis=1)[:, None] * self.of_expressions
        sums -= self._by_member(scales * apart) @ self.terms
        return _direction((sums[:, :-1] - sums[:, -1:] * self._mean) @ self._whitening())

    def _whitening(self) -> Floats:
        """Return Σ^−½ for the words' mean contexts. Without it, genre would dominate them."""
        topics = _means(self.of_words - self.with_word[:, None] * self.terms) - self._mean
        topics, mass = np.nan_to_num(topics), self.with_word * self.terms[:, -1]
        variances, axes = np.linalg.eigh((topics.T * mass) @ topics)
        return (axes / np.sqrt(variances / (variances.mean() or 1) + _RIDGE)) @ axes.T


def _means(contexts: Floats) -> Floats:
    weights = contexts[:, -1:]
    return contexts[:, :-1] / np.where(weights < _LEAST_CONTEXT, np.nan, weights)


def _direction(vectors: Floats) -> Floats:
    """Scale rows to length 1, and make the empty ones missing."""
    return np.where(np.abs(vectors).max(axis=1, keepdims=True) > 1e-9, unit(vectors), np.nan)


def _dot(left: Floats, right: Floats) -> Floats:
    return np.einsum("ij,ij->i", left, right)
