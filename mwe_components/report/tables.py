"""The page's data for the candidates, the trends and the key expressions."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..discovery.top_candidates import is_entry, top_candidates
from ..matching.patterns import NGRAM
from . import meanings
from .lines import line_rows
from .summaries import filled_rows
from .text import count_fitting, shortened

MOST_CANDIDATES, _MOST_TRENDS, _MOST_KEYS = 10_000, 3_000, 3_000
_EXAMPLE_BYTES, _EXAMPLE_LINES = 2_000_000, 6_000
_MEASURES = ("score", "npmi", "log_likelihood", "m_z", "compositionality")
_LEAST_REASON, _MOST_REASONS = 0.15, 6  # points of the score, and how many are given
_LONGEST_CELL = 200
_KEY = ["expression", "pattern"]


def page_tables(
    tables: Mapping[str, pd.DataFrame], record: Mapping[str, Any], notes: list[str]
) -> dict[str, Any]:
    """Describe discovery's tables. Add to `notes` what had to be shortened."""
    shown = {"candidate": _candidates(tables, record, notes)}
    if "trends" in tables:
        best = _noted(tables["trends"].head(_MOST_TRENDS), tables["trends"], "trends", notes)
        columns = ["trend", "first", "established", "log_ratio", "documents", "listed", "replaces"]
        shown["trend"] = _table(best.assign(rank=range(1, len(best) + 1)), columns)
    if "keyness" in tables:
        keys = tables["keyness"].sort_values("complete", ascending=False, kind="stable")
        keys = keys.assign(rank=keys.groupby("group").cumcount() + 1)
        best = _noted(
            keys.sort_values("rank", kind="stable").head(_MOST_KEYS), keys, "keyness", notes
        )
        columns = ["group", "count", "documents", "per_million", "log_ratio", "log_likelihood"]
        shown["keyword"] = _table(best, [*columns, "listed", "complete"], meanings.KEY_COLUMNS)
    return shown


def _noted(best: pd.DataFrame, whole: pd.DataFrame, name: str, notes: list[str]) -> pd.DataFrame:
    if len(best) < len(whole):
        notes.append(f"This page lists {len(best):,} of the {len(whole):,} rows of {name}.csv.")
    return best


def _candidates(
    tables: Mapping[str, pd.DataFrame], record: Mapping[str, Any], notes: list[str]
) -> dict[str, Any]:
    candidates, examples = tables["candidates"], tables["examples"]
    best = top_candidates(candidates, MOST_CANDIDATES // max(candidates["pattern"].nunique(), 1))
    if len(best) < is_entry(candidates).sum():
        notes.append(
            f"This page lists {len(best):,} of {len(candidates):,} candidates: the best of each "
            "pattern. candidates.csv has them all."
        )
    numbers = dict.fromkeys(["count", "documents", record["settings"]["rank_by"], *_MEASURES])
    table = _table(best, [*numbers, "listed", "rivals"])

    placed = best[_KEY].reset_index(drop=True)
    rows = _places(examples, placed)
    examples, rows = examples[rows >= 0], rows[rows >= 0]
    kept = examples.groupby(rows).cumcount() < max(_EXAMPLE_LINES // max(len({*rows}), 1), 1)
    lines = line_rows(examples[kept], record.get("field_columns", []), None)
    lines_of: dict[int, list[Any]] = {}
    for row, line in zip(
        rows[kept].tolist(), lines[: count_fitting(lines, _EXAMPLE_BYTES)], strict=False
    ):
        lines_of.setdefault(row, []).append(line)
    if len(lines_of) < len(best):
        notes.append(
            f"The best {len(lines_of):,} candidates have example lines. "
            "The command mwe concordance finds those of any other."
        )
    variants = best.get("variants", pd.Series([], dtype="str")).reset_index(drop=True).dropna()
    return table | {
        "lines": lines_of,
        "variants": variants[variants != ""].str[:_LONGEST_CELL].to_dict(),
        "reasons": _reasons(tables["reasons"], placed) if "reasons" in tables else {},
    }


def _places(table: pd.DataFrame, placed: pd.DataFrame) -> np.ndarray:
    """Find the row on the page that each of a table's rows is about, or give −1."""
    keys = zip(placed["expression"].tolist(), placed["pattern"].tolist(), strict=True)
    places = {key: place for place, key in enumerate(keys)}
    return np.array([places.get((a, b), -1) for a, b in table[_KEY].to_numpy().tolist()], int)


def _reasons(reasons: pd.DataFrame, placed: pd.DataFrame) -> dict[int, list[Any]]:
    """List the largest parts of each score, by their places in `meanings.REASONS`."""
    points = reasons.reindex(columns=list(meanings.REASONS)).to_numpy(float).round(1)
    largest = np.argsort(-abs(points), axis=1, kind="stable")[:, :_MOST_REASONS].tolist()
    rows = zip(_places(reasons, placed).tolist(), points.tolist(), largest, strict=True)
    return {
        row: [[term, own[term]] for term in terms if abs(own[term]) >= _LEAST_REASON]
        for row, own, terms in rows
        if row >= 0
    }


def _table(
    table: pd.DataFrame, columns: Sequence[str], explained: Mapping[str, str] = meanings.COLUMNS
) -> dict[str, Any]:
    """Give the columns that have values, with the expressions as they are written."""
    columns = ["rank", "expression", *["pattern"] * (table["pattern"].nunique() > 1), *columns]
    shown = table.assign(expression=table["form"]).reindex(columns=columns)
    shown = shown.round(2).replace([np.inf, -np.inf], np.nan)
    for name in {"listed", "complete"}.intersection(columns, table):
        shown[name] = table[name].map({True: "yes", False: "no"}, na_action="ignore")
    rows = filled_rows(shown)
    names = [name for name in columns if not rows or any(name in row for row in rows)]
    pairs = table[_KEY].to_numpy().tolist()
    return {
        "columns": names,
        "meanings": [explained.get(name, meanings.OTHER_MEASURE) for name in names],
        "rows": [[_short(row.get(name)) for name in names] for row in rows],
        "targets": [name if kind == NGRAM else f"{kind}: {name}" for name, kind in pairs],
    }


def _short(cell: Any) -> Any:
    return shortened(cell, _LONGEST_CELL) if isinstance(cell, str) else cell
