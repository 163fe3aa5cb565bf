"""The usage trainer."""

import logging
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..arrays.significance import q_values
from ..corpus.dates.periods import Periods
from ..corpus.fields import Grouping, with_fields
from ..corpus.files.target_lists import read_targets
from ..corpus.inputs import Source
from ..corpus.store.corpus import Corpus
from ..corpus.store.writing import as_corpus
from ..corpus.tokenize.annotator import blank_pipeline, load_pipeline
from ..diagnostics.occurrences import idiomatic, score_occurrences, usage_means
from ..diagnostics.passages import Space
from ..discovery.lexicon import lexicon_for, read_lexicon
from ..errors import MweError, NothingToTrace
from ..frequency.targets import Mentions, target_trends
from ..matching.matches import Find
from ..output.records import provenance
from ..parallel.workers import Workers
from ..pipeline.export import build_pipeline
from ..scan.ranking import rank_findings
from ..scan.scanning import Scan, for_scan, labels_only_fitted
from ..scan.search import Search, needs_scan
from ..semantics.vectors import WordVectors, named_vocab, vectors_for
from ..settings import (
    CorpusSettings,
    DiagnosticsSettings,
    DiscoverySettings,
    GroupSettings,
    LexiconSettings,
    TraceSettings,
    gather,
    shows_settings,
)
from ..settings.keywords import TraceOptions
from ..usage.context.models import Method
from ..usage.examples.anchoring import examples_record, with_examples
from ..usage.examples.reading import places_of, read_labels
from ..usage.expression import FittedExpression, fit_expression
from ..usage.fit.sample import Sampler
from ..usage.model import UsageModel
from ..usage.occurrences import in_order_of, label_corpus
from ..usage.results import findings_of, group_tables, timeline_table, usage_table, verdict_table
from ..usage.verdict.splitting import is_change
from .trace_result import Trace

logger = logging.getLogger(__name__)

_LONGEST_SNIPPET = 200


@shows_settings
def trace(source: Source, **keywords: Unpack[TraceOptions]) -> Trace:
    """Sort the occurrences of expressions into usages, and judge whether those changed.

    The expressions are the targets, or else the marked spans, or else what a scan finds.

    Args:
        source: Files, folders, a store, a DataFrame or Docs.

    Returns:
        The tables `verdicts`, `timeline`, `usages` and `occurrences`, with `by` also `groups`, and
        a pipeline that labels new text.

    Example:
        verdicts = mwe.trace("corpus/sotu.jsonl", targets=["in place"]).verdicts
    """
    options = gather(keywords, "trace")
    settings, reading = TraceSettings.pick(options), CorpusSettings.pick(options)
    method, workers = Method.named(settings), Workers.of(options)
    listed = read_targets(settings.targets_file, reading.encoding) if settings.targets_file else []
    labels = read_labels(Path(settings.examples), reading.encoding) if settings.examples else None
    own_patterns = DiscoverySettings.pick(options).definitions
    extras, targets = DiagnosticsSettings.pick(options), [*settings.targets, *listed]
    vocab, known = named_vocab(extras), LexiconSettings.pick(options)
    groups = GroupSettings.pick(options)
    entries = read_lexicon(known.lexicon, reading.encoding)
    with as_corpus(source, options) as corpus:
        grouping, scans = (
            Grouping.by(groups.by, corpus.fields),
            needs_scan(corpus, targets, settings),
        )
        periods = Periods.timeless()
        if corpus.words_by_date or grouping is None or scans:
            periods = _periods(corpus, settings.period, bool(targets), bool(extras.diagnostics))
        method = method.prepared(corpus.lang)
        scan = None
        if scans:
            lexicon = lexicon_for(known.lexicon, entries, corpus.lang)
            wanted = set() if labels is None else set(labels["expression"])
            scan = Scan.of(corpus, lexicon, method, wanted, workers)
            targets, method = scan.units.index.tolist(), for_scan(method)
        search = Search.plan(corpus, targets, settings, own_patterns)
        places = {} if labels is None else places_of(labels)
        sampler = Sampler(search.find, method, periods, places, grouping)
        mentions: list[Mentions] = []
        sample = sampler.draw(corpus, workers, mentions)
        dates = corpus.words_by_date
        trends = target_trends(mentions, dates) if len(dates) > 1 else None
        absent = search.check_found(set(sample.rows["expression"]))
        if labels is not None:
            nlp = (
                load_pipeline(reading.model, None) if reading.model else blank_pipeline(corpus.lang)
            )
            sample = with_examples(sample, labels, Path(str(settings.examples)), sampler, nlp)
        fit = partial(fit_expression, method, periods)
        fits = list(workers.map(fit, list(sample.by_expression()), "Fitting expressions"))
        annotation = (
            sorted(corpus.annotation & {"POS", "DEP"}) if method.model.reads_annotation else []
        )
        model = UsageModel(
            method, periods, annotation, {each.expression: each.classifier for each in fits}
        )
        record = provenance(corpus, reading, extras, known, groups, method.settings)
        record |= {"periods": asdict(periods), "absent": absent, "marked": not search.targets}
        record["examples"] = [] if labels is None else examples_record(labels, model.classifiers)
        record |= scan.record if scan else {"screened": 0}
        traced = _tabulate(corpus, search, scan, model, fits, trends, grouping, workers, record)
        if extras.diagnostics and periods.dated:
            vectors = vectors_for(corpus, vocab, workers)
            traced = _diagnosed(traced, corpus, search.find, periods, vectors, workers)
        lines = traced.occurrences.drop(columns=["place", "weight", "group"])
        return replace(traced, occurrences=with_fields(lines, corpus.fields))


def _tabulate(
    corpus: Corpus,
    search: Search,
    scan: Scan | None,
    model: UsageModel,
    fitted: Sequence[FittedExpression],
    trends: pd.DataFrame | None,
    grouping: Grouping | None,
    workers: Workers,
    record: dict[str, Any],
) -> Trace:
    """Give verdicts, and label the expressions that were named or that a scan flagged."""
    periods = model.periods
    # A corpus of snippets, each collected for one occurrence, says nothing about frequency.
    documents = sum(each.by_period.totals["documents"].sum() for each in fitted)
    total = sum(each.by_period.totals["count"].sum() for each in fitted)
    snippets = not search.targets and documents == corpus.size["documents"] - corpus.size["undated"]
    snippets &= sum(corpus.words_by_date.values()) < _LONGEST_SNIPPET * total
    words = None if snippets or not periods.dated else _words_by_period(corpus, periods)
    method, p_values = model.method, np.array([each.change.p_value for each in fitted])
    adjusted = q_values(p_values, max(record["screened"], len(fitted)))
    model = model.only(
        each.expression
        for each, q_value in zip(fitted, adjusted, strict=True)
        if not scan or is_change(each.change, q_value, method.settings)
    )
    chosen = [each for each in fitted if each.expression in model.classifiers]
    sampled = bool(scan) and labels_only_fitted(chosen)
    lines = pd.concat([fitted[0].lines[:0], *(each.lines for each in chosen)])
    occurrences = label_corpus(corpus, search.find, model, lines, workers, only_fitted=sampled)
    cells = occurrences["meta"], occurrences["id"]
    occurrences["group"] = grouping.of_cells(*cells).to_list() if grouping else ""
    findings = findings_of(fitted, adjusted, occurrences, method, periods, sampled=sampled)
    verdicts = verdict_table(findings, method, None if snippets else trends)
    if scan:
        fits = {each.expression: each for each in fitted}
        verdicts = rank_findings(verdicts, fits, scan.units, occurrences)
        record = record | {"sampled": sampled}
    model = model.only(name for name in verdicts["expression"] if name in model.classifiers)
    by_name = {finding.fitted.expression: finding for finding in findings}
    listed = [by_name[name] for name in verdicts["expression"]]
    timeline = timeline_table(listed, periods, words)
    groups = None
    if grouping:
        groups, compared = group_tables(listed, periods, method.settings)
        verdicts = verdicts.join(compared)
    return Trace(
        verdicts,
        timeline,
        usage_table(listed, timeline),
        in_order_of(occurrences, list(model.classifiers)),
        record,
        partial(build_pipeline, corpus.model, corpus.lang, search.finding, model),
        {each.fitted.expression: each.fitted.features for each in listed},
        groups,
    )


def _periods(corpus: Corpus, period: str | None, named: bool, diagnostics: bool) -> Periods:
    documents, undated = corpus.size["documents"], corpus.size["undated"]
    if undated == documents:
        fault = MweError if named else NothingToTrace
        raise fault("No document has a date. Name the field that holds it with --date-field.")
    if undated:
        use = " They serve as background for the diagnostics." * diagnostics
        logger.warning(f"Left out {undated:,} of {documents:,} documents as undated.{use}")
    corpus.check_dates(period)
    dates = corpus.words_by_date
    periods = Periods.covering(dates, period)
    longest = max(map(len, dates))
    full = [date for date in dates if len(date) == longest]
    if 2 * len(full) > len(dates) and Periods.covering(full, period).unit != periods.unit:
        logger.warning(
            f"The periods are coarser than most dates allow, because of dates such as "
            f"{min(dates, key=len)}. Complete or remove those for a finer timeline."
        )
    return periods


def _words_by_period(corpus: Corpus, periods: Periods) -> Floats:
    words = corpus.words_by_date
    return np.bincount(periods.of(list(words)), list(words.values()), periods.count).astype(float)


def _diagnosed(
    traced: Trace,
    corpus: Corpus,
    find: Find,
    periods: Periods,
    vectors: WordVectors,
    workers: Workers,
) -> Trace:
    """Add the diagnostics' columns to the occurrences, the usages and the verdicts."""
    space = Space.of(vectors)
    scored = score_occurrences(corpus, find, traced.occurrences, space, periods, workers)
    verdicts = traced.verdicts
    if "idiomatic" not in verdicts:  # the English encoder tells that itself
        verdicts = verdicts.assign(idiomatic=idiomatic(verdicts, scored))
    return replace(
        traced,
        verdicts=verdicts,
        usages=traced.usages.join(usage_means(scored), on=["expression", "usage"]),
        occurrences=scored,
    )
