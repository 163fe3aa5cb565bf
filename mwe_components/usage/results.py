"""From fitted expressions and their labelled lines to the tables that users get."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..corpus.dates.periods import Periods
from .context.models import Method
from .expression import FittedExpression
from .fit.sample import place_keys
from .verdict.change import wilson
from .verdict.course import Course, course_of
from .verdict.criteria import VERDICTS
from .verdict.splitting import is_change
from .verdict.trend import frequency_trend
from .verdict.verdicts import Lines, with_change, without_change

_Z = 1.96
_TEXT = ["usage", "onset", "onset_low", "onset_high", "trend", "established"]
_DATES = ["first", "last", "onset", "end"]


@dataclass(frozen=True, eq=False)
class Finding:
    """An expression with its q-value, its lines if labelled, and its usages' courses if changed."""

    fitted: FittedExpression
    q_value: float
    lines: Lines | None
    courses: Mapping[str, Course]


def findings_of(
    fits: Sequence[FittedExpression],
    q_values: Floats,
    occurrences: pd.DataFrame,
    method: Method,
    periods: Periods,
) -> list[Finding]:
    """Follow each usage of the expressions that changed through the lines that were tested."""
    dates, distinct = pd.factorize(occurrences["date"])
    ticks = periods.ticks(distinct.tolist())[dates]
    usages, counts = occurrences["usage"].to_numpy(object), occurrences["weight"].to_numpy(float)
    keys = place_keys(pd.util.hash_array(occurrences["id"].to_numpy(object)), occurrences["start"])
    places = occurrences.groupby("expression").indices
    findings = []
    for fitted, q_value in zip(fits, q_values.tolist(), strict=True):
        lines, courses = None, {}
        if (rows := places.get(fitted.expression)) is not None:
            rows = rows[np.argsort(ticks[rows], kind="stable")]
            lines = Lines(ticks[rows], usages[rows], counts[rows], periods)
            if is_change(fitted.change, q_value, method.settings):
                weights = fitted.tested.groupby(level=0).max().reindex(keys[rows]).to_numpy()
                tested = ~np.isnan(weights)
                for usage in fitted.classifier.usages:
                    own = lines.usages[tested] == usage
                    courses[usage] = course_of(lines.ticks[tested], weights[tested], own)
        findings.append(Finding(fitted, q_value, lines, courses))
    return findings


def verdict_table(
    findings: Sequence[Finding], method: Method, periods: Periods, words: Floats | None
) -> pd.DataFrame:
    """Give the verdicts, largest effect first. Formulaic changes follow the others of their kind.

    `words` is the size of each period, if frequencies mean anything in this corpus.
    """
    rows = []
    for finding in findings:
        fitted, change = finding.fitted, finding.fitted.change
        if finding.courses and finding.lines is not None:
            verdict = with_change(finding.lines, finding.courses)
        else:
            verdict = without_change(
                change, fitted.contexts_moved, method.settings, method.model.blind_spot
            )
        judged, totals = asdict(verdict), fitted.totals.reindex(range(periods.count), fill_value=0)
        del judged["size"]
        reason, trend, established = judged.pop("reason"), None, None
        if words is not None:
            counts, documents = totals.to_numpy(float).T
            trend, established = frequency_trend(counts, documents, words)
        rows.append(
            {
                "expression": fitted.expression,
                "occurrences": totals["count"].sum(),
                "documents": totals["documents"].sum(),
                **judged,
                "effect": change.effect,
                "change": fitted.graded_change,
                "p_value": change.p_value,
                "q_value": finding.q_value,
                "formulaic": fitted.formulaic,
                "trend": trend,
                "established": None if established is None else periods.names[established],
                "reason": reason,
            }
        )
    table = pd.DataFrame(rows).astype(dict.fromkeys(_TEXT, "string"))
    order = np.lexsort((-table["effect"], table["formulaic"], table["verdict"].map(VERDICTS.index)))
    return table.iloc[order].reset_index(drop=True)


def timeline_table(
    findings: Sequence[Finding], periods: Periods, words: Floats | None
) -> pd.DataFrame:
    """Give each usage's count and share in each attested period, with Wilson's 95% interval.

    An expression that was not labelled gets its counts from its shares.
    """
    tables, names = [], np.array(periods.names)
    for finding in findings:
        fitted, lines = finding.fitted, finding.lines
        usages, attested = fitted.classifier.usages, fitted.totals.index.to_numpy()
        shares, sizes = fitted.shares, fitted.sizes[:, None]
        if lines is not None:
            when = lines.ticks // periods.length
            totals = [np.bincount(when, lines.counts * (lines.usages == u)) for u in usages]
            counts = np.column_stack(totals)[attested].astype(np.int64)
        else:
            running = np.cumsum(shares, axis=1) * fitted.totals[["count"]].to_numpy()
            counts = np.diff(running.round().astype(np.int64), axis=1, prepend=0)
        low = np.clip(wilson(shares, sizes, -_Z), 0, shares) if len(usages) > 1 else shares
        rates = counts * np.nan if words is None else counts * 1e6 / words[attested, None]
        columns = {
            "expression": np.full(counts.size, fitted.expression, object),
            "period": np.repeat(names[attested], len(usages)),
            "usage": np.tile(np.array(usages, object), len(attested)),
            "count": counts.ravel(),
            "share": shares.ravel(),
            "share_low": low.ravel(),
            "share_high": np.clip(wilson(shares, sizes, _Z), shares, 1).ravel(),
            "per_million": rates.ravel(),
        }
        tables.append(columns)
    return pd.DataFrame({name: np.concatenate([t[name] for t in tables]) for name in tables[0]})


def usage_table(findings: Sequence[Finding], timeline: pd.DataFrame) -> pd.DataFrame:
    """Give each usage's count, keywords and dates. `number` identifies a usage that is renamed."""
    counts, rows = timeline.groupby(["expression", "usage"])["count"].sum().to_dict(), []
    for finding in findings:
        fitted, lines = finding.fitted, finding.lines
        for number, usage in enumerate(fitted.classifier.usages):
            dates: list[str | None] = [None] * len(_DATES)
            if lines is not None and len(own := lines.ticks[lines.usages == usage]):
                course = finding.courses.get(usage, Course())
                ticks = own[0], own[-1], course.onset, course.end
                dates = [None if tick is None else lines.periods.date_of(tick) for tick in ticks]
            count, words = counts[fitted.expression, usage], fitted.keywords[number]
            rows.append((fitted.expression, usage, number + 1, count, words, *dates))
    columns = ["expression", "usage", "number", "count", "words", *_DATES]
    return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(_DATES, "string"))
