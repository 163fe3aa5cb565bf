"""The `mwe_usage` component."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations import Document
from ..arrays import Floats
from ..errors import MweError
from ..matching.column import Column
from ..matching.matches import Matches
from ..matching.words import Words
from ..settings import TraceSettings
from ..usage.examples.usage_names import names_in_order
from ..usage.model import UsageModel
from .component import Spans
from .labeller import Labeller
from .learning import learn_from_gold

_NEEDS = {"POS": "a tagger", "DEP": "a parser"}


class UsageLabeller(Labeller):
    """Labels the spans under `source_key` whose expression the model knows."""

    def __init__(self, name: str, *, source_key: str, window: int | str, spans_key: str) -> None:
        super().__init__(name, source_key=source_key, window=window, spans_key=spans_key)
        self.model: UsageModel | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        """The names of all usages."""
        classifiers = self.model.classifiers.values() if self.model else ()
        return tuple(sorted({name for each in classifiers for name in each.usages}))

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        results: str | Path | None = None,
        method: str = "encoder",
        encoder: str | None = None,
    ) -> None:
        """Learn from the examples' gold spans, or take the model in a folder of `results`.

        A model from `mwe trace` gets the names in its usages.csv.
        """
        if results is not None:
            if not Path(results, "pipeline/mwe_usage").is_dir():
                raise MweError(f"{results}: there is no fitted pipeline here. Run mwe trace first.")
            self.from_disk(Path(results, "pipeline/mwe_usage"))
            if Path(results, "usages.csv").exists():
                self.model = self._fitted().renamed(names_in_order(Path(results)))
        elif get_examples is not None:
            docs = (example.reference for example in get_examples())
            settings = TraceSettings(method=method, encoder=encoder)
            self.model = learn_from_gold(self, docs, nlp, settings) or self.model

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
        """Set the spans of a batch of Docs."""
        self._fitted()
        super().annotate(docs)

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        """Score named usages by their names, and numbered ones under the best matching."""
        return self.scores_for(examples, "mwe_usage")

    def to_files(self) -> dict[str, bytes]:
        """Serialise the model, if there is one."""
        return self.model.to_files() if self.model else {}

    def from_files(self, files: Mapping[str, bytes], place: object) -> None:
        """Load a model."""
        self.model = UsageModel.from_files(files, place) if files else None

    def _fitted(self) -> UsageModel:
        if self.model is None:
            raise MweError(
                f"{self.name} has no model. Train it on gold spans with nlp.initialize, source "
                'it from a fitted pipeline, or call its initialize(results="the/output/folder").'
            )
        return self.model
