"""What the page's script draws, kept small enough to open at once."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..discovery.top_candidates import is_entry, top_candidates
from .findings import certainty, headline, remarks
from .lines import choose_lines
from .summaries import Summary, filled_rows
from .text import shortened

MOST_CANDIDATES, _MOST_TRENDS = 10_000, 3_000
_SUMMARY_BYTES, _EXAMPLE_BYTES = 9_000_000, 2_000_000
_SUMMARY_LINES, _EXAMPLE_LINES = 16_000, 6_000
_LINES_PER_LIST = 5
_LONGEST = 240  # characters in each part of a line
_MEASURES = ("score", "npmi", "log_likelihood", "m_z", "compositionality")


def to_json(value: Any) -> str:
    """Write compact JSON that cannot end the script element around it."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return text.replace("<", "\\u003c")


def summary_entries(
    summaries: Sequence[Summary], occurrences: pd.DataFrame, notes: list[str]
) -> list[dict[str, Any]]:
    """Describe each summary, as far as there is room. Add to `notes` what had to be shortened."""
    labelled = set(occurrences["expression"].unique())
    lists = 2 * sum(len(summary.usages) for summary in summaries if summary.expression in labelled)
    most = int(np.clip(_SUMMARY_LINES // max(lists, 1), 1, _LINES_PER_LIST))
    chosen = choose_lines(occurrences, summaries, most)
    places = [place for pair in chosen.values() for each in pair for place in each]
    lines = dict(zip(places, _lines(occurrences.iloc[places]), strict=True))
    if len(places) < len(occurrences):
        notes.append(
            f"This page shows up to {2 * most} lines for each usage, {len(places):,} in all. "
            f"occurrences.csv has all {len(occurrences):,}."
        )
    entries = [_entry(summary) for summary in summaries]
    for summary, entry in zip(summaries, entries, strict=True):
        for usage, shown in zip(summary.usages, entry["usages"], strict=True):
            pair = chosen.get((summary.expression, usage["usage"]), ((), ()))
            shown["earliest"], shown["typical"] = ([lines[n] for n in each] for each in pair)
    fitting = _fitting(entries, _SUMMARY_BYTES)
    if fitting < len(entries):
        notes.append(
            f"This page has the first {fitting:,} of {len(entries):,} traced expressions. "
            "verdicts.csv has them all."
        )
    return entries[:fitting]


def candidate_table(
    tables: Mapping[str, pd.DataFrame], rank_by: str, notes: list[str]
) -> dict[str, Any]:
    """List each pattern's best candidates. Add to `notes` what had to be shortened."""
    candidates, examples = tables["candidates"], tables["examples"]
    share = MOST_CANDIDATES // max(candidates["pattern"].nunique(), 1)
    best = top_candidates(candidates, share)
    if len(best) < is_entry(candidates).sum():
        notes.append(
            f"This page lists {len(best):,} of {len(candidates):,} candidates: the best of each "
            "pattern. candidates.csv has them all."
        )
    numbers = dict.fromkeys(["count", "documents", rank_by, *_MEASURES])
    measures = [name for name in numbers if name in best and best[name].notna().any()]
    table = _table(best, ["rank", "expression", "pattern", *measures, "listed", "rivals"])

    placed = best[["expression", "pattern"]].assign(row=range(len(best)))
    examples = placed.merge(examples) if len(placed) else examples.assign(row=0)
    each = max(_EXAMPLE_LINES // max(examples["row"].nunique(), 1), 1)
    kept = examples.groupby("row").head(each)
    lines = _lines(kept)
    lines = lines[: _fitting(lines, _EXAMPLE_BYTES)]
    lines_of: dict[int, list[Any]] = {}
    for row, line in zip(kept["row"].tolist(), lines, strict=False):
        lines_of.setdefault(row, []).append(line)
    if len(lines_of) < len(best):
        notes.append(
            f"The best {len(lines_of):,} candidates have example lines. "
            "The command mwe concordance finds those of any other."
        )
    variants = best.get("variants", pd.Series([], dtype="str")).reset_index(drop=True).dropna()
    return table | {"lines": lines_of, "variants": variants[variants != ""].to_dict()}


def trend_table(trends: pd.DataFrame, notes: list[str]) -> dict[str, Any]:
    """List the most notable trends. Add to `notes` what had to be shortened."""
    best = trends.head(_MOST_TRENDS)
    if len(best) < len(trends):
        notes.append(
            f"This page lists the first {len(best):,} of {len(trends):,} trends. "
            "trends.csv has them all."
        )
    columns = ["rank", "expression", "trend", "first", "established", "log_ratio", "documents"]
    columns += ["pattern"] * (best["pattern"].nunique() > 1)
    return _table(best.assign(rank=range(1, len(best) + 1)), [*columns, "listed", "replaces"]) | {
        "lines": {}
    }


def _table(table: pd.DataFrame, columns: Sequence[str]) -> dict[str, Any]:
    """Give the columns that have values, with the expressions as they are written."""
    shown = table.assign(expression=table["form"]).reindex(columns=columns)
    shown = shown.round(2).replace([np.inf, -np.inf], np.nan)
    if "listed" in table:
        shown["listed"] = table["listed"].map({True: "yes", False: "no"}, na_action="ignore")
    rows = filled_rows(shown)
    names = [name for name in columns if not rows or any(name in row for row in rows)]
    return {"columns": names, "rows": [[row.get(name) for name in names] for row in rows]}


def _entry(summary: Summary) -> dict[str, Any]:
    unit, frequencies = summary.frequency
    usages = [
        {
            "label": summary.label(number),
            "count": int(usage["count"]),
            "words": summary.words(number),
            "counts": summary.counts[number].round().astype(int).tolist(),
            "frequency": [float(f"{value:.3g}") for value in frequencies[number].tolist()],
            **{
                name: (100 * getattr(summary, name)[number]).round().astype(int).tolist()
                for name in ("shares", "low", "high")
            },
        }
        for number, usage in enumerate(summary.usages)
    ]
    return {
        **{
            name: summary.verdict[name]
            for name in ("expression", "verdict", "occurrences", "documents")
        },
        "title": summary.title,
        "headline": headline(summary),
        "certainty": re.sub(" ([<=]) ", "\u00a0\\1\u00a0", certainty(summary)),  # on one line
        "remarks": remarks(summary),
        "changed": summary.changed,
        "onset": summary.onset,
        "onsetDate": summary.verdict.get("onset"),
        "attested": summary.attested.tolist(),
        "unit": unit,
        "usages": usages,
    }


def _lines(table: pd.DataFrame) -> list[list[str]]:
    names = ("date", "id", "left", "match", "right")
    columns = [table[name].astype("string").fillna("").tolist() for name in names]
    columns[2] = [shortened(text[::-1], _LONGEST)[::-1] for text in columns[2]]
    return [[shortened(cell, _LONGEST) for cell in row] for row in zip(*columns, strict=True)]


def _fitting(items: Sequence[Any], room: int) -> int:
    """Count the first items that fit in so many bytes."""
    sizes = np.cumsum([len(to_json(item).encode(errors="replace")) for item in items])
    return int((sizes <= room).sum())
