"""The tokens around each occurrence, as ragged arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Ints, bounds_of, ranges
from ..matching.column import Column
from ..matching.matches import Matches


@dataclass(frozen=True, eq=False)
class Contexts:
    """Occurrence i has the tokens `bounds[i]` to `bounds[i + 1]` of `words`, as written.

    `distances` is −1 for the token before the expression, 1 for the one after, and so on.
    """

    bounds: Ints
    distances: Ints
    words: Column

    @classmethod
    def around(cls, matches: Matches, window: int | None) -> "Contexts":
        """Take `window` tokens on each side, or the whole document for None."""
        low, high = matches.window(window)
        sizes = np.column_stack([matches.first - low, high - matches.last]).ravel()
        positions = ranges(np.column_stack([low, matches.last + 1]).ravel(), sizes)
        edges = np.repeat(np.column_stack([matches.first, matches.last]).ravel(), sizes)
        tokens = matches.words.index[positions]
        orth = matches.words.tokens.orth[tokens].compact()
        return cls(bounds_of(sizes)[::2], (positions - edges).astype(np.int32), orth)

    @classmethod
    def concat(cls, parts: Sequence["Contexts"]) -> "Contexts":
        """Join contexts end to end."""
        return cls(
            bounds_of(np.concatenate([np.diff(part.bounds) for part in parts])),
            np.concatenate([part.distances for part in parts]),
            Column.concat([part.words for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, rows: Ints) -> "Contexts":
        sizes = self.bounds[rows + 1] - self.bounds[rows]
        tokens = ranges(self.bounds[rows], sizes)
        return Contexts(bounds_of(sizes), self.distances[tokens], self.words[tokens].compact())

    @cached_property
    def rows(self) -> Ints:
        """The occurrence to which each token belongs."""
        return np.repeat(np.arange(len(self)), np.diff(self.bounds))
