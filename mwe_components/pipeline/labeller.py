"""The base of the components that label existing spans."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations import Document, date_of, mark_of
from ..corpus.dates.parsing import parse_date
from ..errors import MweError
from ..evaluation.spans import span_scores
from ..matching.spelling import fold
from ..usage.examples.reading import gold_spans
from .component import Component


class Labeller(Component):
    """Labels the spans under `source_key`."""

    def __init__(self, name: str, *, source_key: str, window: int | str, spans_key: str) -> None:
        super().__init__(name, window=window, spans_key=spans_key)
        self.source_key = source_key

    def annotate(self, docs: Sequence[Doc], documents: Sequence[Document] | None = None) -> None:
        """Set the spans of a batch of Docs, reading only those that have something to label."""
        marked, described = [], []
        for doc in docs:
            if self.source_key not in doc.spans:
                raise MweError(
                    f"{self.name} labels doc.spans[{self.source_key!r}], which nothing has set. "
                    "Add mwe_ngrams before it, or name another key as its source_key."
                )
            if marks := tuple(
                mark_of(span, self.source_key) for span in doc.spans[self.source_key]
            ):
                marked.append(doc)
                described.append(Document(date=parse_date(date_of(doc)), marks=marks))
            else:
                doc.spans.setdefault(self.spans_key)
        if marked:
            super().annotate(marked, described)

    def scores_for(self, examples: Iterable[Example], prefix: str) -> dict[str, Any]:
        """Score against the references' spans. Occurrences that they do not label are ignored."""
        rows = []
        for example in examples:
            ours = defaultdict(list)
            for span in example.predicted.spans.get(self.spans_key, ()):
                ours[span.start_char, span.end_char].append((fold(span.kb_id_), span.label_))
            for span in gold_spans(example.reference, self.spans_key):
                name, there = fold(span.kb_id_), ours[span.start_char, span.end_char]
                same = (each for each in there if name in ("", each[0]))
                rows.append((*next(same, (name, None)), span.label_))
        scores = span_scores(
            pd.DataFrame(rows, columns=["expression", "ours", "gold"], dtype=object)
        )
        return {f"{prefix}_{name}": value for name, value in scores.items()}
