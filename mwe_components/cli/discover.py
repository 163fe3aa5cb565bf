"""`mwe discover`."""

from typing import Any

import typer

import mwe_components as mwe

from ..report.text import printable
from .options import Inputs, Output, with_settings

_NAMED = 6


@with_settings("discover")
def discover(inputs: Inputs, output: Output, **options: Any) -> None:
    """Count and rank multiword expressions."""
    discovery = mwe.discover(inputs, **options)
    discovery.save(output)
    typer.echo(f"{summarise_discovery(discovery)}\nThe tables are in {output}")
    typer.echo(f"To browse them, run: mwe report {output}")


def summarise_discovery(discovery: "mwe.Discovery") -> str:
    """Say what was counted, and name each pattern's best candidates."""
    from ..discovery.top_candidates import top_candidates  # `mwe --help` imports this module

    candidates, record = discovery.candidates, discovery.record
    lines = [f"Ranked {len(candidates):,} candidates from {record['corpus']['words']:,} words."]
    top = top_candidates(candidates, _NAMED)
    for pattern in record["patterns"]:
        best = top["expression"][top["pattern"] == pattern]
        none = f"none occurs {record['settings']['min_count']} times (--min-count)"
        lines.append(f"  {pattern}: {printable(', '.join(best)) or none}")
    return "\n".join([*lines, _coverage(record["thesaurus"])])


def _coverage(thesaurus: dict[str, Any] | None) -> str:
    if thesaurus is None:
        return "Substitutability is not scored without a thesaurus: try --thesaurus corpus."
    covered, candidates = thesaurus["covered"], thesaurus["candidates"]
    return (
        f"The thesaurus ({thesaurus['name']}) covers {covered:,} of {candidates:,} two-word "
        f"candidates ({covered / max(candidates, 1):.0%}); {thesaurus['scored']:,} get an m_z."
    )
