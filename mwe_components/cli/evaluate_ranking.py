"""`mwe evaluate ranking`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import mwe_components as mwe

from .options import with_settings


@with_settings("evaluate_ranking")
def ranking(
    results: Annotated[Path, typer.Argument(metavar="DIR", help="A folder with candidates.csv.")],
    gold: Annotated[Path, typer.Option(metavar="FILE", help="A list of the true expressions.")],
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="DIR", help="Where to write. By default DIR."),
    ] = None,
    **options: Any,
) -> None:
    """Compare the measures against a list of true expressions."""
    evaluation = mwe.evaluate_ranking(results, gold, **options)
    output = output or (results.parent if results.is_file() else results)
    evaluation.save(output)
    for pattern, rows in evaluation.scores.groupby("pattern"):
        size = rows.iloc[0]
        typer.echo(f"{pattern}: {size['gold']:,} of {size['candidates']:,} candidates are listed")
        typer.echo(f"  {'measure':<22}{'average precision':<24}precision of the {size['n']} best")
        for _, row in rows.sort_values("average_precision", ascending=False).iterrows():
            average, best = (_interval(row, name) for name in ("average_precision", "precision"))
            typer.echo(f"  {row['measure']:<22}{average:<24}{best}")
    for pattern in evaluation.record["without_gold"]:
        typer.echo(f"{pattern}: no candidate is listed")
    typer.echo(f"The intervals are 95%. The tables and the figure are in {output}")


def _interval(row: Any, name: str) -> str:
    return f"{row[name]:.3f} ({row[name + '_low']:.3f}-{row[name + '_high']:.3f})"
