"""The one definition of which tokens are neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from spacy.tokens import Doc

from ..annotations import Document
from ..arrays import Bools, Ints, narrowed
from .column import Column
from .lexicon import Kind, fold
from .tokens import Tokens

GLUE = (" ", "", "-")  # what may follow a word


@dataclass(frozen=True, eq=False)
class Words:
    """The tokens without white space and without the hyphens inside compounds.

    Punctuation stays, so that it separates the words around it. Position p is token `index[p]`,
    and `linked[p]` tells whether p + 1 follows it in the same sentence and paragraph.
    """

    tokens: Tokens
    index: Ints
    linked: Bools

    @classmethod
    def of(cls, tokens: Tokens) -> "Words":
        """Find the words of a batch of documents."""
        kinds = tokens.kinds
        blank_line = kinds == Kind.BLANK_LINE
        skipped = blank_line | (kinds == Kind.SPACE)
        hyphens = np.flatnonzero(kinds[1:-1] == Kind.HYPHEN) + 1
        between_words = (kinds[hyphens - 1] == Kind.WORD) & (kinds[hyphens + 1] == Kind.WORD)
        spaced = tokens.spaces[hyphens - 1] | tokens.spaces[hyphens]
        at_edge = tokens.document_of(hyphens - 1) != tokens.document_of(hyphens + 1)
        skipped[hyphens[between_words & ~spaced & ~at_edge]] = True

        index = np.flatnonzero(~skipped)
        breaks = np.searchsorted(index, np.flatnonzero(tokens.sentence_starts | blank_line))
        linked = np.ones(len(index), bool)
        if len(index):
            linked[breaks - 1] = False  # the first token's break wraps round to the last position
        return cls(tokens, index, linked)

    @classmethod
    def of_docs(
        cls,
        docs: Sequence[Doc],
        attributes: Sequence[str],
        documents: Sequence[Document] | None = None,
    ) -> "Words":
        """Find the words of Docs, reading only these attributes and none of their spans."""
        return cls.of(Tokens.from_docs(docs, documents or [Document()] * len(docs), attributes))

    def __len__(self) -> int:
        return len(self.index)

    @cached_property
    def forms(self) -> Column:
        """The folded written forms."""
        return self.tokens.types.forms.take(self.tokens.orth.codes.take(self.index))

    @cached_property
    def lemmas(self) -> Column:
        """The folded lemmas."""
        return self.tokens.lemmas.take(self.index).map(fold)

    @cached_property
    def is_word(self) -> Bools:
        """Which positions hold a word, as opposed to punctuation or a symbol."""
        return (self.tokens.kinds == Kind.WORD).take(self.index)

    @cached_property
    def bounds(self) -> Ints:
        """Document d holds positions `bounds[d]` to `bounds[d + 1]`."""
        return self.position_of(self.tokens.bounds)

    @cached_property
    def documents(self) -> Ints:
        """The document that holds each position."""
        return np.repeat(np.arange(len(self.bounds) - 1, dtype=np.int32), np.diff(self.bounds))

    @cached_property
    def weights(self) -> Ints:
        """How many times each position counts as a word."""
        return np.repeat(narrowed(self.tokens.weights), np.diff(self.bounds)) * self.is_word

    @cached_property
    def glue(self) -> Ints:
        """What follows each position, by its place in `GLUE`."""
        following, is_skipped = (
            np.roll(self.tokens.kinds, -1),
            np.ones(len(self.tokens.spaces), bool),
        )
        is_skipped[self.index] = False
        hyphen = (following == Kind.HYPHEN) & np.roll(is_skipped, -1)
        spaced = self.tokens.spaces | (following == Kind.SPACE) | (following == Kind.BLANK_LINE)
        return ((1 + hyphen.view(np.int8)) * ~spaced).take(self.index)

    def sum_by_document(self, values: Ints | Bools) -> Ints:
        """Add up a value for each position."""
        filled = np.diff(self.bounds) > 0
        sums = np.add.reduceat(values, self.bounds[:-1][filled])
        totals = np.zeros(len(filled), sums.dtype)
        totals[filled] = sums
        return totals

    def position_of(self, tokens: Ints) -> Ints:
        """Return the first position at or after each of these tokens."""
        return np.searchsorted(self.index, tokens)
