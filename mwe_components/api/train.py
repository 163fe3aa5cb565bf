"""Training a labeller from examples."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import pandas as pd
from spacy.language import Language

from ..corpus.dates.periods import Periods
from ..corpus.inputs import Source
from ..corpus.store.writing import as_corpus
from ..corpus.tokenize.annotator import blank_pipeline, load_pipeline, target_tokenizers
from ..errors import MweError
from ..matching.targets import TargetFinder
from ..output.csv_files import write_csv
from ..output.records import staged
from ..parallel.workers import Workers
from ..pipeline.export import build_pipeline
from ..settings import CorpusSettings, TraceSettings, gather, shows_settings
from ..settings.keywords import TrainOptions
from ..settings.trace import TrainSettings
from ..usage.context.models import Method
from ..usage.examples.anchoring import check_places, sample_of_texts
from ..usage.examples.reading import label_table, places_of
from ..usage.examples.sources import Sources
from ..usage.examples.training import (
    are_inflected,
    as_written,
    lone_usages,
    model_of,
    train_expression,
)
from ..usage.fit.sample import Sample, Sampler


@dataclass(frozen=True, eq=False)
class Training:
    """Each expression's cross-validated `scores`. `pipeline()` gives the pipeline that labels."""

    scores: pd.DataFrame
    record: dict[str, Any]
    pipeline: Callable[[], Language]

    def save(self, folder: str | PathLike[str]) -> None:
        """Write `pipeline/`, `accuracy.csv` and `train.json`."""
        with staged(Path(folder), "train.json", self.record) as scratch:
            write_csv(self.scores, scratch / "accuracy.csv")
            self.pipeline().to_disk(scratch / "pipeline")


@shows_settings
def train(source: Source, **keywords: Unpack[TrainOptions]) -> Training:
    """Fit a pipeline that labels usages, from a few examples of each. It needs no dates.

    Args:
        source: Tables of `expression`, `usage` and `text`, marked occurrences with a `usage`, or
            Docs with gold spans. Any other input is unlabelled text.

    Returns:
        The pipeline, and a cross-validated accuracy for each expression.

    Example:
        nlp = mwe.train("corpus/examples.csv").pipeline()
    """
    options = gather(keywords, "train")
    chosen, reading = asdict(TrainSettings.pick(options)), CorpusSettings.pick(options)
    sources, workers = Sources.of(source, reading), Workers.of(options)
    labels, lang = label_table(sources.labels), sources.language()
    for message in lone_usages(labels):
        raise MweError(message)
    places, labels = places_of(labels), as_written(labels)
    if places and not sources.unlabelled:
        raise MweError(f"{labels['where'].iloc[0]}: it has no text. Add its corpus as an input.")
    settings = replace(TraceSettings(**chosen), lemmas=chosen["lemmas"] or are_inflected(labels))
    finding: dict[str, Any] = {"lemmas": settings.lemmas, "gap": settings.gap}
    with ExitStack() as stack:
        corpus = None
        if sources.unlabelled:
            corpus = stack.enter_context(as_corpus(sources.unlabelled, options | {"lang": lang}))
        lang = corpus.lang if corpus else str(lang)
        method = Method.named(settings).prepared(lang)
        # A marked example's expression is any name, but the others are looked for.
        sought = labels["expression"] if corpus else labels["expression"][labels["low"] < 0]
        find = TargetFinder.compile(sought.unique(), target_tokenizers(lang), **finding)
        sampler = Sampler(find, method, Periods.timeless(), places)
        samples = [sampler.draw(corpus, workers)] if corpus else []
    for sample in samples:
        check_places(labels, sample.rows, "document")
    if (labels["start"] < 0).any():
        nlp = load_pipeline(reading.model, None) if reading.model else blank_pipeline(lang)
        samples.append(sample_of_texts(labels, nlp, method, sampler.periods, find))
    parts = list(Sample.concat(samples).by_expression())
    trained = list(workers.map(partial(train_expression, method), parts, "Fitting expressions"))
    model = model_of(method, trained)
    record = {
        "inputs": [*sources.paths, *(corpus.inputs if corpus else ())],
        "lang": lang,
        "settings": asdict(reading) | {name: getattr(method.settings, name) for name in chosen},
    }
    scores = pd.DataFrame([each.scores for each in trained])
    return Training(scores, record, partial(build_pipeline, reading.model, lang, finding, model))
