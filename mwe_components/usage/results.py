"""From fitted expressions to the tables that users get."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..corpus.dates.periods import Periods
from .expression import FittedExpression
from .verdict.emergence import EMERGED, INSUFFICIENT, STABLE, VERDICTS, q_values
from .verdict.trend import frequency_trend

_Z = 1.96
_TEXT = ["usage", "onset", "onset_low", "onset_high", "trend", "established"]


def verdict_table(
    expressions: Sequence[FittedExpression],
    periods: Periods,
    words: Floats | None,
    tests: int,
    rate: float,
) -> pd.DataFrame:
    """Give the verdicts that hold at a false discovery rate, strongest emergence first.

    Formulaic changes follow the others with the same verdict.

    `words` is the size of each period, if frequencies mean anything in this corpus.
    """
    p_values = np.array([fitted.change.p_value for fitted in expressions])
    rows = []
    for fitted, q_value in zip(expressions, q_values(p_values, tests), strict=True):
        change, totals = fitted.change, fitted.totals.reindex(range(periods.count), fill_value=0)
        tested = change.verdict != INSUFFICIENT
        usage = change.usage if q_value <= rate else None
        verdict = change.verdict if usage is not None else STABLE if tested else INSUFFICIENT
        ticks = change.onset if verdict == EMERGED else None
        low, onset, high = [None] * 3 if ticks is None else map(periods.date_of, ticks)
        trend, established = None, None
        if words is not None:
            counts, documents = totals.to_numpy(float).T
            trend, established = frequency_trend(counts, documents, words)
        rows.append(
            {
                "expression": fitted.expression,
                "occurrences": totals["count"].sum(),
                "documents": totals["documents"].sum(),
                "verdict": verdict,
                "usage": None if usage is None else fitted.classifier.usages[usage],
                "onset": onset,
                "onset_low": low,
                "onset_high": high,
                "change": fitted.degree,
                "p_value": change.p_value if tested else np.nan,
                "q_value": q_value if tested else np.nan,
                "formulaic": fitted.formulaic,
                "trend": trend,
                "established": None if established is None else periods.names[established],
            }
        )
    table = pd.DataFrame(rows).astype(dict.fromkeys(_TEXT, "string"))
    order = np.lexsort((-table["change"], table["formulaic"], table["verdict"].map(VERDICTS.index)))
    return table.iloc[order].reset_index(drop=True)


def timeline_table(
    expressions: Sequence[FittedExpression],
    periods: Periods,
    words: Floats | None,
    labelled: Mapping[tuple[str, int, str], int],
) -> pd.DataFrame:
    """Give each usage's count and share in each attested period, with Wilson's 95% interval.

    An expression that was not labelled gets its counts from its shares.
    """
    tables, names = [], np.array(periods.names)
    counted = {expression for expression, _, _ in labelled}
    for fitted in expressions:
        usages, attested = fitted.classifier.usages, fitted.totals.index.to_numpy()
        shares, sizes = fitted.shares, fitted.sizes[:, None]
        if fitted.expression in counted:
            counts = np.array(
                [[labelled.get((fitted.expression, t, u), 0) for u in usages] for t in attested]
            )
        else:
            running = np.cumsum(shares, axis=1) * fitted.totals[["count"]].to_numpy()
            counts = np.diff(running.round().astype(np.int64), axis=1, prepend=0)
        centre = (shares * sizes + _Z**2 / 2) / (sizes + _Z**2)
        reach = _Z * np.sqrt(np.abs(shares * (1 - shares)) * sizes + _Z**2 / 4) / (sizes + _Z**2)
        low = np.clip(centre - reach, 0, shares) if len(usages) > 1 else shares
        rates = counts * np.nan if words is None else counts * 1e6 / words[attested, None]
        columns = {
            "expression": np.full(counts.size, fitted.expression, object),
            "period": np.repeat(names[attested], len(usages)),
            "usage": np.tile(np.array(usages, object), len(attested)),
            "count": counts.ravel(),
            "share": shares.ravel(),
            "share_low": low.ravel(),
            "share_high": np.clip(centre + reach, shares, 1).ravel(),
            "per_million": rates.ravel(),
        }
        tables.append(columns)
    return pd.DataFrame({name: np.concatenate([t[name] for t in tables]) for name in tables[0]})


def usage_table(expressions: Sequence[FittedExpression], timeline: pd.DataFrame) -> pd.DataFrame:
    """Give each usage's count and keywords. `number` identifies a usage that is renamed."""
    counts = timeline.groupby(["expression", "usage"])["count"].sum().to_dict()
    rows = [
        (fitted.expression, usage, number, counts[fitted.expression, usage], words)
        for fitted in expressions
        for number, (usage, words) in enumerate(
            zip(fitted.classifier.usages, fitted.keywords, strict=True), 1
        )
    ]
    return pd.DataFrame(rows, columns=["expression", "usage", "number", "count", "words"])
