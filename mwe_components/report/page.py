"""The report as one HTML file, and its short forms for notebooks."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from ..corpus.dates.periods import Periods
from ..corpus.fields import NO_VALUE, spellings_among
from ..discovery.top_candidates import top_candidates
from ..usage.examples.reading import REJECTED
from ..usage.verdict.criteria import INSUFFICIENT
from . import findings
from .commands import commands_for
from .entries import entries_for
from .lines import CONFIDENT
from .meanings import REASONS
from .style import COLOURS
from .summaries import Summary, axis_ticks
from .tables import page_tables
from .text import counted, json_size, printable, shortened, to_json

Records = Mapping[str, Mapping[str, Any]]
MOST_BYTES = 14_000_000  # of data, which keeps the page under 15 MB
_NOTEBOOK_ROWS = 12
_TEMPLATES = files(__package__) / "templates"
_SCRIPTS = ["elements", "state", "charts", "downloads", "edits", "lines", "concordance"]
_SCRIPTS += ["expression", "findings", "tables", "navigation"]


def render_page(
    tables: Mapping[str, pd.DataFrame],
    records: Records,
    summaries: Sequence[Summary],
    file_notes: Sequence[str],
) -> tuple[str, list[str]]:
    """Render the results of the jobs in `records`, and list what the page shortened.

    `file_notes` says what the other files lack.
    """
    trace, discovery, record = (
        records.get("trace"),
        records.get("discover"),
        next(iter(records.values())),
    )
    data = _basics(record)
    lead: list[str] = []
    notes: list[str] = []
    if discovery:
        # Lines are cited by the fields of the first job, which the other may have read differently.
        fields = {"field_columns": data["fields"]}
        data["tables"] = page_tables(tables, {**discovery, **fields}, notes)
        if "keyness" in tables:
            lead.append(f"Found {counted(len(tables['keyness']), 'key expression')}.")
        if "trends" in tables:
            lead.append(findings.trend_count(tables["trends"], discovery["trends_tested"]))
        lead.append(_ranked(tables["candidates"]))
    if trace:
        periods = Periods(**trace["periods"])
        data |= {"periods": periods.names, "dated": periods.dated}
        data["ticks"] = {"wide": axis_ticks(periods), "narrow": axis_ticks(periods, 5)}
        room = MOST_BYTES - json_size(data)
        data["summaries"] = entries_for(summaries, tables, trace, room, notes)
        data["fitKey"] = _key([data["corpusKey"], [each.usages for each in summaries]])
        lead.insert(0, findings.overview(summaries, trace))
    page = _render(
        "report.html",
        data=to_json(data),
        scripts="\n".join(
            (_TEMPLATES / f"scripts/{name}.js").read_text("utf-8") for name in _SCRIPTS
        ),
        lead=lead,
        summaries=summaries,
        records=records,
        tables=data["tables"],
        corpus=record["corpus"],
        left_out=_left_out(records, summaries),
        notes=[*notes, *file_notes],
    )
    return page, notes


def _basics(record: Mapping[str, Any]) -> dict[str, Any]:
    """Return the data that the page's script always needs."""
    fields, by = record.get("field_columns", []), record["settings"].get("by")
    return {
        "summaries": [],
        "tables": {},
        # Black would vanish on a dark page.
        "colours": [colour.replace("#000000", "currentColor") for colour in COLOURS],
        "confident": CONFIDENT,
        "rejected": REJECTED,
        "noValue": NO_VALUE,
        "reasons": list(REASONS.values()),
        "fields": fields,
        "byName": by,
        "by": by
        and next(iter(spellings_among(by, fields) or spellings_among(f"meta_{by}", fields)), None),
        "commands": commands_for(record),
        "corpusKey": _key(record["corpus"]),
    }


def _key(value: Any) -> str:
    """Name something for the browser's storage."""
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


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
            said.append(
                "Accidental matches, such as “in full” in “in full-time work”, were skipped."
            )
        if absent := trace["absent"]:
            said.append(f"No dated document has these targets: {_shown(absent)}.")
        timed = (summary for summary in summaries if summary.periods.dated)
        if thin := sum(summary.verdict["verdict"] == INSUFFICIENT for summary in timed):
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
