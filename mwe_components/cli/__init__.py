"""The `mwe` command. Each job is imported when it runs, so that `--help` is quick."""

import logging
import sys

import typer

from ..errors import MweError
from .annotate import annotate
from .concordance import concordance
from .discover import discover
from .evaluate_ranking import ranking
from .evaluate_usages import usages
from .report import report
from .run import run
from .tag import tag
from .trace import trace

app = typer.Typer(
    help="Find multiword expressions in a dated corpus, and trace their usages over time.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (run, annotate, discover, trace, report, concordance, tag):
    app.command(no_args_is_help=True)(command)

evaluate = typer.Typer(help="Score results against your own labels.", no_args_is_help=True)
evaluate.command(no_args_is_help=True)(ranking)
evaluate.command(no_args_is_help=True)(usages)
app.add_typer(evaluate, name="evaluate")


def main() -> None:
    """Run the command line, and report a fault in the input as one line."""
    logging.basicConfig(format="Warning: %(message)s")
    try:
        app(prog_name="mwe")
    except MweError as error:
        sys.exit(f"Error: {error}")
