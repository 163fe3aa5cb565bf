"""Counting candidates by group of documents, in a form that adds up across shards."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Floats, Ints, bounds_of
from ...arrays.sparse import cross_count
from ...frequency.history import DocumentCounts
from ...matching.column import Column


class Membership(NamedTuple):
    """The group and the number of words of each of a shard's documents, and the groups in all."""

    groups: Ints
    words: Floats
    group_count: int


@dataclass(frozen=True, eq=False)
class Groups:
    """A corpus's groups in alphabetical order, with their words and documents."""

    names: list[str]
    words: Floats
    documents: Floats
    shards: list[Membership]

    @classmethod
    def of(cls, shards: Sequence[tuple[Column, Floats]]) -> "Groups":
        """Number the groups, given those of each shard's documents, and the documents' words."""
        columns, sizes = zip(*shards, strict=True)
        joined, words = Column.concat(columns), np.concatenate(sizes)
        names = sorted(joined.values)
        groups = joined.look_up({name: number for number, name in enumerate(names)})
        own = np.split(groups, bounds_of(list(map(len, sizes)))[1:-1])
        members = [Membership(*each, len(names)) for each in zip(own, sizes, strict=True)]
        totals = (np.bincount(groups, each).astype(float) for each in (words, words > 0))
        return cls(names, next(totals), next(totals), members)


class GroupCounts(NamedTuple):
    """Tables of candidates × groups, which sum c, 1, c² and c² / n over the documents.

    A document has n words, and c occurrences of the candidate.
    """

    counts: csr_array
    documents: csr_array
    squares: csr_array
    relative_squares: csr_array

    @classmethod
    def of(cls, found: DocumentCounts, size: int, members: Membership) -> "GroupCounts":
        """Count one shard's occurrences. `size` is the number of candidates."""
        counts, groups = found.counts.astype(float), members.groups[found.documents]
        terms = counts, counts > 0, counts**2, counts**2 / members.words[found.documents].clip(1)
        shape = size, members.group_count
        return cls(*(cross_count(found.rows, groups, 1.0 * each, shape) for each in terms))

    def plus(self, other: "GroupCounts | None") -> "GroupCounts":
        """Add another shard's."""
        return self if other is None else GroupCounts(*map(csr_array.__add__, self, other))
