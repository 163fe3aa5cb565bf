"""`mwe trace`."""

from typing import Any

import typer

import mwe_components as mwe

from ..settings import CorpusSettings, TraceSettings, WorkerSettings
from .options import Inputs, Output, with_settings


@with_settings(TraceSettings, CorpusSettings, WorkerSettings)
def trace(inputs: Inputs, output: Output, **options: Any) -> None:
    """Fit the usages of expressions over time."""
    result = mwe.trace(inputs, **options)
    result.save(output)
    typer.echo(f"{summarise_trace(result)}\nThe tables are in {output}")


def summarise_trace(result: "mwe.Trace") -> str:
    """Say what was traced."""
    expressions = result.usages["expression"].nunique()
    return f"Traced {expressions:,} expressions through {len(result.occurrences):,} occurrences."
