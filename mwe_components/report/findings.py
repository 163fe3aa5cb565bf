"""The verdicts in plain sentences, for the page, the terminal and notebooks alike."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..usage.verdict.emergence import INSUFFICIENT
from ..usage.verdict.trend import DIPPED, FALLING, NEW, PEAKED, RISING
from .summaries import Summary
from .text import counted

_TRENDS = {
    NEW: "The expression itself is new",
    RISING: "The expression itself has become more frequent",
    FALLING: "The expression itself has become rarer",
    PEAKED: "The expression itself became more frequent, and then rarer",
    DIPPED: "The expression itself became rarer, and then more frequent",
}


def overview(summaries: Sequence[Summary], screened: int) -> str:
    """Count the verdicts."""
    counts = Counter(summary.verdict["verdict"] for summary in summaries)
    among = f" of {screened:,} screened" if screened else ""
    listed = ", ".join(f"{count:,} {verdict}" for verdict, count in counts.items())
    return f"Traced {counted(len(summaries), 'expression')}{among}: {listed}."


def headline(summary: Summary) -> str:
    """Say what happened, and since when."""
    row = summary.verdict
    if summary.changed is None:
        if row["verdict"] == INSUFFICIENT:
            return "There are too few occurrences, early or late, to judge."
        return "No change of usage was found."
    name = "" if row["usage"].isdecimal() else f", {summary.label(summary.changed)},"
    if summary.onset is None:
        return f"An existing usage{name} gained ground{_rise(summary, summary.changed)}."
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
    """Describe the usage that changed and the expression's own frequency, with any caveat."""
    row, usage, said = summary.verdict, summary.changed, []
    if usage is not None and (words := summary.words(usage)[:4]):
        said.append(f"It goes with {', '.join(f'“{word}”' for word in words)}.")
    if usage is not None and summary.onset:
        since = summary.attested >= int(summary.onset[1])
        if total := summary.counts[:, since].sum():
            start = summary.periods.names[int(summary.onset[1])]
            share = summary.counts[usage, since].sum() / total
            said.append(f"It makes up {share:.0%} of the occurrences from {start} on.")
        if "idiomatic" in row:
            said.append(f"It looks {row['idiomatic']} idiomatic than the older usage.")
    if row.get("trend") in _TRENDS:
        established = f", established from {row['established']}" if "established" in row else ""
        said.append(f"{_TRENDS[row['trend']]}{established}.")
    if row.get("formulaic") and summary.is_flagged:
        said.append("One word goes with much of one usage, so it may be a longer phrase or title.")
    if "fragments" in row:
        said.append(f"The same change shows in: {row['fragments']}.")
    return said


def _rise(summary: Summary, usage: int) -> str:
    """Compare a usage's share on the two sides of the period that divides them best."""
    own, totals = summary.counts[usage], summary.counts.sum(axis=0)
    if len(totals) < 2:
        return ""
    hits, sizes = own.cumsum()[:-1], totals.cumsum()[:-1]
    rest = totals.sum() - sizes
    before, after = hits / np.maximum(sizes, 1), (own.sum() - hits) / np.maximum(rest, 1)
    cut = int(((after - before) * np.sqrt(sizes * rest)).argmax())
    date = summary.periods.names[summary.attested[cut + 1]]
    return f", from {before[cut]:.0%} of the occurrences before {date} to {after[cut]:.0%} since"
