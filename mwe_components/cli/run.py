"""`mwe run`."""

from typing import Any

import typer

import mwe_components as mwe

from ..settings import CorpusSettings, DiscoverySettings, TraceSettings, WorkerSettings
from .discover import summarise_discovery
from .options import Inputs, Output, with_settings
from .trace import summarise_trace


@with_settings(TraceSettings, DiscoverySettings, CorpusSettings, WorkerSettings)
def run(inputs: Inputs, output: Output, **options: Any) -> None:
    """Do the whole job: annotate, discover and trace."""
    discovery, trace = mwe.run(inputs, output, **options)
    typer.echo(summarise_discovery(discovery))
    typer.echo(summarise_trace(trace))
    typer.echo(f"The tables are in {output}")
