"""The occurrences that finders return, which can be written as spans or as concordance lines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import getitem

import numpy as np
import pandas as pd

from ..annotations import Mark
from ..arrays import Bools, Floats, Ints, bounds_of, ranges
from .column import Column
from .words import Words

_SHORTEST_SIDE, _LONGEST_SIDE = 6, 80  # of a line, in tokens


@dataclass(frozen=True, eq=False)
class Matches:
    """Occurrences in one batch of documents.

    `members` has a row of word positions for each. A short row repeats its last position.
    `marked` holds the offsets in the batch's text, if a user gave them.
    """

    words: Words
    expressions: Column
    labels: Column
    members: Ints
    marked: Ints | None = None

    @classmethod
    def concat(cls, parts: Sequence["Matches"]) -> "Matches":
        """Join what several finders found in one batch, in text order."""
        if len(parts) == 1:
            return parts[0].in_text_order()
        marked = any(part.marked is not None and len(part) for part in parts)
        width = max(part.members.shape[1] for part in parts)
        members = [
            part.members[:, np.minimum(np.arange(width), part.members.shape[1] - 1)]
            for part in parts
        ]
        joined = cls(
            parts[0].words,
            Column.concat([part.expressions for part in parts]),
            Column.concat([part.labels for part in parts]),
            np.concatenate(members),
            np.hstack([part.extent for part in parts]).T if marked else None,
        )
        return joined.in_text_order()

    @classmethod
    def from_marks(cls, words: Words, key: str) -> "Matches":
        """Collect the spans that documents carry under `key`.

        A span without a `kb_id` stands for the expression that its words spell.
        """
        tokens = words.tokens
        found = [
            (origin, mark)
            for origin, document in zip(
                tokens.offsets[tokens.bounds].tolist(), tokens.documents, strict=False
            )
            for mark in document.marks
            if mark.key == key
        ]
        marked = np.array([(at + m.start, at + m.end) for at, m in found], np.int64).reshape(-1, 2)
        first = tokens.token_at(marked[:, 0])
        first = words.position_of(first + (marked[:, 0] >= tokens.ends_of(first)))
        end = words.position_of(tokens.token_at(marked[:, 1] - 1) + 1)

        # A mark lists its members, or else has every word within its bounds.
        listed = np.array([len(mark.members) for _, mark in found], np.int64)
        sizes = np.where(listed > 0, listed, np.maximum(end - first, 0))
        flat = ranges(first, sizes)
        offsets = [at + mark.start + offset for at, mark in found for offset in mark.members]
        flat[np.repeat(listed > 0, sizes)] = words.position_of(
            tokens.token_at(np.array(offsets, np.int64))
        )
        kept = np.flatnonzero(sizes)  # a span of white space holds no word
        places = np.minimum(np.arange(sizes.max(initial=1)), sizes[kept, None] - 1)
        members = flat[bounds_of(sizes)[kept, None] + places]
        marks = [found[row][1] for row in kept]
        labels = Column.of(mark.label for mark in marks)
        spellings = cls(words, labels, labels, members).spellings.to_list()
        expressions = Column.of(m.expression or s for m, s in zip(marks, spellings, strict=True))
        return cls(words, expressions, labels, members, marked[kept]).in_text_order()

    def in_text_order(self) -> "Matches":
        """Sort by first member, and then by last."""
        return self[np.argsort(self.first * len(self.words) + self.last, kind="stable")]

    def counted(self, *, dated: bool = True) -> "Matches":
        """Keep the occurrences in documents that have a weight above 0, and if `dated` a date."""
        tokens = self.words.tokens
        timely = pd.notna([document.date for document in tokens.documents]) | (not dated)
        return self[(timely & (tokens.weights > 0))[self.documents]]

    def __len__(self) -> int:
        return len(self.members)

    def __getitem__(self, rows: Ints | Bools) -> "Matches":
        marked = None if self.marked is None else self.marked[rows]
        return Matches(
            self.words, self.expressions[rows], self.labels[rows], self.members[rows], marked
        )

    @cached_property
    def first(self) -> Ints:
        """The position of each occurrence's leftmost member."""
        return np.minimum.reduce(list(self.members.T))

    @cached_property
    def last(self) -> Ints:
        """The position of each occurrence's rightmost member."""
        return np.maximum.reduce(list(self.members.T))

    @cached_property
    def spellings(self) -> Column:
        """The folded forms of each occurrence's members, in the order of the text."""
        positions = np.sort(self.members, axis=1)
        forms = self.words.forms
        codes = np.where(np.diff(positions, axis=1, prepend=-1) > 0, forms.codes[positions], -1)
        kinds = np.zeros(len(self), np.int64)
        for column in codes.T:
            kinds = pd.factorize(kinds * (len(forms.values) + 1) + column)[0]
        distinct = codes[np.unique(kinds, return_index=True)[1]].tolist()
        spelled = (" ".join(forms.values[code] for code in row if code >= 0) for row in distinct)
        return Column.of(spelled)[kinds]

    @cached_property
    def documents(self) -> Ints:
        """The document that holds each occurrence."""
        return np.searchsorted(self.words.bounds, self.first, side="right") - 1

    @cached_property
    def extent(self) -> tuple[Ints, Ints]:
        """Where each occurrence starts and ends in the batch's text."""
        if self.marked is not None:
            return self.marked[:, 0], self.marked[:, 1]
        return self._extent(self.first, self.last)

    @cached_property
    def origins(self) -> Ints:
        """Where each occurrence's document starts in the batch's text."""
        tokens = self.words.tokens
        return tokens.offsets[tokens.bounds[self.documents]]

    def window(self, size: int | None) -> tuple[Ints, Ints]:
        """Return the first and last position within `size` of each occurrence, in its document."""
        low, high = self.words.bounds[self.documents], self.words.bounds[self.documents + 1] - 1
        if size is None:
            return low, high
        return np.maximum(self.first - size, low), np.minimum(self.last + size, high)

    @property
    def is_solid(self) -> Bools:
        """Which occurrences have all the tokens within their bounds as members, in order."""
        steps = np.diff(self.words.index[self.members.T], axis=0)
        return ((steps == 0) | (steps == 1)).all(axis=0)

    def marks(
        self, key: str, window: int | None, probabilities: Floats | None = None
    ) -> list[Mark]:
        """Describe each occurrence within its document."""
        start, end = self.extent
        offsets = self.words.tokens.offsets[self.words.index[self.members]] - start[:, None]
        rows = zip(
            (start - self.origins).tolist(),
            (end - self.origins).tolist(),
            [key] * len(self),
            self.labels.to_list(),
            self.expressions.to_list(),
            map(tuple, map(dict.fromkeys, offsets.tolist())),
            [window] * len(self),
            [None] * len(self) if probabilities is None else probabilities.tolist(),
            strict=True,
        )
        return list(map(Mark._make, rows))

    def lines(self, probabilities: Floats | None = None, *, labelled: bool = False) -> pd.DataFrame:
        """Return a verbatim concordance line for each occurrence, optionally with its usage.

        The column `meta` has its document's other fields, still packed.
        """
        tokens = self.words.tokens
        start, end = self.extent
        left, right = self._extent(*self._sentences())
        first, last = tokens.token_at(
            np.array([np.minimum(left, start), np.maximum(right, end) - 1])
        )
        stretches, origins = tokens.texts(first, last + 1).to_pylist(), tokens.offsets[first]
        documents = [tokens.documents[index] for index in self.documents.tolist()]

        def texts(starts: Ints, ends: Ints) -> pd.Series:
            pieces = map(slice, (starts - origins).tolist(), (ends - origins).tolist())
            return pd.Series(list(map(getitem, stretches, pieces)), dtype="str")

        usages = {
            "usage": (
                self.labels.map(lambda _: "") if probabilities is None else self.labels
            ).to_series(),
            "probability": np.full(len(self), np.nan) if probabilities is None else probabilities,
        }
        return pd.DataFrame(
            {
                "expression": self.expressions.to_series(),
                "id": pd.Series([document.id for document in documents], dtype="string"),
                "start": start - self.origins,
                "end": end - self.origins,
                "date": pd.Series([document.date for document in documents], dtype="string"),
                **(usages if labelled else {}),
                "left": texts(left, start),
                "match": texts(start, end),
                "right": texts(end, right),
                "meta": pd.Series([document.meta for document in documents], dtype=object),
            }
        )

    def _sentences(self) -> tuple[Ints, Ints]:
        """Return the first and last position of the sentences around each occurrence.

        A side that is too short gets the neighbouring sentence too, and one too long is cut.
        """
        ends = np.append(-1, np.flatnonzero(~self.words.linked))
        near, far = self.window(_SHORTEST_SIDE), self.window(_LONGEST_SIDE)
        first, last = ends[ends.searchsorted(near[0]) - 1] + 1, ends[ends.searchsorted(near[1])]
        return np.maximum(first, far[0]), np.minimum(last, far[1])

    def _extent(self, first: Ints, last: Ints) -> tuple[Ints, Ints]:
        tokens, index = self.words.tokens, self.words.index
        return tokens.offsets[index[first]], tokens.ends_of(index[last])


Find = Callable[[Words], Matches]
