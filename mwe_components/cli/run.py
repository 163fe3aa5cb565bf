"""`mwe run`."""

from typing import Any

import typer

import mwe_components as mwe

from .options import Inputs, Output, language_line, with_settings
from .report import summarise_results


@with_settings("run")
def run(inputs: Inputs, output: Output, **options: Any) -> None:
    """Do the whole job: annotate, discover, trace and report."""
    discovery, trace = mwe.run(inputs, output, **options)
    typer.echo(language_line(discovery.record["corpus"]["lang"]))
    typer.echo(summarise_results(output, discovery, trace))
