"""The `mwe_usage` component."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..annotations import Document, date_of, mark_of
from ..arrays import Floats
from ..corpus.dates.parsing import parse_date
from ..errors import MweError
from ..evaluation.usages import agreement
from ..matching.column import Column
from ..matching.matches import Matches
from ..matching.spelling import fold
from ..matching.words import Words
from ..usage.examples.usage_names import names_in_order
from ..usage.model import UsageModel
from .component import Component, Spans

_NEEDS = {"POS": "a tagger", "DEP": "a parser"}


class UsageLabeller(Component):
    """Labels the spans under `source_key` whose expression the model knows."""

    def __init__(self, name: str, *, source_key: str, window: int | str, spans_key: str) -> None:
        super().__init__(name, window=window, spans_key=spans_key)
        self.source_key = source_key
        self.model: UsageModel | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        """The names of all usages."""
        classifiers = self.model.classifiers.values() if self.model else ()
        return tuple(sorted({name for each in classifiers for name in each.usages}))

    def initialize(
        self,
        get_examples: object = None,
        *,
        nlp: Language | None = None,
        results: str | Path | None = None,
    ) -> None:
        """Take the model from a folder that `mwe trace` wrote, with the names in its usages.csv."""
        if results is not None:
            if not Path(results, "pipeline/mwe_usage").is_dir():
                raise MweError(f"{results}: there is no fitted pipeline here. Run mwe trace first.")
            self.from_disk(Path(results, "pipeline/mwe_usage"))
            self.model = self._fitted().renamed(names_in_order(Path(results)))

    @property
    def attributes(self) -> Sequence[str]:
        """The token attributes that `find` reads."""
        annotation = self._fitted().annotation
        return ["ORTH", "SENT_START", *annotation, *["HEAD"] * ("DEP" in annotation)]

    def find(self, words: Words, spans: Spans) -> tuple[Matches, Floats]:
        """Label the occurrences. A span's expression is its kb_id, its words or its label."""
        model, found = self._fitted(), spans(self.source_key)
        missing = [_NEEDS[each] for each in model.annotation if each not in words.tokens.strings]
        if missing and len(found):
            raise MweError(
                f"{self.name} was fitted on annotated text. Add {' and '.join(missing)} before it, "
                "for example by sourcing it into en_core_web_sm."
            )
        names = Column.concat([found.expressions.compact(), found.labels.compact()])
        names, rows = names.map(model.expression_for), np.arange(len(found))
        rows[names.isin({""})[: len(found)]] += len(found)
        return model.label(replace(found, expressions=names[rows]))

    def annotate(self, docs: Sequence[Doc], documents: Sequence[Document] | None = None) -> None:
        """Set the spans of a batch of Docs, reading only those that have something to label."""
        self._fitted()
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

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        """Score against the references' spans, matching usages to labels whatever their names."""
        pairs, wanted = defaultdict(list), 0
        for example in examples:
            gold, ours = (
                {_place(span): span.label_ for span in doc.spans.get(self.spans_key, ())}
                for doc in (example.reference, example.predicted)
            )
            wanted += len(gold)
            for place in gold.keys() & ours.keys():
                pairs[place[2]].append((gold[place], ours[place]))
        scores, sizes = [], [len(each) for each in pairs.values()]
        for labels in pairs.values():
            gold_labels, our_labels = (pd.factorize(column)[0] for column in np.array(labels).T)
            score = agreement(gold_labels, np.eye(our_labels.max() + 1)[our_labels])
            scores.append((score.accuracy, score.ari))
        accuracy, ari = np.average(scores, 0, sizes).tolist() if scores else (None, None)
        recall = sum(sizes) / wanted if wanted else None
        return {"mwe_usage_acc": accuracy, "mwe_usage_ari": ari, "mwe_usage_recall": recall}

    def to_files(self) -> dict[str, bytes]:
        """Serialise the model, if there is one."""
        return self.model.to_files() if self.model else {}

    def from_files(self, files: Mapping[str, bytes], place: object) -> None:
        """Load a model."""
        self.model = UsageModel.from_files(files, place) if files else None

    def _fitted(self) -> UsageModel:
        if self.model is None:
            raise MweError(
                f"{self.name} has no model. Source it from the pipeline that mwe trace writes, or "
                'call its initialize(results="the/output/folder").'
            )
        return self.model


def _place(span: Span) -> tuple[int, int, str]:
    return span.start_char, span.end_char, fold(span.kb_id_ or span.text)
