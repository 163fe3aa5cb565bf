"""`mwe report`."""

from pathlib import Path
from typing import Annotated

import typer

import mwe_components as mwe

from ..report import FIGURES
from .discover import summarise_discovery
from .trace import summarise_trace


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder of results.")],
    figures: Annotated[
        int, typer.Option(help="Draw this many of the named or flagged expressions.")
    ] = FIGURES,
    jobs: Annotated[int | None, typer.Option("-j", "--jobs", help="Processes to draw in.")] = None,
) -> None:
    """Draw the results as a page, a workbook and figures."""
    result = mwe.write_report(folder, figures=figures, jobs=jobs)
    typer.echo(summarise_results(folder, result.discovery, result.trace))


def summarise_results(
    folder: Path, discovery: "mwe.Discovery | None", trace: "mwe.Trace | None"
) -> str:
    """Give the top findings, and say where the files are and what they had no room for."""
    from ..output.records import read_record  # `mwe --help` imports this module

    record = read_record(folder, "report")
    lines = [summarise_trace(trace)] if trace else []
    lines += [summarise_discovery(discovery)] if discovery else []
    lines += record["shortened"]["files"]
    others = "results.xlsx" + " and figures/" * ("figures" in record["files"])
    lines += [f"The tables are in {folder}, with {others}", f"Open {folder / 'report.html'}"]
    return "\n".join(lines)
