"""`mwe discover`."""

from itertools import islice
from typing import Any

import typer

import mwe_components as mwe

from ..report.text import printable
from .options import Inputs, Output, language_line, with_settings

_NAMED, _GROUPS = 6, 12


@with_settings("discover")
def discover(inputs: Inputs, output: Output, **options: Any) -> None:
    """Count and rank multiword expressions."""
    discovery = mwe.discover(inputs, **options)
    discovery.save(output)
    typer.echo(language_line(discovery.record["corpus"]["lang"]))
    typer.echo(f"{summarise_discovery(discovery)}\nThe tables are in {output}")
    typer.echo(f"To browse them, run: mwe report {output}")


def summarise_discovery(discovery: "mwe.Discovery") -> str:
    """Name the first trends of each kind, and each pattern's best candidates."""
    from ..discovery.top_candidates import top_candidates  # `mwe --help` imports this module

    candidates, record = discovery.candidates, discovery.record
    lines = _keys(discovery) + _trends(discovery)
    lines += [f"Ranked {len(candidates):,} candidates from {record['corpus']['words']:,} words."]
    top = top_candidates(candidates, _NAMED)
    for pattern in record["patterns"]:
        best = top["form"][top["pattern"] == pattern]
        none = f"none occurs {record['settings']['min_count']} times (--min-count)"
        lines.append(f"  {pattern}: {printable(', '.join(best)) or none}")
    return "\n".join([*lines, _coverage(record["thesaurus"])])


def _keys(discovery: "mwe.Discovery") -> list[str]:
    if (by := discovery.record["settings"].get("by")) is None:
        return []
    keys = discovery.keyness
    lines = [f"By {printable(by)}, there are {len(keys):,} key expressions."]
    best = (
        keys.sort_values("complete", ascending=False, kind="stable").groupby("group").head(_NAMED)
    )
    for group, forms in islice(best.groupby("group")["form"], _GROUPS):
        lines.append("  " + printable(f"{group}: {', '.join(forms)}"))
    return lines


def _trends(discovery: "mwe.Discovery") -> list[str]:
    from ..frequency.trends import TRENDS
    from ..report.findings import trend_count

    if (tested := discovery.record.get("trends_tested")) is None:
        return []
    lines, top = (
        [trend_count(discovery.trends, tested)],
        discovery.trends.groupby("trend").head(_NAMED),
    )
    for trend in TRENDS:
        rows = top[top["trend"] == trend].fillna({"established": "", "replaces": ""})
        named = []
        for form, date, old in zip(
            rows["form"], rows["established"], rows["replaces"], strict=True
        ):
            notes = ", ".join(filter(None, [date, old and f"for {old}"]))
            named.append(f"{form} ({notes})" if notes else form)
        if named:
            lines.append(f"  {trend}: {printable(', '.join(named))}")
    return lines


def _coverage(thesaurus: dict[str, Any] | None) -> str:
    if thesaurus is None:
        return "Substitutability is not scored without a thesaurus: try --thesaurus corpus."
    covered, candidates = thesaurus["covered"], thesaurus["candidates"]
    return (
        f"The thesaurus ({thesaurus['name']}) covers {covered:,} of {candidates:,} two-word "
        f"candidates ({covered / max(candidates, 1):.0%}); {thesaurus['scored']:,} get an m_z."
    )
