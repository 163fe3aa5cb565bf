"""From fitted expressions and their labelled lines to the tables that users get."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..corpus.dates.periods import Periods
from .context.models import Method
from .expression import FittedExpression
from .verdict.change import wilson
from .verdict.course import Course, course_of
from .verdict.criteria import FADED, VERDICTS
from .verdict.splitting import is_change
from .verdict.verdicts import Lines, Verdict, with_change, without_change

_Z = 1.96
_MOST_ACCIDENTAL = 0.1  # of the lines. A trend counts them all, so with more there is none
_TEXT = ["usage", "onset", "onset_low", "onset_high", "trend", "established", "construction"]
_DATES = ["first", "last", "onset", "end"]


@dataclass(frozen=True, eq=False)
class Finding:
    """An expression with its q-value, its lines if labelled, and its usages' courses if changed.

    `totals` has its occurrences and its documents. The lines are all of those, or a sample.
    """

    fitted: FittedExpression
    q_value: float
    lines: Lines | None
    courses: Mapping[str, Course]
    totals: tuple[int, int]

    @property
    def has_all_lines(self) -> bool:
        """Whether every occurrence was labelled."""
        return self.lines is not None and self.lines.counts.sum() >= self.totals[0]


def findings_of(
    fits: Sequence[FittedExpression],
    q_values: Floats,
    occurrences: pd.DataFrame,
    method: Method,
    periods: Periods,
    *,
    sampled: bool,
) -> list[Finding]:
    """Follow each usage of the expressions that changed through the lines that were tested."""
    dates, distinct = pd.factorize(occurrences["date"])
    ticks = periods.ticks(distinct.tolist())[dates]
    usages, counts = occurrences["usage"].to_numpy(object), occurrences["weight"].to_numpy(float)
    keys = occurrences["place"].to_numpy()
    places = occurrences.groupby("expression").indices
    findings = []
    for fitted, q_value in zip(fits, q_values.tolist(), strict=True):
        lines, courses, totals = None, {}, fitted.totals.sum().tolist()
        if (rows := places.get(fitted.expression)) is not None:
            rows = rows[np.argsort(ticks[rows], kind="stable")]
            lines = Lines(ticks[rows], usages[rows], counts[rows], periods)
            if not sampled or counts[rows].sum() >= totals[0]:
                totals = [int(counts[rows].sum()), len(np.unique(keys[rows] >> 32))]
            if is_change(fitted.change, q_value, method.settings):
                evidence = fitted.lines.groupby("place")["evidence"].max()
                weights = evidence.reindex(keys[rows]).to_numpy()
                tested = ~np.isnan(weights)
                for usage in fitted.classifier.usages:
                    own = lines.usages[tested] == usage
                    courses[usage] = course_of(lines.ticks[tested], weights[tested], own)
        findings.append(Finding(fitted, q_value, lines, courses, tuple(totals)))
    return findings


def verdict_table(
    findings: Sequence[Finding], method: Method, trends: pd.DataFrame | None
) -> pd.DataFrame:
    """Give the verdicts, each kind with its largest effect first.

    There are `trends` if frequencies mean anything in this corpus.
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
        judged = asdict(verdict)
        del judged["size"]
        reason, trend, established = judged.pop("reason"), None, None
        if finding.courses and not finding.has_all_lines:
            reason += f" These counts are of a sample of the {finding.totals[0]:,} occurrences."
        if trends is not None and (fitted.lines["usage"] == "").mean() <= _MOST_ACCIDENTAL:
            trend, established = trends.loc[fitted.expression]
        rows.append(
            {
                "expression": fitted.expression,
                "occurrences": finding.totals[0],
                "documents": finding.totals[1],
                **judged,
                "effect": change.effect,
                "change": fitted.graded_change,
                "p_value": change.p_value,
                "q_value": finding.q_value,
                "formulaic": fitted.formulaic,
                "trend": trend,
                "established": established,
                "construction": _construction(fitted, verdict),
                "reason": reason,
            }
        )
    table = pd.DataFrame(rows).astype(dict.fromkeys(_TEXT, "string"))
    order = np.lexsort((-table["effect"], table["verdict"].map(VERDICTS.index)))
    return table.iloc[order].reset_index(drop=True)


def _construction(fitted: FittedExpression, verdict: Verdict) -> str | None:
    """Compare the part that the changed usage plays with that of the commonest other usage."""
    if verdict.usage is None:
        return None
    changed, sizes = fitted.classifier.usages.index(verdict.usage), fitted.sizes @ fitted.shares
    sizes[changed] = -1
    old, new = (fitted.portraits[usage].role for usage in (sizes.argmax(), changed))
    if old == new or not {old, new} <= {"verb", "noun", "modifier"}:
        return None
    return f"{new} to {old}" if verdict.verdict == FADED else f"{old} to {new}"


def timeline_table(
    findings: Sequence[Finding], periods: Periods, words: Floats | None
) -> pd.DataFrame:
    """Give each usage's count and share in each attested period, with Wilson's 95% interval.

    An expression whose lines were not all labelled gets its counts from its shares.
    """
    tables, names = [], np.array(periods.names)
    for finding in findings:
        fitted, lines = finding.fitted, finding.lines
        usages, attested = fitted.classifier.usages, fitted.totals.index.to_numpy()
        shares, sizes = fitted.shares, fitted.sizes[:, None]
        if lines is not None and finding.has_all_lines:
            when = lines.ticks // periods.length
            totals = [
                np.bincount(when, lines.counts * (lines.usages == u), periods.count) for u in usages
            ]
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
        # Where every line of a period was accidental, its shares are not the expression's.
        kept = np.repeat(counts.any(axis=1) | ~counts.any(), len(usages))
        tables.append({name: column[kept] for name, column in columns.items()})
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
