"""The whole job."""

import logging
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from ..corpus.inputs import Source
from ..corpus.reading import Reading
from ..corpus.store.corpus import Corpus
from ..discovery.candidates import check_order
from ..errors import NothingToTrace
from ..output.records import RESULTS, check_output
from ..output.staging import replacing
from ..parallel.workers import Workers
from ..settings import gather, shows_settings
from ..settings.jobs import JOBS
from ..settings.keywords import RunOptions
from .annotate import writing_store
from .discover import discover
from .discovery_result import Discovery
from .report import report_results
from .trace import trace
from .trace_result import Trace

logger = logging.getLogger(__name__)


@shows_settings
def run(
    source: Source, output: str | PathLike[str], **keywords: Unpack[RunOptions]
) -> tuple[Discovery, Trace | None]:
    """Do the whole job: annotate, discover, trace and report.

    Args:
        source: Files, folders, a store, a DataFrame or Docs.
        output: The folder for the store, the tables and the report.

    Returns:
        The results of `discover` and of `trace`. With no targets, a corpus that cannot be scanned
        gives a warning, and None for the second.

    Example:
        discovery, trace = mwe.run("corpus/sotu.jsonl", "my-run", targets=["in place"])
    """
    options = gather(keywords, "run")
    if options.get("diagnostics") is None:
        options["diagnostics"] = True
    discovering, tracing = (_options_of(job, options) for job in ("discover", "trace"))
    check_order(discovering["rank_by"], options["diagnostics"])
    reading = Reading.of(source, options)
    check_output(Path(output), RESULTS, reading.inputs)
    # The store is replaced together with the results, so that a failure leaves no mixture.
    with ExitStack() as stack:
        stores, chosen = reading.stores, {}
        if not stores or len(stores) < len(reading.sources):
            writing = writing_store(reading, Path(output, "store"), Workers.of(options))
            stores = [stack.enter_context(writing)]
            # The new store holds only the subcorpus.
            chosen = {name: tracing.pop(name) for name in ("where", "from_", "until")}
            discovering = {name: discovering[name] for name in discovering.keys() - chosen}
        return _analyse(stores, Path(output), discovering, tracing, chosen)


def _analyse(
    stores: list[Corpus],
    output: Path,
    discovering: dict[str, Any],
    tracing: dict[str, Any],
    chosen: Mapping[str, Any],
) -> tuple[Discovery, Trace | None]:
    for store in stores:
        store.check_dates(tracing["period"])
    try:
        traced = trace(stores, **tracing)
    except NothingToTrace as error:
        if Path(output, "trace.json").exists():  # it would be left stale
            raise
        logger.warning(f"Nothing was traced. {error}")
        traced = None
    # The candidates come last, since on a large corpus they take most of the memory.
    discovery = discover(stores, **discovering)
    for result in filter(None, [discovery, traced]):
        result.record["settings"] |= chosen
    with replacing(output, "run") as folder:
        discovery.save(folder)
        if traced is not None:
            traced.save(folder)
        report_results(folder, discovery, traced, Workers.of(tracing))
    return discovery, traced


def _options_of(job: str, options: Mapping[str, Any]) -> dict[str, Any]:
    """Check a job's settings before any work starts, and fill in the defaults."""
    groups = (asdict(group.pick(options)) for group in JOBS[job])
    return {name: value for group in groups for name, value in group.items()}
