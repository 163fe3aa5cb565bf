"""From fitted expressions and their labelled lines to the tables that users get."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints
from ..arrays.significance import q_values
from ..corpus.dates.periods import Periods
from ..settings import TraceSettings
from .context.models import Method
from .expression import FittedExpression
from .verdict.by_group import compare_groups, with_change_in_groups, within_groups
from .verdict.course import Course, course_of
from .verdict.criteria import EMERGED, FADED, INSUFFICIENT, VERDICTS
from .verdict.idioms import idiomatic_change
from .verdict.splitting import is_change
from .verdict.verdicts import Lines, Verdict, with_change, without_change

_MOST_ACCIDENTAL = 0.1  # of the lines. A trend would count these too, so above it none is given
_TEXT = ["usage", "onset", "onset_low", "onset_high", "trend", "established", "construction"]
_COURSE = ["onset", "onset_low", "onset_high", "end"]
_DATES = ["first", "last", "onset", "end"]


@dataclass(frozen=True, eq=False)
class Finding:
    """An expression with its q-value, its lines if labelled, and its usages' courses if changed.

    `totals` has its occurrences and its documents. The lines are all of those, or a sample.
    `own_courses` has the courses within each group.
    """

    fitted: FittedExpression
    q_value: float
    lines: Lines | None
    courses: Mapping[str, Course]
    own_courses: Mapping[str, Mapping[str, Course]]
    totals: tuple[int, int]

    @property
    def has_all_lines(self) -> bool:
        """Whether every occurrence was labelled."""
        return self.lines is not None and self.lines.counts.sum() >= self.totals[0]


def findings_of(
    fits: Sequence[FittedExpression],
    adjusted: Floats,
    occurrences: pd.DataFrame,
    method: Method,
    periods: Periods,
    *,
    sampled: bool,
) -> list[Finding]:
    """Follow each usage of the expressions that changed through the lines that were tested."""
    dates, distinct = pd.factorize(occurrences["date"].fillna(periods.start))
    ticks = periods.ticks(distinct.tolist())[dates]
    usages, counts = occurrences["usage"].to_numpy(object), occurrences["weight"].to_numpy(float)
    keys, groups = occurrences["place"].to_numpy(), occurrences["group"].to_numpy(object)
    places = occurrences.groupby("expression").indices
    findings = []
    for fitted, q_value in zip(fits, adjusted.tolist(), strict=True):
        lines, totals = None, fitted.by_period.totals.sum().tolist()
        courses: tuple[Any, Any] = {}, {}
        if (rows := places.get(fitted.expression)) is not None:
            rows = rows[np.argsort(ticks[rows], kind="stable")]
            lines = Lines(ticks[rows], usages[rows], counts[rows], groups[rows], periods)
            if not sampled or counts[rows].sum() >= totals[0]:
                totals = [int(counts[rows].sum()), len(np.unique(keys[rows] >> 32))]
            if is_change(fitted.change, q_value, method.settings):
                evidence = fitted.lines.groupby("place")["evidence"].max()
                weights = evidence.reindex(keys[rows]).to_numpy()
                tested = ~np.isnan(weights)
                courses = _courses(lines[tested], weights[tested], fitted)
        findings.append(Finding(fitted, q_value, lines, *courses, tuple(totals)))
    return findings


def _courses(
    lines: Lines, weights: Floats, fitted: FittedExpression
) -> tuple[dict[str, Course], dict[str, dict[str, Course]]]:
    """Follow the usages through all lines, and through each group's."""

    def follow(rows: Bools) -> dict[str, Course]:
        ticks, usages = lines.ticks[rows], lines.usages[rows]
        return {u: course_of(ticks, weights[rows], usages == u) for u in fitted.classifier.usages}

    courses = follow(np.ones(len(weights), bool))
    if fitted.by_group is None:
        return courses, {}
    groups, names = pd.factorize(lines.groups, sort=True)
    for usage, course in courses.items():
        courses[usage] = within_groups(course, lines.ticks, weights, lines.usages == usage, groups)
    return courses, {name: follow(groups == number) for number, name in enumerate(names)}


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
            verdict = (
                with_change_in_groups(finding.lines, finding.courses, finding.own_courses)
                if finding.own_courses
                else with_change(finding.lines, finding.courses)
            )
        elif np.isnan(change.effect) and fitted.by_group is not None:
            verdict = Verdict(INSUFFICIENT, "No group has independent occurrences at two dates.")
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
        if fitted.idiomatic is not None:
            new = (verdict.usage, verdict.onset) if verdict.verdict == EMERGED else None
            rows[-1]["idiomatic"] = new and idiomatic_change(fitted.idiomatic, *map(str, new))
    table = pd.DataFrame(rows)
    table = table.astype({name: "string" for name in [*_TEXT, "idiomatic"] if name in table})
    order = np.lexsort((-table["effect"], table["verdict"].map(VERDICTS.index)))
    return table.iloc[order].reset_index(drop=True)


def _construction(fitted: FittedExpression, verdict: Verdict) -> str | None:
    """Compare the changed usage's syntactic role with that of the commonest other usage."""
    if verdict.usage is None:
        return None
    changed, sizes = (
        fitted.classifier.usages.index(verdict.usage),
        fitted.by_period.sizes @ fitted.by_period.shares,
    )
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
        usages, attested = fitted.classifier.usages, fitted.by_period.totals.index.to_numpy()
        counts = fitted.by_period.estimated_counts
        if lines is not None and finding.has_all_lines:
            counts = _counted(lines, lines.ticks // periods.length, attested, usages)
        rates = counts * np.nan if words is None else counts * 1e6 / words[attested, None]
        columns = {
            "expression": np.full(counts.size, fitted.expression, object),
            "period": np.repeat(names[attested], len(usages)),
            "usage": np.tile(np.array(usages, object), len(attested)),
            **fitted.by_period.columns(counts),
            "per_million": rates.ravel(),
        }
        # Leave out a period in which every line was an accidental match.
        kept = np.repeat(counts.any(axis=1) | ~counts.any(), len(usages))
        tables.append({name: column[kept] for name, column in columns.items()})
    return pd.DataFrame({name: np.concatenate([t[name] for t in tables]) for name in tables[0]})


def _counted(lines: Lines, keys: np.ndarray, rows: Any, usages: Sequence[str]) -> Ints:
    """Count the lines of each usage, for each of these values of their keys."""
    places = pd.Index(rows).get_indexer(keys)
    totals = [np.bincount(places, lines.counts * (lines.usages == u), len(rows)) for u in usages]
    return np.column_stack(totals).astype(np.int64)


def group_tables(
    findings: Sequence[Finding], periods: Periods, settings: TraceSettings
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Give each group's shares and onsets, and for each expression whether its groups differ."""
    tests = [finding.fitted.difference for finding in findings]
    adjusted = q_values(np.array([test.p_value for test in tests]), len(tests))
    tables, verdicts = [], []
    for finding, test, q_value in zip(findings, tests, adjusted.tolist(), strict=True):
        shares, usages, lines = (
            finding.fitted.by_group,
            finding.fitted.classifier.usages,
            finding.lines,
        )
        assert shares is not None
        names, counts = shares.totals.index, shares.estimated_counts
        if lines is not None and finding.has_all_lines:
            counts = _counted(lines, lines.groups, names, usages)
        verdict, reason = compare_groups(
            test, q_value, pd.DataFrame(counts, names, usages), settings
        )
        verdicts.append((verdict, test.effect, q_value, reason))
        cells = list(product(names, usages))
        table = pd.DataFrame(cells, columns=["group", "usage"]).assign(**shares.columns(counts))
        table.insert(0, "expression", finding.fitted.expression)
        table["documents"] = np.repeat(shares.totals["documents"].to_numpy(), len(usages))
        courses = [
            finding.own_courses.get(group, {}).get(usage, Course()) for group, usage in cells
        ]
        ticks = [(each.onset, *(each.onset_range or [None] * 2), each.end) for each in courses]
        table[_COURSE] = [[None if t is None else periods.date_of(t) for t in row] for row in ticks]
        tables.append(table)
    columns = ["groups", "groups_effect", "groups_q_value", "groups_reason"]
    table = pd.concat(tables, ignore_index=True).astype(dict.fromkeys(_COURSE, "string"))
    return table, pd.DataFrame(verdicts, columns=columns)


def usage_table(findings: Sequence[Finding], timeline: pd.DataFrame) -> pd.DataFrame:
    """Give each usage's count, keywords and dates. `number` identifies a usage that is renamed."""
    counts, rows = timeline.groupby(["expression", "usage"])["count"].sum().to_dict(), []
    for finding in findings:
        fitted, lines = finding.fitted, finding.lines
        for number, usage in enumerate(fitted.classifier.usages):
            dates: list[str | None] = [None] * len(_DATES)
            if (
                lines is not None
                and lines.periods.dated
                and len(own := lines.ticks[lines.usages == usage])
            ):
                course = finding.courses.get(usage, Course())
                ticks = own[0], own[-1], course.onset, course.end
                dates = [None if tick is None else lines.periods.date_of(tick) for tick in ticks]
            count, words = counts[fitted.expression, usage], fitted.keywords[number]
            rows.append((fitted.expression, usage, number + 1, count, words, *dates))
    columns = ["expression", "usage", "number", "count", "words", *_DATES]
    return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(_DATES, "string"))
