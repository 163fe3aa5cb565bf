"""`mwe train`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import mwe_components as mwe

from ..report.text import counted, printable
from .options import Output, language_line, with_settings

_SHOWN = 50
_Examples = typer.Argument(
    metavar="EXAMPLES...", help="Labelled examples, and any unlabelled text."
)


@with_settings("train")
def train(inputs: Annotated[list[Path], _Examples], output: Output, **options: Any) -> None:
    """Fit a pipeline that labels usages, from a few examples of each."""
    result = mwe.train(inputs, **options)
    result.save(output)
    scores = result.scores
    typer.echo(language_line(result.record["lang"]))
    typer.echo(f"Trained {counted(len(scores), 'expression')}. By cross-validation:")
    for row in scores.head(_SHOWN).itertuples():
        right = f"{row.accuracy:.0%} right of {counted(row.examples, 'example')}"
        typer.echo(printable(f"  {row.expression}: {right} ({row.usages})"))
    typer.echo(f"The mean accuracy is {scores['accuracy'].mean():.0%}. The table is in {output}")
    typer.echo(f"To label new text, run: mwe tag {output / 'pipeline'} INPUT -o tagged.csv")
