"""The whole job."""

import logging
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

from ..corpus.inputs import Source
from ..corpus.reading import Reading
from ..discovery.candidates import check_order
from ..errors import NothingToTrace
from ..output.records import RESULTS, check_output
from ..output.staging import replacing
from ..parallel.workers import Workers
from ..settings import GROUPS, gather
from .annotate import write_store
from .discover import discover
from .discovery_result import Discovery
from .report import report_results
from .trace import trace
from .trace_result import Trace

logger = logging.getLogger(__name__)


def run(
    source: Source, output: str | PathLike[str], **options: Any
) -> tuple[Discovery, Trace | None]:
    """Annotate into `output/store`, discover and trace, and save results and report in `output`.

    The options are those of `annotate`, `discover` and `trace`, but `diagnostics` is on by default.
    With no targets, a corpus that cannot be scanned gives a warning and no trace.
    """
    options = gather(options, *GROUPS)
    if options.get("diagnostics") is None:
        options["diagnostics"] = True
    corpus, workers, extras, ranking, tracing = (asdict(group.pick(options)) for group in GROUPS)
    reading = Reading.of(source, options)
    check_output(Path(output), RESULTS, reading.inputs)
    stores = reading.stores
    if not stores or len(stores) < len(reading.sources):
        stores = [write_store(reading, Path(output, "store"), Workers.of(options))]
    for store in stores:
        store.check_dates(tracing["period"])
    check_order(ranking["rank_by"], extras["diagnostics"])
    try:
        traced = trace(stores, **corpus, **workers, **extras, **tracing)
    except NothingToTrace as error:
        if Path(output, "trace.json").exists():  # it would be left stale
            raise
        logger.warning(f"Nothing was traced. {error}")
        traced = None
    # The candidates come last, since on a large corpus they take most of the memory.
    discovery = discover(stores, **corpus, **workers, **extras, **ranking)
    # All replace the earlier results at once, so that a failure leaves no mixture.
    with replacing(Path(output), "run") as folder:
        discovery.save(folder)
        if traced is not None:
            traced.save(folder)
        report_results(folder, discovery, traced, Workers.of(options))
    return discovery, traced
