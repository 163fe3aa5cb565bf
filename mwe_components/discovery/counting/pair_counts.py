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
from ...matching.patterns import Pattern
from ...matching.spelling import fold
from ...parallel.workers import Workers
from ...settings import DiscoverySettings
from ..association import Contingency
from ..evidence import fixedness
from .counts import Counts, FormPairs, LemmaPairs
from .streams import StreamFile, Streams
from .survey import ShardSurvey, Survey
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
        totals: list[Any] = [0] * 5
        surveys = []
        for survey, profiles in workers.map(partial(_survey, wanted, tally), parts):
            totals = [total + each for total, each in zip(totals, profiles, strict=True)]
            surveys.append(survey)
        first, second = np.divmod(tally.keys, size)
        own, usual, forms = totals[:2], totals[2:4], totals[4]
        fixed = np.maximum(fixedness(own[0], usual[0], first), fixedness(own[1], usual[1], second))
        lemmas = usual[0].argmax(axis=0).astype(np.int64), usual[1].argmax(axis=0)
        yield Counts(
            name,
            np.column_stack([first, second]),
            Contingency.of_cells(table, first, second),
            Survey.of(surveys, tally.counts, streams),
            LemmaPairs(streams.vocabulary, table, first, second, fixed),
            FormPairs(forms, lemmas),
        )


def _transitive(streams: Streams, settings: DiscoverySettings) -> Bools:
    """Tell which lemmas are transitive verbs. With no list and no morphology, all count."""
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
        """Return a shard's arrays, and its pairs' lemmas (2 × n), positions (2 × n) and weights."""
        saved = part.load()
        lemmas = part.numbers[saved["parts"]].astype(np.int64)
        kept = (saved["labels"] == part.patterns.index(self.pattern)) & self.allowed[lemmas[0]]
        members = saved["members"][kept].T
        documents = np.searchsorted(saved["bounds"], members[0], side="right") - 1
        return saved, lemmas[:, kept], members, saved["weights"][documents]


def _tally(wanted: _Wanted, part: StreamFile) -> SavedTally:
    _, (first, second), _, weights = wanted.read(part)
    tally = Tally.of(first * len(wanted.allowed) + second, weights)
    return tally.save(part.stem.with_suffix(".tally"))


def _survey(
    wanted: _Wanted, frequent: Tally, part: StreamFile
) -> tuple[ShardSurvey, list[csr_array]]:
    """Also count the candidates' forms and the lemmas' forms in each slot, and pairs of forms."""
    saved, lemmas, members, weights = wanted.read(part)
    size, forms = len(wanted.allowed), saved["words"][members]
    rows = pd.Index(frequent.keys).get_indexer(lemmas[0] * size + lemmas[1])
    found = rows >= 0
    survey = ShardSurvey.of(part, saved, rows[found], list(members[:, found]), frequent.counts)
    return survey, [
        *(cross_count(rows, slot, weights, (len(frequent), size)) for slot in forms),
        *(cross_count(lemmas[slot], forms[slot], weights, (size, size)) for slot in (0, 1)),
        cross_count(forms[0], forms[1], weights, (size, size)),
    ]
