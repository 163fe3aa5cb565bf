"""The verdicts in plain sentences, for the page, the terminal and notebooks alike."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..frequency.trends import DIPPED, FALLING, NEW, PASSING, PEAKED, RISING, TRENDS, VANISHED
from ..matching.spelling import fold
from ..usage.verdict.criteria import ALIKE, DIFFER, FADED, INSUFFICIENT
from .summaries import Summary
from .text import counted

_GROUPS = {
    DIFFER: "The groups use it differently.",
    ALIKE: "The groups use it alike.",
    INSUFFICIENT: "The evidence is not enough to compare the groups.",
}
_TRENDS = {
    NEW: "The expression itself is new",
    RISING: "The expression itself has become more frequent",
    FALLING: "The expression itself has become rarer",
    VANISHED: "The expression itself has gone out of use",
    PASSING: "The expression itself came and went",
    PEAKED: "The expression itself became more frequent, and then rarer",
    DIPPED: "The expression itself became rarer, and then more frequent",
}


def overview(summaries: Sequence[Summary], record: Mapping[str, Any]) -> str:
    """Count the verdicts. After a scan that found no change, say what was tried and what to do."""
    counts = Counter(summary.verdict["verdict"] for summary in summaries)
    among = f" of {record['screened']:,} screened" if record["screened"] else ""
    listed = ", ".join(f"{count:,} {verdict}" for verdict, count in counts.items())
    said = f"Traced {counted(len(summaries), 'expression')}{among}: {listed}."
    if by := record["settings"].get("by"):
        said = said if record["periods"]["dated"] else said.partition(":")[0] + ", without dates."
        groups = Counter(summary.verdict["groups"] for summary in summaries)
        said += f" By {by}: {', '.join(f'{n:,} {verdict}' for verdict, n in groups.items())}."
    if not record["screened"] or any(summary.is_flagged for summary in summaries):
        return said
    known = f", {record['listed']:,} of them from the lexicon" if record.get("listed") else ""
    return (
        f"{said} The scan found no change of usage among the frequent lexical units{known}. "
        "Since it tests so many, it needs more evidence than a test of named expressions. "
        f"The nearest to a change: {', '.join(summary.title for summary in summaries[:5])}. "
        "Name those that you suspect with --target, or give a list to scan with --lexicon. "
        "Changes of frequency are in the trends of mwe discover."
    )


def trend_count(trends: pd.DataFrame, tested: int) -> str:
    """Count the trends of each kind."""
    counts = trends["trend"].value_counts()
    listed = ", ".join(f"{counts[name]:,} {name}" for name in TRENDS if name in counts)
    return f"Among {counted(tested, 'frequent candidate')}, the trends are: {listed or 'none'}."


def headline(summary: Summary) -> str:
    """Say what happened, and since when."""
    row = summary.verdict
    if not summary.periods.dated:
        return _GROUPS[row["groups"]]
    if summary.changed is None:
        if row["verdict"] == INSUFFICIENT:
            return "The evidence is not enough to judge."
        return "No change of usage was found."
    name = "" if row["usage"].isdecimal() else f", {summary.label(summary.changed)},"
    if summary.onset is None:
        what = (
            f"An old usage{name} faded"
            if row["verdict"] == FADED
            else f"An existing usage{name} gained ground"
        )
        if "share_before" not in row:  # results of 0.1
            return f"{what}."
        return f"{what}, from {_percent(row['share_before'])} to {_percent(row['share_after'])}."
    low, high = row["onset_low"], row["onset_high"]
    span = f" (plausibly {low} to {high})" * (low != high)
    when = f"{'on' if summary.periods.unit == 'D' else 'in'} {row['onset']}"
    return f"A new usage{name} appears {when}{span}."


def certainty(summary: Summary) -> str:
    """Say how sure a change is."""
    if not summary.is_flagged:
        return ""
    q = summary.verdict["q_value"]
    grades = [(0.001, "Very strong"), (0.01, "Strong"), (0.05, "Moderate"), (np.inf, "Weak")]
    grade = next(name for bound, name in grades if q < bound)
    return f"{grade} evidence of change (q {'< 0.001' if q < 0.001 else f'= {q:.2g}'})."


def remarks(summary: Summary) -> list[str]:
    """Give the reason, the usage's keywords and the expression's own frequency, with any caveat."""
    row, usage, said = summary.verdict, summary.changed, []
    if "reason" in row and summary.periods.dated:
        said.append(row["reason"])
    if summary.groups_differ:
        said.append(row["groups_reason"])
    if usage is not None and (words := summary.words(usage)[:4]):
        quoted = ", ".join(f"“{word}”" for word in words)
        said.append(f"{_capital(summary.label(usage))} goes with {quoted}.")
    if "construction" in row:
        old, new = row["construction"].split(" to ")
        said.append(f"It went from a {old} to a {new}.")
    if _solid(summary.title) != _solid(summary.expression):
        said.append(f"The counts are of “{summary.expression}”, with or without the longer phrase.")
    if "idiomatic" in row:
        said.append(f"It looks {row['idiomatic']} idiomatic than the older usage.")
    if row.get("trend") in _TRENDS:
        established = f", established from {row['established']}" if "established" in row else ""
        said.append(f"{_TRENDS[row['trend']]}{established}.")
    if row.get("formulaic") and summary.is_flagged and "form" not in row:
        said.append("One word goes with much of one usage, so it may be a longer phrase or title.")
    if "fragments" in row:
        said.append(f"The same change shows in: {row['fragments']}.")
    return said


def _solid(text: str) -> str:
    return re.sub("[ -]", "", fold(text))


def _percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.01 else f"{share:.0%}"


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
