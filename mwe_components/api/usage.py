"""The usage trainer."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from ..annotations import NGRAMS
from ..corpus.annotator import load_pipeline
from ..corpus.sources import Source
from ..corpus.store import Corpus
from ..corpus.target_lists import read_targets
from ..errors import MweError
from ..matching.matches import Matches
from ..matching.targets import TargetFinder
from ..matching.words import Words
from ..periods import Periods
from ..settings import CorpusSettings, TraceSettings, WorkerSettings, gather, window_size
from ..usage.history import trace_expression
from ..usage.occurrences import Occurrences
from .corpus import opened, workers_for
from .output import provenance, staged
from .tables import write_table

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Trace:
    """The usages of each expression. `words[expression]` is p(w|S), with a column per usage."""

    timeline: pd.DataFrame
    usages: pd.DataFrame
    occurrences: pd.DataFrame
    words: Mapping[str, pd.DataFrame]
    record: dict[str, Any]

    def save(self, folder: str | PathLike[str]) -> None:
        """Write `timeline.csv`, `usages.csv`, `occurrences.csv` and `trace.json`."""
        with staged(Path(folder), "trace.json", self.record) as scratch:
            for name in ("timeline", "usages", "occurrences"):
                write_table(getattr(self, name), scratch / f"{name}.csv")


def trace(source: Source, **options: Any) -> Trace:
    """Fit the usages of targets, or of marked spans, in files, a store or Docs.

    The options are those of `TraceSettings`, `CorpusSettings` and `WorkerSettings`.
    """
    options = gather(options, TraceSettings, CorpusSettings, WorkerSettings)
    settings, workers = TraceSettings.pick(options), workers_for(options)
    if settings.method != "paper":
        raise MweError(f"There is no method {settings.method!r}. Choose from paper.")
    listed = read_targets(Path(settings.targets_file)) if settings.targets_file else []
    targets = list(dict.fromkeys([*settings.targets, *listed]))
    with opened(source, options) as corpus:
        periods = _periods(corpus, settings)
        find = _finder(corpus, targets, settings.spans)
        found = Occurrences.collect(corpus, find, window_size(settings.window), workers)
    _check_found(targets, set(found.lines["expression"]))
    fit = partial(trace_expression, settings, periods)
    parts = sorted(found.by_expression(), key=lambda part: part.lines["expression"].iloc[0])
    histories = list(workers.map(fit, parts, "Fitting"))
    tables = (
        pd.concat([getattr(history, name) for history in histories], ignore_index=True)
        for name in ("timeline", "usages", "occurrences")
    )
    words = {history.usages["expression"].iloc[0]: history.words for history in histories}
    record = provenance(corpus, CorpusSettings.pick(options), settings)
    return Trace(*tables, words=words, record=record)  # type: ignore[misc]


def _periods(corpus: Corpus, settings: TraceSettings) -> Periods:
    size = corpus.size
    if size["undated"] == size["documents"]:
        raise MweError("No document has a date. Name the field that holds it with --date-field.")
    if size["undated"]:
        logger.warning(
            f"Left out {size['undated']:,} of {size['documents']:,} documents as undated."
        )
    return Periods.covering(corpus.words_by_date, settings.period)


def _finder(corpus: Corpus, targets: Sequence[str], key: str | None) -> Callable[[Words], Matches]:
    if key is not None and key not in corpus.span_keys:
        raise MweError(f"No document has spans under doc.spans[{key!r}].")
    if targets and key is None:
        return TargetFinder.compile(targets, load_pipeline(None, corpus.lang).tokenizer)
    if (key or NGRAMS) not in corpus.span_keys:
        raise MweError("There is nothing to trace. Name expressions with --target or --targets.")
    return partial(Matches.from_marks, key=key or NGRAMS)


def _check_found(targets: Sequence[str], found: set[str]) -> None:
    missing = ", ".join(repr(target) for target in targets if target not in found)
    if not found:
        raise MweError(f"No dated document has an occurrence of {missing or 'a marked span'}.")
    if missing:
        logger.warning(f"No dated document has an occurrence of {missing}.")
