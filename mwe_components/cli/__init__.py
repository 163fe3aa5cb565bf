"""The `mwe` command. Each job is imported when it runs, so that `--help` is quick."""

import io
import logging
import signal
import sys
from typing import Annotated

import typer

from .. import __version__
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
from .train import train

app = typer.Typer(
    help="Find multiword expressions in a dated corpus, and trace their usages over time.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (run, annotate, discover, trace, report, concordance, train, tag):
    app.command(no_args_is_help=True)(command)

evaluate = typer.Typer(help="Score results against your own labels.", no_args_is_help=True)
evaluate.command(no_args_is_help=True)(ranking)
evaluate.command(no_args_is_help=True)(usages)
app.add_typer(evaluate, name="evaluate")


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"mwe-components {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Declare the options that come before a command."""


def main() -> None:
    """Run the command line, and report a fault in the input as one line."""
    logging.basicConfig(format="Warning: %(message)s")
    _write_unicode()
    for name in ("SIGTERM", "SIGHUP"):  # leave as on an error, which removes temporary folders
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) is signal.SIG_DFL:
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="mwe")
    except MweError as error:
        sys.exit(f"Error: {error}")


def _write_unicode() -> None:
    """Write UTF-8 to files and pipes, where Windows would use a code page that lacks characters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
