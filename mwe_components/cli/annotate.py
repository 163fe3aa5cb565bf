"""`mwe annotate`."""

from typing import Any

import typer

import mwe_components as mwe

from .options import Inputs, Output, language_line, with_settings


@with_settings("annotate")
def annotate(inputs: Inputs, output: Output, **options: Any) -> None:
    """Tokenise or parse a corpus once, into a store."""
    corpus = mwe.annotate(inputs, output, **options)
    size = corpus.size
    undated = f" ({size['undated']:,} undated)" if size["undated"] else ""
    typer.echo(f"Stored {size['words']:,} words in {size['documents']:,} documents{undated}.")
    typer.echo(f"{language_line(corpus.lang)}\nThe store is {output}")
