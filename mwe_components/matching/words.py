"""The one definition of which tokens are neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from spacy.tokens import Doc

from ..annotations import Document
from ..arrays import Bools, Ints, narrowed
from .column import Column
from .lexicon import Kind
from .spelling import fold
from .tokens import Tokens

GLUE = (" ", "", "-")  # what may follow a word
SKIPPABLE = (Kind.SPACE, Kind.BLANK_LINE, Kind.HYPHEN, Kind.MARK)  # all that `Words` may leave out


@dataclass(frozen=True, eq=False)
class Words:
    """The tokens without white space, the marks on words, and the hyphens inside compounds.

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
        skipped[hyphens[_joins_words(tokens, hyphens)]] = True
        if len(marks := np.flatnonzero(kinds == Kind.MARK)):
            skipped[marks[_touches_word(tokens, marks)]] = True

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
        return self.tokens.lemmas.take(self.index).map(partial(fold, lang=self.tokens.lang))

    @cached_property
    def continues(self) -> Bools:
        """Like `linked`, but also after a full stop, which may belong to an abbreviation."""
        stops = np.flatnonzero(~self.linked & self.forms.isin({"."}))
        stops = stops[~np.isin(stops + 1, self.bounds)]
        following = self.tokens.kinds[self.index[stops] + 1]
        continues = self.linked.copy()
        continues[stops[following != Kind.BLANK_LINE]] = True
        return continues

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
        following = np.roll(self.tokens.kinds, -1)
        is_skipped = np.ones(len(following), bool)
        is_skipped[self.index] = False
        skips = np.roll(is_skipped, -1)
        hyphen = skips & (following == Kind.HYPHEN)
        spaced = self.tokens.spaces | (skips & ~hyphen)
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


def _joins_words(tokens: Tokens, hyphens: Ints) -> Bools:
    """Tell which of these hyphens are inside a compound, which a line's end may divide."""
    kinds, before = tokens.kinds, hyphens - 1
    after = np.minimum(hyphens + 1 + (kinds[hyphens + 1] == Kind.SPACE), len(kinds) - 1)
    between_words = (kinds[before] == Kind.WORD) & (kinds[after] == Kind.WORD)
    spaced = tokens.spaces[before] | tokens.spaces[hyphens]
    return between_words & ~spaced & (tokens.document_of(before) == tokens.document_of(after))


def _touches_word(tokens: Tokens, marks: Ints) -> Bools:
    """Tell which of these tokens have a word directly before or after them."""
    before, after = marks - 1, np.minimum(marks + 1, len(tokens) - 1)
    kinds, spaces, bounds = tokens.kinds, tokens.spaces, tokens.bounds
    follows = (kinds[before] == Kind.WORD) & ~spaces[before] & ~np.isin(marks, bounds)
    return follows | ((kinds[after] == Kind.WORD) & ~spaces[marks] & ~np.isin(marks + 1, bounds))
