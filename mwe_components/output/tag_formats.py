"""The formats in which tagged text is written."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..corpus.fields import with_fields
from ..corpus.store import shards
from ..matching.matches import Matches
from ..pipeline.component import Component
from ..spacy_layouts.docbin import write_joined
from . import cupt
from .csv_files import write_csv_parts


@dataclass(frozen=True, eq=False)
class ComponentResult:
    """What one component found in a shard. It is `final` unless another labels it further."""

    component: Component
    matches: Matches
    probabilities: Floats | None
    final: bool = True


class Layout(NamedTuple):
    """The token attributes and the fields that all shards are written with."""

    annotation: Sequence[str]
    fields: Sequence[str]


@dataclass(frozen=True)
class Format:
    """`convert` runs on each shard in a worker, and `write` joins the parts in a file."""

    convert: Callable[[Sequence[ComponentResult], Layout], Any]
    write: Callable[[Iterable[Any], BinaryIO], None]


def _table(results: Sequence[ComponentResult], layout: Layout) -> pd.DataFrame:
    """List the occurrences in text order, with the columns of occurrences.csv."""
    final = [each for each in results if each.final]
    lines = pd.concat(each.matches.lines(each.probabilities, labelled=True) for each in final)
    order = np.argsort(np.concatenate([each.matches.first for each in final]), kind="stable")
    return with_fields(lines.iloc[order].reset_index(drop=True), layout.fields)


def _write_jsonl(tables: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    for table in tables:
        if len(table):
            table.to_json(
                file, orient="records", lines=True, force_ascii=False, double_precision=15
            )


def _docbin(results: Sequence[ComponentResult], layout: Layout) -> dict[str, Any]:
    tokens = results[0].matches.words.tokens
    # A span that is set again replaces the one that the input had.
    marks = [{(m.start, m.end, m.key, m.expression): m for m in d.marks} for d in tokens.documents]
    for each in results:
        found = each.matches.marks(
            each.component.spans_key, each.component.window, each.probabilities
        )
        for document, mark in zip(each.matches.documents.tolist(), found, strict=True):
            marks[document][mark.start, mark.end, mark.key, mark.expression] = mark
    documents = [
        document._replace(marks=tuple(own.values()))
        for document, own in zip(tokens.documents, marks, strict=True)
    ]
    keys = [each.component.spans_key for each in results]
    return shards.contents_of(
        replace(tokens, documents=documents), layout.annotation, keys
    ).fields()


def _cupt(results: Sequence[ComponentResult], layout: Layout) -> list[cupt.Sentence]:
    tokens = results[0].matches.words.tokens
    occurrences = [
        cupt.Occurrence(sorted(set(members)), "" if each.probabilities is None else label)
        for each in results
        if each.final
        for members, label in zip(
            each.matches.words.index[each.matches.members].tolist(),
            each.matches.labels.to_list(),
            strict=True,
        )
    ]
    return cupt.sentences_of(tokens, occurrences)


FORMATS = {
    ".jsonl": Format(_table, _write_jsonl),
    ".csv": Format(_table, write_csv_parts),
    ".spacy": Format(_docbin, write_joined),
    ".cupt": Format(_cupt, cupt.write_sentences),
}
