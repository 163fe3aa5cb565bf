"""The second pass of counting, which describes the occurrences of the frequent candidates."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial, reduce
from operator import or_
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Bools, Ints, narrowed
from ...arrays.sparse import cross_count
from ...frequency.history import Cells, DocumentCounts, History
from ...frequency.trends import FEWEST_DOCUMENTS
from ...parallel.workers import in_threads
from .groups import GroupCounts
from .streams import StreamFile, Streams
from .written_forms import WrittenForms

_FORMS_BEFORE_ADDING = 2_000_000  # bounds the memory, since shards repeat each other's forms


@dataclass(frozen=True, eq=False)
class ShardSurvey:
    """One shard's part of a `Survey`."""

    sums: dict[str, Ints]
    noted: tuple[Ints, ...]  # sampled occurrences: candidate, weight, word before and word after
    written: WrittenForms
    cells: Cells | None
    by_group: GroupCounts | None

    @classmethod
    def of(
        cls,
        part: StreamFile,
        saved: dict[str, Any],
        rows: Ints,
        members: list[Ints],
        counts: Ints,
        noting: Bools | None = None,
    ) -> "ShardSurvey":
        """Describe occurrences, given their candidates and each word's position.

        `counts` has every candidate's count in the corpus. Neighbours are noted for the n-grams
        that start where `noting` is true. Typed pairs come without it, and all are noted.
        """
        first, last = members[0], members[-1]
        if typed := noting is None:  # its words may come in either order
            first, last = np.minimum(first, last), np.maximum(first, last)
        weights, words, starts = saved["weights"], saved["words"], saved["starts"]
        sizes = np.diff(saved["bounds"])
        documents = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes).take(first)
        found = DocumentCounts.of(rows, documents, weights)

        def total(flag: Ints | Bools) -> Ints:
            chosen = np.flatnonzero(flag > 0)
            each = weights.take(documents.take(chosen)) if (weights != 1).any() else None
            return narrowed(
                np.bincount(rows.take(chosen), each, len(counts)).astype(int, copy=False)
            )

        # Pack each position's flags as bits, so that one look-up at each end gives them all.
        attached, capitals = saved["attached"], saved["capitals"]
        opening = _bits(capitals, ~np.roll(starts, 1), np.roll(attached, 1), saved["furniture"])
        opening, closing = opening.take(first), _bits(capitals, ~starts, attached).take(last)
        sums = {
            "documents": narrowed(np.bincount(found.rows, minlength=len(counts))),
            "capitalised": total(opening & closing & 1),
            "opening": total(opening & 2),
            "closing": total(closing & 2),
            "cut": total((opening | closing) & 4),
            "furniture": total(opening & 8),
        }
        if typed:
            sums["gapped"] = total(last - first > 1)
        at = np.arange(len(rows)) if noting is None else np.flatnonzero(noting.take(first))
        before = np.where(starts[first[at] - 1], words[first[at] - 1], -1)
        after = np.where(starts[last[at]], words.take(last[at] + 1, mode="clip"), -1)
        noted = rows[at], weights[documents[at]], before, after

        cells, by_group = None, part.members and GroupCounts.of(found, len(counts), part.members)
        if part.ticks is not None and part.periods is not None:
            frequent = counts >= FEWEST_DOCUMENTS
            numbers = np.where(frequent, np.cumsum(frequent, dtype=np.int32) - 1, -1)
            found = found._replace(rows=numbers.take(found.rows))
            cells = Cells.of(found, int(frequent.sum()), part.ticks, part.periods)
        return cls(
            sums,
            noted,
            WrittenForms.of(part, saved, rows, members, documents, typed),
            cells,
            by_group,
        )


@dataclass(eq=False)
class Survey:
    """Statistics of the occurrences of one list of candidates.

    `sums` has each one's `count`, its `documents`, and how many occurrences are of each kind.
    `neighbours` counts the words before and the words after each, with a last column for
    boundaries. In a dated corpus, `history` follows the candidates that are listed in `frequent`.
    """

    sums: dict[str, Ints]
    neighbours: list[csr_array]
    written: WrittenForms
    frequent: Ints
    history: History | None
    by_group: GroupCounts | None

    @classmethod
    def of(cls, parts: Iterable[ShardSurvey], counts: Ints, streams: Streams) -> "Survey":
        """Add up the shards as they arrive."""
        frequent, history = np.flatnonzero(counts >= FEWEST_DOCUMENTS), None
        if streams.calendar is not None:
            history = History.empty(streams.calendar.periods.count, len(frequent))
        sums, noted, written, by_group = {"count": counts}, [], [], None
        for part in parts:
            for name, values in part.sums.items():
                sums.setdefault(name, np.zeros_like(counts))[:] += values.astype(np.int64)
            if history is not None and part.cells is not None:
                history.add(part.cells)
            by_group = part.by_group and part.by_group.plus(by_group)
            noted.append(part.noted)
            written.append(part.written)
            if sum(map(len, written[1:])) > _FORMS_BEFORE_ADDING:
                written = [WrittenForms.added(written)]
        rows, weights, *sides = map(np.concatenate, zip(*noted, strict=True))
        columns = len(streams.vocabulary) + 1
        count_side = partial(cross_count, rows, weights=weights, shape=(len(counts), columns))
        neighbours = list(in_threads(count_side, (side % columns for side in sides)))
        forms = WrittenForms.commonest(written, counts)
        return cls(sums, neighbours, forms, frequent, history, by_group)


def _bits(*flags: Bools) -> Ints:
    return reduce(or_, (flag.view(np.uint8) * np.uint8(1 << n) for n, flag in enumerate(flags)))
