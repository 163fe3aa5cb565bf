"""Labelling new text with a pipeline, a shard at a time."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Unpack

import pandas as pd

from ..corpus.inputs import Source
from ..corpus.reading import Reading
from ..corpus.store.corpus import Shard
from ..corpus.store.writing import as_corpus
from ..corpus.tokenize.annotator import load_pipeline
from ..errors import MweError
from ..matching.matches import Matches
from ..matching.notation import plain_name
from ..matching.words import Words
from ..output.records import provenance, staged
from ..output.staging import check_replaceable
from ..output.tag_formats import FORMATS, ComponentResult, Format, Layout
from ..parallel.workers import Workers
from ..pipeline.component import Component
from ..pipeline.export import load_named
from ..pipeline.labeller import Labeller
from ..settings import CorpusSettings, gather, shows_settings
from ..settings.keywords import TagOptions


@shows_settings
def tag(
    pipeline: str | PathLike[str],
    source: Source,
    output: str | PathLike[str],
    **keywords: Unpack[TagOptions],
) -> int:
    """Write the occurrences that a pipeline marks in new text.

    Raw text goes through the whole pipeline. Annotated input keeps its annotation.

    Args:
        pipeline: A pipeline's folder or package name, or a folder that `trace` or `train` wrote.
        source: Files, folders, a store, a DataFrame or Docs.
        output: A .jsonl, .csv, .spacy or .cupt file.

    Returns:
        The number of occurrences written.

    Example:
        mwe.tag("results/pipeline", "corpus/sample.csv", "my-tags.csv")
    """
    options = gather(keywords, "tag")
    output = Path(output)
    if options.get("model") is not None and options.get("config") is None:
        raise MweError("Tagging takes no --model: the pipeline annotates the text itself.")
    if output.suffix.lower() not in FORMATS:
        raise MweError(f"{output}: the name should end in one of {', '.join(FORMATS)}.")
    form, record_name = FORMATS[output.suffix.lower()], f"{output.name}.json"
    name = str(pipeline)
    results = Path(pipeline).parent if Path(pipeline).name == "pipeline" else Path(pipeline)
    if (results / "trace.json").exists():
        nlp = load_named(results)
    elif (results / "train.json").exists():
        nlp = load_pipeline.__wrapped__(str(results / "pipeline"), None)
    else:
        nlp = load_pipeline.__wrapped__(name, options.get("lang"))
    inputs = Reading.of(source, options | {"lang": nlp.lang}).inputs
    check_replaceable(output.parent, [record_name], [output.name], inputs)
    # Our components run on each shard's arrays. So a pipeline with no others needs no Docs at all.
    ours = {name: each for name, each in nlp.pipeline if isinstance(each, Component)}
    if not ours:
        raise MweError(f"The pipeline {name} has neither mwe_ngrams, mwe_pairs nor mwe_usage.")
    for each in ours:
        nlp.remove_pipe(each)
    counts = []

    def counted(result: tuple[int, Any]) -> Any:
        counts.append(result[0])
        return result[1]

    with TemporaryDirectory(prefix="mwe-") as rest:
        nlp.to_disk(rest)
        with as_corpus(source, options | {"model": rest}) as corpus:
            record = provenance(corpus, CorpusSettings.pick(options)) | {"pipeline": name}
            layout = Layout(sorted(corpus.annotation), corpus.fields)
            work = partial(_tag_shard, list(ours.values()), form, layout)
            parts = map(counted, Workers.of(options).map(work, corpus.shards, "Tagging"))
            with (
                staged(output.parent, record_name, record) as scratch,
                (scratch / output.name).open("wb") as file,
            ):
                form.write(parts, file)
    return sum(counts)


def _tag_shard(
    components: Sequence[Component], form: Format, layout: Layout, shard: Shard
) -> tuple[int, Any]:
    words = Words.of(shard.load())
    results: list[ComponentResult] = []
    sources = {each.source_key for each in components if isinstance(each, Labeller)}

    def spans(key: str) -> Matches:
        """Gather the input's marked spans, and the components' finds of any other expression."""
        marked = Matches.from_marks(words, key)
        found = (each.matches for each in results if each.component.spans_key == key)
        rest = (each[~_subjects(each).isin(_subjects(marked))] for each in found)
        return Matches.concat([marked, *rest])

    for component in components:
        results.append(ComponentResult(component, *component.find(words, spans)))
    results = [replace(each, final=each.component.spans_key not in sources) for each in results]
    count = sum(len(each.matches) for each in results if each.final)
    return count, form.convert(results, layout)


def _subjects(matches: Matches) -> pd.MultiIndex:
    """Pair each occurrence's document with its expression."""
    names = matches.expressions.compact().map(plain_name)
    return pd.MultiIndex.from_arrays([matches.documents, names.to_series()])
