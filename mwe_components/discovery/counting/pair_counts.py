"""Counting typed pairs, with marginals from each pattern's own table."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...arrays import Bools, Ints
from ...arrays.arrow import among
from ...arrays.sparse import cross_count
from ...matching.lexicon import fold
from ...matching.patterns import Pattern
from ...parallel.workers import Workers
from ...settings import DiscoverySettings
from ..association import Contingency
from ..evidence import fixedness
from .counts import Counts, LemmaPairs
from .streams import StreamFile, Streams, flags_of, neighbours_of
from .tally import SavedTally, Tally, add_up


def count_pairs(
    streams: Streams, known: Mapping[str, Pattern], settings: DiscoverySettings, workers: Workers
) -> Iterator[Counts]:
    """Yield the frequent pairs of each pattern that occurs. The marginals include the rare ones."""
    size = len(streams.vocabulary)
    for name in sorted({name for part in streams.parts for name in part.patterns}):
        restricted = name in known and known[name].transitive
        wanted = _Wanted(
            name, _transitive(streams, settings) if restricted else np.ones(size, bool)
        )
        parts = [part for part in streams.parts if name in part.patterns]
        tallies = list(workers.map(partial(_tally, wanted), parts, f"Counting {name}"))
        tally, table = add_up(tallies, settings.min_count, workers, size)
        if not table.nnz:
            continue
        totals: list[Any] = [0] * 6
        for profiles in workers.map(partial(_profiles, wanted, tally.keys), parts):
            totals = [total + each for total, each in zip(totals, profiles, strict=True)]
        first, second = np.divmod(tally.keys, size)
        fixed = np.maximum(
            fixedness(totals[0], totals[2], first), fixedness(totals[1], totals[3], second)
        )
        yield Counts(
            name,
            np.column_stack([first, second]),
            tally.sums,
            Contingency.of_cells(table, first, second),
            totals[4:],
            LemmaPairs(streams.vocabulary, table, first, second, fixed),
        )


def _transitive(streams: Streams, settings: DiscoverySettings) -> Bools:
    """Tell which lemmas are transitive verbs. Where nothing shows it, any may be."""
    listed = among(streams.vocabulary, map(fold, settings.transitive_verbs))
    definite = streams.total("definite")
    if not definite.any():
        return listed if settings.transitive_verbs else np.ones_like(listed)
    return listed | (definite / np.maximum(streams.total("verb"), 1) >= settings.min_definite_share)


@dataclass(frozen=True, eq=False)
class _Wanted:
    """A pattern, and which words may be its first."""

    pattern: str
    allowed: Bools

    def read(self, part: StreamFile) -> tuple[dict[str, Any], Ints, Ints, Ints]:
        """Return a shard's arrays, and its pairs' lemmas (2 × n), positions (2 × n), documents."""
        saved = part.load()
        lemmas = part.numbers[saved["parts"]].astype(np.int64)
        kept = (saved["labels"] == part.patterns.index(self.pattern)) & self.allowed[lemmas[0]]
        members = saved["members"][kept].T
        documents = np.searchsorted(saved["bounds"], members[0], side="right") - 1
        return saved, lemmas[:, kept], members, documents


def _tally(wanted: _Wanted, part: StreamFile) -> SavedTally:
    saved, (first, second), members, documents = wanted.read(part)
    start, end = np.sort(members, axis=0)
    flags = flags_of(saved, start, end) | {"adjacent": end - start <= 1}
    tally = Tally.of(first * len(wanted.allowed) + second, documents, saved["weights"], flags)
    return tally.save(part.stem.with_suffix(".tally"))


def _profiles(wanted: _Wanted, frequent: Ints, part: StreamFile) -> list[csr_array]:
    """Count, in each slot, the candidates' forms and the lemmas' forms; then the neighbours."""
    saved, lemmas, members, documents = wanted.read(part)
    size, weights, forms = len(wanted.allowed), saved["weights"][documents], saved["words"][members]
    rows = pd.Index(frequent).get_indexer(lemmas[0] * size + lemmas[1])
    start, end = np.sort(members, axis=0)
    sides = neighbours_of(saved, start, end, size)
    return [
        *(cross_count(rows, slot, weights, (len(frequent), size)) for slot in forms),
        *(cross_count(lemmas[slot], forms[slot], weights, (size, size)) for slot in (0, 1)),
        *(cross_count(rows, side, weights, (len(frequent), size + 1)) for side in sides),
    ]
