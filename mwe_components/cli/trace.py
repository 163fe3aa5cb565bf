"""`mwe trace`."""

from typing import Any

import typer

import mwe_components as mwe

from ..report.text import printable
from .options import Inputs, Output, language_line, with_settings

_FINDINGS, _WORDS = 10, 6


@with_settings("trace")
def trace(inputs: Inputs, output: Output, **options: Any) -> None:
    """Fit the usages of expressions over time."""
    result = mwe.trace(inputs, **options)
    result.save(output)
    typer.echo(language_line(result.record["corpus"]["lang"]))
    typer.echo(f"{summarise_trace(result)}\nThe tables are in {output}")
    typer.echo(f"For the evidence, run: mwe report {output}")


def summarise_trace(result: "mwe.Trace") -> str:
    """Count the verdicts, and give the strongest findings."""
    from ..report import findings, summaries  # `mwe --help` imports this module

    every = summaries.summaries_of(result.tables, result.record)
    lines = [findings.overview(every, result.record)]
    for summary in [summary for summary in every if summary.is_flagged][:_FINDINGS]:
        finding = f"{summary.title}: {findings.headline(summary)} {findings.certainty(summary)}"
        lines.append(f"  {printable(finding)}")
        if construction := summary.verdict.get("construction"):
            lines[-1] += f" From {construction}."
        if words := summary.words(summary.changed or 0)[:_WORDS]:
            lines.append(f"    with: {printable(', '.join(words))}")
    for summary in [summary for summary in every if summary.groups_differ][:_FINDINGS]:
        lines.append("  " + printable(f"{summary.title}: {summary.verdict['groups_reason']}"))
    return "\n".join(lines)
