"""The ranked table of candidates."""

import logging
from collections.abc import MutableMapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..corpus.store.corpus import Corpus
from ..diagnostics.candidates import compositionality
from ..diagnostics.noun_classes import NounClasses
from ..diagnostics.passages import Space
from ..errors import MweError
from ..parallel.workers import Workers
from ..semantics.vectors import WordVectors
from ..settings import DiscoverySettings
from .association import MEASURES
from .counting.disk_columns import DiskColumns
from .keyness import key_rows, keyness_table
from .measures import SHARES, SUMS, Measured, Resources, measure
from .plan import Plan
from .score import score_parts
from .thesaurus.rivals import Coverage
from .trends.table import TrendTable

logger = logging.getLogger(__name__)

# Columns that describe a candidate, and in which more is not better.
DESCRIPTIONS = ("dispersion", "fragment", "adjacent", *SHARES, "debris", "foreign")
SCORES = ("score", *SUMS, *MEASURES, "m_b", "m_s", "m_z", "m_ze", "fixedness", *DESCRIPTIONS)
# Each diagnostic, and the sign that makes more of it more idiomatic.
DIAGNOSTICS = {"compositionality": -1, "semantic_incongruence": 1}
_HUGE = 4_000_000  # candidates, which take over a gigabyte
EXPLAINED = 10_000  # candidates of each pattern
_TEXT = ("expression", "pattern", "form", "rivals", "variants", "variant_of")
_COLUMNS = ("expression", "pattern", "length", *SCORES, "rivals")
_COLUMNS += ("form", "listed", "variants", "variant_of")


def check_order(column: str, diagnostics: bool) -> None:
    """Refuse an unknown `rank_by` before any work is done."""
    if column in DIAGNOSTICS and not diagnostics:
        raise MweError(f"Ranking by {column} needs --diagnostics.")
    if column not in (*SCORES, *DIAGNOSTICS):
        known = ", ".join([*SCORES, *DIAGNOSTICS])
        raise MweError(f"Candidates cannot be ranked by {column!r}. Choose from {known}.")


def rank(
    corpus: Corpus,
    plan: Plan,
    resources: Resources,
    settings: DiscoverySettings,
    workers: Workers,
    vectors: WordVectors | None = None,
    by: str | None = None,
) -> tuple[dict[str, pd.DataFrame], dict[str, Any]]:
    """Return the tables of candidates, trends, keyness and reasons, and notes for the run's record.

    With vectors, the candidates also have the diagnostics. Trends need two dates or more.
    """
    if vectors is not None:
        resources = replace(resources, classes=NounClasses(vectors, corpus.lang))
    thesaurus, dated = resources.thesaurus, settings.trends and len(corpus.words_by_date) > 1
    trends = TrendTable(thesaurus)
    lists: list[MutableMapping[str, Any]] = []
    patterns, keys, reasons, coverage = [], [], [], Coverage()
    with TemporaryDirectory(prefix="mwe-") as scratch:
        for each in measure(corpus, plan, resources, settings, workers, over_time=dated, by=by):
            if corpus.is_large:
                each = replace(
                    each, columns=DiskColumns(Path(scratch, str(len(lists))), each.columns)
                )
                corpus.free_memory(workers)
            lists.append(each.columns)
            if each.trending is not None:
                trends.add(each, each.trending)
            reasons.append(_reasons(each))
            if by is not None:
                keys.append(key_rows(each))
            patterns.append(each.counts.pattern)
            coverage += each.coverage
            del each  # its tables are large, and the next count would start beside them
            corpus.free_memory(workers)
        tables = {"trends": trends.finish(), "keyness": keyness_table(keys)}
        tables["reasons"], tested = _best_reasons(reasons), trends.tested
        del trends, keys
        if vectors is not None and lists:
            values = compositionality(lists, corpus, plan.pairs, Space.of(vectors), workers)
            for columns, column in zip(lists, values, strict=True):
                columns["compositionality"] = column
        corpus.free_memory(workers)
        names = [*_COLUMNS, *(DIAGNOSTICS if vectors else ())]
        tables["candidates"] = _ordered(lists, names, settings.rank_by)
    corpus.free_memory(workers)
    for absent in sorted({*settings.patterns} - {*patterns}):
        logger.warning(f"The pattern {absent} does not occur in the corpus.")
    covered = None if thesaurus is None else coverage.record(thesaurus.name, corpus.lang)
    notes = {
        "patterns": list(dict.fromkeys(patterns)),
        "thesaurus": covered,
        "lexicon": resources.lexicon and resources.lexicon.name,
        "trends_tested": tested if dated else None,
    }
    return tables, notes | {"explained": True}


def workers_beside(candidates: pd.DataFrame, workers: Workers) -> Workers:
    """Choose the workers for a short step. Beside a huge table, there is no room for processes."""
    return Workers(jobs=1) if len(candidates) > _HUGE else workers


def _reasons(measured: Measured) -> pd.DataFrame:
    """Divide the scores of a list's best entries into their parts."""
    columns, entries = measured.columns, measured.entries
    scores = np.where(entries == np.arange(len(entries)), columns["score"], -np.inf)
    rows = np.flatnonzero(scores >= np.sort(scores)[-EXPLAINED:].min(initial=np.inf))
    names = {name: columns[name].take(rows).to_pandas() for name in ("expression", "pattern")}
    return pd.DataFrame({**names, "score": scores[rows], **score_parts(measured.terms, rows)})


def _best_reasons(parts: list[pd.DataFrame]) -> pd.DataFrame:
    table = pd.concat(parts or [pd.DataFrame(columns=["expression", "pattern", "score"])])
    table = table[table["score"] > -np.inf].sort_values("score", ascending=False, kind="stable")
    return table.groupby("pattern").head(EXPLAINED).round(2).reset_index(drop=True)


def _ordered(
    lists: Sequence[MutableMapping[str, Any]], names: Sequence[str], rank_by: str
) -> pd.DataFrame:
    """Join the columns of several lists, best first, with missing values last.

    The lists are emptied a column at a time, so that the table is never in memory twice.
    """
    sizes = [len(each["score"]) for each in lists]

    def joined(name: str) -> Any:
        given = [(each.get(name), size) for each, size in zip(lists, sizes, strict=True)]
        if name in _TEXT:
            kind = pa.large_string()
            texts = [pa.nulls(size, kind) if part is None else part for part, size in given]
            return pa.chunked_array(texts, kind).to_pandas().array
        if name == "listed":
            parts = [pa.nulls(size, pa.bool_()) if part is None else part for part, size in given]
            return pd.BooleanDtype().__from_arrow__(pa.chunked_array(parts, pa.bool_()))
        parts = [np.full(size, np.nan) if part is None else part for part, size in given]
        return np.concatenate(parts) if parts else np.empty(0)

    order = np.argsort(-joined("score"), kind="stable")
    if rank_by != "score":
        keys = -DIAGNOSTICS.get(rank_by, 1) * joined(rank_by)
        order = order[np.argsort(keys[order], kind="stable")]
    columns = {}
    # Text goes first, since it needs most memory.
    for name in sorted(names, key=lambda name: name not in _TEXT):
        columns[name] = joined(name).take(order)
        for each in lists:
            if name in each:
                del each[name]
    if len(order) and np.isnan(columns[rank_by][0]):
        logger.warning(f"No candidate has a value of {rank_by}, so score ranks them.")
    table = pd.DataFrame({name: columns[name] for name in names}, copy=False)
    table.insert(2, "rank", np.arange(1, len(order) + 1))
    return table
