"""`mwe trace`."""

from typing import Any

import typer

import mwe_components as mwe

from ..settings import CorpusSettings, TraceSettings, WorkerSettings
from .options import Inputs, Output, with_settings

_FINDINGS = 8


@with_settings(TraceSettings, CorpusSettings, WorkerSettings)
def trace(inputs: Inputs, output: Output, **options: Any) -> None:
    """Fit the usages of expressions over time."""
    result = mwe.trace(inputs, **options)
    result.save(output)
    typer.echo(f"{summarise_trace(result)}\nThe tables are in {output}")


def summarise_trace(result: "mwe.Trace") -> str:
    """Count the verdicts, and name the strongest emergences."""
    verdicts, screened = result.verdicts, result.record["screened"]
    counts = ", ".join(
        f"{n:,} {v}" for v, n in verdicts["verdict"].value_counts(sort=False).items()
    )
    among = f" of {screened:,} screened" if screened else ""
    lines = [f"Traced {len(verdicts):,} expression{'s' * (len(verdicts) != 1)}{among}: {counts}."]
    words = result.usages.set_index(["expression", "usage"])["words"]
    for row in verdicts[verdicts["verdict"] == "emerged"].head(_FINDINGS).itertuples():
        telling = ", ".join(words[row.expression, row.usage].split(", ")[:4])
        lines.append(
            f"  {row.expression}: a new usage from {row.onset}" + f" ({telling})" * bool(telling)
        )
    return "\n".join(lines)
