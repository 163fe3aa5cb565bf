"""Drawing the results as a page, a workbook and figures."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from ..discovery.candidates import workers_beside
from ..errors import MweError
from ..output.records import amend, check_output, staged
from ..output.staging import checksums
from ..parallel.workers import Workers
from ..report import FIGURES
from ..report.figures import write_history
from ..report.page import render_page
from ..report.summaries import Summary, summaries_of
from ..report.text import counted, file_stems
from ..report.workbook import row_limit_notes, write_workbook
from ..settings import WorkerSettings
from ..usage.examples.usage_names import names_in_order
from ..usage.model import renamed_description
from .discovery_result import Discovery
from .trace_result import Trace

_MODEL = "pipeline/mwe_usage/model.json"


@dataclass(frozen=True, eq=False)
class Report:
    """The folder that holds a report, what it shortened, and the results that it shows."""

    folder: Path
    notes: list[str]
    discovery: Discovery | None = field(repr=False)
    trace: Trace | None = field(repr=False)


def write_report(
    folder: str | PathLike[str], *, figures: int = FIGURES, jobs: int | None = None
) -> Report:
    """Write `report.html`, `results.xlsx` and `figures/` beside the results in a folder.

    The names that `usages.csv` gives to usages are also saved in the folder's pipeline.

    Args:
        folder: Where `discover` or `trace` saved their results.
        figures: How many of the named or flagged expressions get a figure.
        jobs: The number of processes that draw. By default all cores.

    Returns:
        The report, with notes on what it had no room for.

    Example:
        mwe.write_report("results")
    """
    folder, workers = Path(folder), Workers(WorkerSettings(jobs=jobs).jobs)
    if figures < 0:
        raise MweError(f"figures must be at least 0, not {figures}.")
    check_output(folder, ["report"], [])
    discovery = Discovery.load(folder) if (folder / "discover.json").exists() else None
    trace = Trace.load(folder) if (folder / "trace.json").exists() else None
    if discovery is None and trace is None:
        raise MweError(f"{folder}: there are no results here. Run mwe discover or mwe trace first.")
    if trace is not None:
        _name_pipeline(folder)
    try:
        return report_results(folder, discovery, trace, workers, figures)
    except (KeyError, ValueError, TypeError) as error:
        for name in (name for each in (trace, discovery) if each for name in _edited(folder, each)):
            raise MweError(
                f"{folder / name} was edited, and no longer fits the other results. Edit only the "
                "names in usages.csv."
            ) from error
        raise


def report_results(
    folder: Path,
    discovery: Discovery | None,
    trace: Trace | None,
    workers: Workers,
    figures: int = FIGURES,
) -> Report:
    """Write a report of results that are in memory."""
    tables: dict[str, pd.DataFrame] = {}
    records: dict[str, Mapping[str, Any]] = {}
    summaries: list[Summary] = []
    wanted: list[Summary] = []
    if trace is not None:
        tables |= trace.tables
        records["trace"] = trace.record
        summaries = summaries_of(tables, trace.record)
        wanted = [
            summary for summary in summaries if summary.is_flagged or not trace.record["screened"]
        ]
        wanted = [summary for summary in wanted if summary.periods.dated]
    if discovery is not None:
        tables |= discovery.tables
        records["discover"] = discovery.record
        workers = workers_beside(discovery.candidates, workers)
    notes, drawn = row_limit_notes(tables), wanted[:figures]
    if len(drawn) < len(wanted):
        notes.append(
            f"figures/ has the first {len(drawn):,} of {len(wanted):,} expressions. "
            f"For all, run mwe report with --figures {len(wanted)}."
        )
    names = [summary.expression for summary in drawn]
    stems = dict(zip(names, file_stems(names), strict=True))
    shortened = {"files": notes}
    # Running either job makes the report stale, even a job that the report does not show.
    record = {"made_from": ["discover.json", "trace.json"], "shortened": shortened}
    # Arrow and zlib release the interpreter's lock, so the workbook is written meanwhile.
    with staged(folder, "report.json", record) as scratch, ThreadPoolExecutor(1) as background:
        workbook = background.submit(write_workbook, tables, scratch / "results.xlsx")
        if drawn:
            (images := scratch.absolute() / "figures").mkdir()
            tasks = [(summary, images / stems[summary.expression]) for summary in drawn]
            if boxed := sum(workers.map(write_history, tasks, "Drawing")):
                notes.append(
                    f"In {counted(boxed, 'figure')}, boxes stand for characters that no font has."
                )
        page, shortened["page"] = render_page(tables, records, summaries, notes)
        (scratch / "report.html").write_text(page, "utf-8", "replace")
        workbook.result()
    return Report(folder, shortened["page"] + notes, discovery, trace)


def _name_pipeline(folder: Path) -> None:
    """Save the names of usages.csv in the pipeline, so that they go wherever it is copied."""
    if not (path := folder / _MODEL).is_file():
        return
    saved = path.read_text("utf-8")
    if (named := renamed_description(saved, names_in_order(folder), path)) != saved:
        amend(folder, "trace.json", _MODEL, named)


def _edited(folder: Path, result: Discovery | Trace) -> list[str]:
    names = [f"{name}.csv" for name in result.tables if name != "usages"]
    saved = result.record["checksums"]
    return [name for name, value in checksums(folder, names).items() if value != saved[name]]
