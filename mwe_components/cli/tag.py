"""`mwe tag`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import mwe_components as mwe

from ..report.text import counted
from .options import Inputs, with_settings


@with_settings("tag", hidden=["model"])  # refused, with the reason
def tag(
    pipeline: Annotated[
        str, typer.Argument(metavar="PIPELINE", help="A pipeline's folder or package name.")
    ],
    inputs: Inputs,
    output: Annotated[
        Path,
        typer.Option(
            "-o", "--output", metavar="FILE", help="A .jsonl, .csv, .spacy or .cupt file."
        ),
    ],
    **options: Any,
) -> None:
    """Label the usages in new text."""
    count = mwe.tag(pipeline, inputs, output, **options)
    typer.echo(f"Tagged {counted(count, 'occurrence')}. They are in {output}")
