"""`mwe evaluate usages`."""

from pathlib import Path
from typing import Annotated

import typer

import mwe_components as mwe


def usages(
    results: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that trace wrote.")],
    gold: Annotated[
        Path, typer.Option(metavar="FILE", help="A table of expression, id, start and label.")
    ],
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="DIR", help="Where to write. By default DIR."),
    ] = None,
    leave_out: Annotated[
        list[str] | None, typer.Option(metavar="LABEL", help="A label to ignore.  [default: other]")
    ] = None,
) -> None:
    """Compare the usages with labelled occurrences."""
    evaluation = mwe.evaluate_usages(results, gold, **{"leave_out": leave_out} if leave_out else {})
    evaluation.save(output or results)
    scores = evaluation.scores
    typer.echo(scores.to_string(index=False, float_format="{:.3f}".format))
    means = ", ".join(f"{name} {scores[name].mean():.3f}" for name in ("accuracy", "ari", "brier"))
    typer.echo(f"Means: {means}. The tables and the figure are in {output or results}")
