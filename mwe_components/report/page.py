"""The report as one HTML file, and its short forms for notebooks."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from ..corpus.dates.periods import Periods
from ..discovery.top_candidates import top_candidates
from ..usage.verdict.criteria import INSUFFICIENT
from . import findings
from .contents import candidate_table, summary_entries, to_json, trend_table
from .lines import CONFIDENT
from .style import COLOURS
from .summaries import Summary, axis_ticks
from .text import counted, printable, shortened

Records = Mapping[str, Mapping[str, Any]]
_NOTEBOOK_ROWS = 12


def render_page(
    tables: Mapping[str, pd.DataFrame],
    records: Records,
    summaries: Sequence[Summary],
    figures: Mapping[str, str],
    file_notes: Sequence[str],
) -> tuple[str, list[str]]:
    """Render the results of the jobs in `records`, and list what the page shortened.

    `figures` gives the stem of each expression's files, and `file_notes` what other files lack.
    """
    data: dict[str, Any] = {"colours": COLOURS, "summaries": [], "confident": CONFIDENT}
    lead: list[str] = []
    notes: list[str] = []
    if trace := records.get("trace"):
        periods = Periods(**trace["periods"])
        data["summaries"] = summary_entries(summaries, tables["occurrences"], notes)
        for entry in data["summaries"]:
            entry["figure"] = figures.get(entry["expression"])
        data["periods"] = periods.names
        data["ticks"] = {"wide": axis_ticks(periods), "narrow": axis_ticks(periods, 5)}
        lead.append(findings.overview(summaries, trace))
    if discovery := records.get("discover"):
        data["candidates"] = candidate_table(tables, discovery["settings"]["rank_by"], notes)
        if "trends" in tables:
            data["trends"] = trend_table(tables["trends"], notes)
            lead.append(findings.trend_count(tables["trends"], discovery["trends_tested"]))
        lead.append(_ranked(tables["candidates"]))
    page = _render(
        "report.html",
        data=to_json(data),
        lead=lead,
        summaries=summaries,
        records=records,
        has_trends="trends" in tables,
        corpus=next(iter(records.values()))["corpus"],
        left_out=_left_out(records, summaries),
        notes=[*notes, *file_notes],
    )
    return page, notes


def render_findings(summaries: Sequence[Summary], record: Mapping[str, Any]) -> str:
    """Render the first findings for a notebook."""
    overview = findings.overview(summaries, record)
    return _render("findings.html", overview=overview, summaries=summaries, most=_NOTEBOOK_ROWS)


def render_candidates(candidates: pd.DataFrame) -> str:
    """Render the best candidates for a notebook."""
    columns = ["rank", "expression", "pattern", "score", "count", "documents", "rivals"]
    best = top_candidates(candidates, _NOTEBOOK_ROWS).head(_NOTEBOOK_ROWS)
    best = best.assign(expression=best["form"])[columns].fillna({"rivals": ""})
    table = best.to_html(index=False, float_format="{:.2f}".format, na_rep="", border=0)
    return f'<div class="tex2jax_ignore mathjax_ignore"><p>{_ranked(candidates)}</p>{table}</div>'


def _ranked(candidates: pd.DataFrame) -> str:
    return f"Ranked {counted(len(candidates), 'candidate')}."


def _left_out(records: Records, summaries: Sequence[Summary]) -> list[str]:
    said = []
    if trace := records.get("trace"):
        if undated := trace["corpus"]["undated"]:
            said.append(f"Tracing left out {counted(undated, 'document')} with no date.")
        if screened := trace["screened"]:
            said.append(
                f"A scan screened {screened:,} lexical units and fitted up to "
                f"{trace['settings']['top']:,}. Only those that changed have lines."
            )
        if trace.get("sampled"):
            said.append(
                "The lines of a frequent expression are a sample, and its counts are estimates. "
                "Name it with --target to have every occurrence labelled."
            )
        if trace["settings"].get("skip_accidental"):
            said.append("Occurrences that only spell an expression's words were skipped.")
        if absent := trace["absent"]:
            said.append(f"No dated document has these targets: {_shown(absent)}.")
        if thin := sum(summary.verdict["verdict"] == INSUFFICIENT for summary in summaries):
            said.append(f"The evidence was not enough to judge {counted(thin, 'expression')}.")
    if discovery := records.get("discover"):
        if (floor := discovery["settings"]["min_count"]) > 1:
            said.append(f"Candidates with fewer than {floor:,} occurrences were not ranked.")
        if not discovery["thesaurus"]:
            said.append("There was no thesaurus, so candidates have no rivals.")
    return said


def _shown(value: Any) -> str:
    """Write a setting, or a list of inputs."""
    text = ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    return shortened(printable(text), 400)


def _render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(findings=findings, **values)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"shown": _shown, "counted": counted}
    return templates
